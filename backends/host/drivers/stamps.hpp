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
  explicit Stamps(std::size_t count) : memory_(count * sizeof(Stamp)) {
    std::uninitialized_default_construct_n(all(), count);
  }

  std::uint64_t get(std::size_t index) const { return all()[index].value.load(std::memory_order_acquire); }
  void set(std::size_t index, std::uint64_t value) const { all()[index].value.store(value, std::memory_order_release); }

 private:
  Stamp* all() const { return reinterpret_cast<Stamp*>(memory_.data()); }

  Scratch memory_;
};

}  // namespace heddle::detail::host
