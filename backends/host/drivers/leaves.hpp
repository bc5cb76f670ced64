// How a reduction cuts its range into leaves, and where values are kept.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/memory/scratch.hpp>

namespace heddle::detail::host {

/// How a reduction's iterations are grouped. Unless its values are exact, that depends on the range and the type of the
/// values alone, which is what makes the bits independent of threads.
struct Cut {
  std::uint64_t leaf;  ///< The iterations in a leaf.
  std::uint64_t part;  ///< The least that a thread takes. A longer leaf is the identity, joined to each of its parts.
  bool lanes;
};

/// A cut with parts has no more leaves than this.
inline constexpr std::uint64_t most_shared_leaves = 64;

Cut cut_for(const Launch& launch, const Values& values, int threads);

/// Consecutive slots in the calling thread's scratch.
class Slots {
 public:
  Slots(const Values& values, std::size_t count)
      : values_(values), memory_(count * values.slot_bytes, values.operations.alignment), live_{*this} {
    if (values.operations.construct == nullptr) return;
    for (; live_.count < count; ++live_.count) values.operations.construct(values.reduction, (*this)[live_.count]);
  }

  char* operator[](std::size_t index) const { return memory_.data() + index * values_.slot_bytes; }

 private:
  /// A member of its own, so that it is destroyed if a later slot's constructor throws.
  struct Live {
    const Slots& slots;
    std::size_t count = 0;
    ~Live() {
      while (count > 0) slots.values_.operations.destroy(slots.values_.reduction, slots[--count]);
    }
  };

  const Values& values_;
  Scratch memory_;
  Live live_;
};

}  // namespace heddle::detail::host
