// The boundary between a kernel, which is a template, and the compiled drivers that share it out among threads.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/base/call.hpp>

namespace heddle::detail::host {

struct Instance;
class MemberGroup;
class BoxShape;

/// No run of iterations that a kernel is given is longer, so that it can count them in an int.
inline constexpr std::uint64_t longest_run = std::uint64_t{1} << 30;

struct TeamShape {
  int size;
  std::size_t scratch_bytes[2];
};

/// One member's place in the teams that it runs.
struct MemberState {
  int rank;
  MemberGroup* group;  ///< Null in a team of one.
  char* scratch[2];
};

/// What the drivers know of a policy. A walker numbers its iterations from 0 to `size`.
struct Launch {
  const Call& call;
  Instance* instance;
  std::uint64_t size;
  std::uint64_t grain = 1;  ///< Where it can, a driver cuts at multiples of this.
  std::uint64_t chunk = 0;  ///< The user's chunk size, or 0.
  bool dynamic = false;
  bool flat = false;          ///< The policy is a RangePolicy.
  bool coarse = false;        ///< An iteration is a team or a tile, and so likely to be long.
  bool rotates = false;       ///< The workers take granules in rotation, and not one share each.
  bool always_forks = false;  ///< The kernel can tell which thread runs an iteration, so timing must not decide that.
  const TeamShape* team = nullptr;
  const BoxShape* box = nullptr;  ///< The walker of a box, which can be given another of that type.
};

/// What one call of a kernel does: the iterations [first, last). For a reduction or scan those are consecutive
/// leaves of `leaf` iterations, and each has a value in `slots`.
struct WorkPiece {
  std::uint64_t first, last;
  const MemberState* member = nullptr;
  std::uint64_t leaf = 0;
  char* slots = nullptr;
  std::size_t slot_step = 0;
  const void* reduction = nullptr;
  bool resumes = false;  ///< A leaf goes on from what its slot holds, and not from the identity.
  bool final = false;    ///< What a scan's functor is told.
  bool lanes = false;    ///< A long row may be summed in lanes.
};

/// What a kernel cost on earlier launches, for each power of two of its size. Each is a ForkRecord.
struct CostHistory {
  std::uint32_t records[19];  ///< The last is for all larger sizes.
  /// For a box: counts launches down to 1, at which they may try blocks. It is 0 before the first.
  std::uint8_t until_blocks;
  /// For a box: the kernel has used a token, a random pool or a ScatterView, so it always runs in rows.
  bool keeps_order;
};

using PieceFunction = void (*)(const void* functor, const void* walker, const WorkPiece& piece);

struct Kernel {
  PieceFunction run;
  const void* functor;
  const void* walker;

  void operator()(const WorkPiece& piece) const { run(functor, walker, piece); }
};

/// A Reduction without its type. A slot holds one value.
struct Values {
  struct Operations {
    /// Joins `count` slots to `into`, in an order that depends on the count alone.
    void (*fold)(const void* reduction, char* into, const char* slots, std::size_t count, std::size_t step);
    /// Sets a value to the identity.
    void (*start)(const void* reduction, char* value);
    /// Runs `final` and stores the result.
    void (*finish)(const void* reduction, char* value);
    /// Null for values that need no destructor: whoever writes those constructs them.
    void (*construct)(const void* reduction, char* slot);
    void (*destroy)(const void* reduction, char* slot);
    std::size_t alignment;
    bool exact, has_lanes;
  };

  const Operations& operations;
  const void* reduction;
  std::size_t slot_bytes;

  void finish(char* total) const { operations.finish(reduction, total); }
};

/// What a scan needs besides.
struct ScanOperations {
  /// Leaves the sum of a piece in its slot. Null for values that round, which are never summed apart.
  PieceFunction sum;
  void (*assign)(const void* reduction, char* to, const char* from);
  /// Joins `count` slots to `into`, one after another.
  void (*chain)(const void* reduction, char* into, const char* slots, std::size_t count, std::size_t step);
};

void drive_for(const Launch& given, const Kernel& kernel, CostHistory& history);
void drive_reduce(const Launch& given, const Kernel& kernel, CostHistory& history, const Values& values);
void drive_scan(const Launch& given, const Kernel& kernel, CostHistory& history, const Values& values,
                const ScanOperations& operations);

}  // namespace heddle::detail::host
