// Counters by which the workers of a fork tell each other how far they have got.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <heddle/backends/host/memory/scratch.hpp>

namespace heddle::detail::host {

/// Each starts at 0, on a cache line of its own. Whoever gets a stamp also sees what was written before it was set.
class Stamps {
  struct alignas(64) Stamp {
    std::atomic<std::uint64_t> value{0};
  };

 public:
  /// `extra_bytes` follow the stamps, for what else the same workers share.
  explicit Stamps(std::size_t count, std::size_t extra_bytes = 0)
      : memory_(count * sizeof(Stamp) + extra_bytes), count_(count) {
    std::uninitialized_default_construct_n(all(), count);
  }

  std::uint64_t get(std::size_t index) const { return all()[index].value.load(std::memory_order_acquire); }
  void set(std::size_t index, std::uint64_t value) const { all()[index].value.store(value, std::memory_order_release); }
  char* extra() const { return memory_.data() + count_ * sizeof(Stamp); }

 private:
  Stamp* all() const { return reinterpret_cast<Stamp*>(memory_.data()); }

  Scratch memory_;
  std::size_t count_;
};

}  // namespace heddle::detail::host
