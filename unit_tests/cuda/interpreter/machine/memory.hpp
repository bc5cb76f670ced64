// Addresses, and the memory that all threads share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <utility>
#include <vector>

namespace heddle::interpreter {

/// What a register holds. A narrower value is in the low bits, and the rest mean nothing.
using Word = std::uint64_t;

/// The top bits of a generic address say what it points to. Only `host` addresses are valid on the host, so a program
/// that touches device memory there crashes, as it does with a GPU.
enum class Window : Word { host, device, shared, local, parameter, code };

inline constexpr int window_shift = 54;
constexpr Window window_of(Word address) { return static_cast<Window>(address >> window_shift); }
constexpr Word offset_of(Word address) { return address & ((Word{1} << window_shift) - 1); }
constexpr Word address_in(Window window, Word offset) { return static_cast<Word>(window) << window_shift | offset; }
constexpr Word round_up(Word size, Word unit) { return (size + unit - 1) / unit * unit; }

/// Where the bytes of a host or device address really are.
inline std::byte* bytes_at(Word address) { return reinterpret_cast<std::byte*>(offset_of(address)); }

/// Fills memory that nothing has written, so that reading it gives neither zero nor an earlier result.
inline constexpr std::byte garbage{0xCD};

enum class MemoryKind { device, managed, pinned, registered };

struct Allocation {
  bool holds(Word address, Word count) const { return address - start < bytes && count <= bytes - (address - start); }
  /// The device that it lies on, or `everyone`.
  int owner() const { return kind == MemoryKind::device ? device : everyone; }
  bool needs_peer_access(int from) const { return owner() != everyone && owner() != from; }

  static constexpr int everyone = -1;

  Word start = 0, bytes = 0;
  MemoryKind kind = MemoryKind::device;
  int device = 0;  ///< The current device when it was made.
};

class GlobalMemory {
 public:
  /// Of each device.
  static constexpr Word capacity = Word{16} << 30;

  /// The address, or 0 if there is too little.
  Word allocate(MemoryKind kind, Word bytes, int device);
  /// Lets kernels touch memory that the program owns.
  void enter(const Allocation& allocation);
  void release(Word start);

  /// The allocation that holds an address, or null. The pointer stays valid: after a release it holds nothing, or
  /// describes a later allocation that has the same owner.
  const Allocation* find(Word address) const;
  /// As `find`, but it fails unless the allocation holds all the bytes and the device can touch them.
  const Allocation& require(Word address, Word bytes, int device) const;
  bool can_touch(int device, const Allocation& allocation) const;
  Word free_bytes(int device) { return capacity - used_[device]; }

  /// Each pair is a device, and another whose memory it may touch.
  std::set<std::pair<int, int>> peers;

 private:
  const Allocation* nearest_below(Word address) const;

  std::map<Word, Allocation*> live_;
  std::deque<Allocation> records_;
  std::map<int, std::vector<Allocation*>> spare_records_;  ///< By owner.
  std::map<int, Word> used_;                               ///< By device.
};

GlobalMemory& global_memory();

/// Each variable in shared memory has a segment of that address space, so that its bounds are known.
inline constexpr int segment_shift = 18;
inline constexpr Word dynamic_shared_address = Word{1} << segment_shift;
/// Gives the address of a new one.
Word declare_shared_variable(Word bytes);
/// 0 if the segment is not a declared variable's.
Word shared_variable_bytes(Word segment);

}  // namespace heddle::interpreter
