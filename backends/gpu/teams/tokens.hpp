// The implementation of `UniqueToken` on a device.
#pragma once

#include <heddle/backends/gpu/space.hpp>
#include <heddle/backends/gpu/teams/groups.hpp>
#include <heddle/base/atomic.hpp>
#include <heddle/base/error.hpp>
#include <heddle/memory/allocation.hpp>
#include <heddle/space/token_checks.hpp>

namespace heddle::detail::gpu {

/// Allocates a flag for each token, all clear, on the device of the instance.
unsigned* allocate_tokens(Allocation& owner, const MemoryResource& resource, int size, GpuInstance* instance);

template <class Memory>
class GpuTokens {
 public:
  template <class Space>
  GpuTokens(int size, bool /*global*/, const Space& space)
      : held_(gpu::allocate_tokens(owner_, Memory::resource(), size, space.impl_instance())), size_(size) {}

  HEDDLE_FUNCTION int size() const { return size_; }

  HEDDLE_FUNCTION int acquire() const {
    HEDDLE_IF_ON_HOST((fail({"a UniqueToken of a device can be acquired only inside its kernels"});))
    const auto size = static_cast<unsigned>(size_);
    unsigned token = (simt::block() * flat_size() + flat_rank()) % size;
    while (heddle::atomic_compare_exchange(held_ + token, 0, 1) != 0) {
      // Neighbours hold neighbouring tokens, so a long step finds a free one sooner. It is prime to any size.
      token = static_cast<unsigned>((token + std::uint64_t{2654435761}) % size);
      simt::pause();
    }
    load_fence();
    return static_cast<int>(token);
  }

  HEDDLE_FUNCTION void release(int token) const {
    check_returned_token(token, size_);
    store_fence();
    heddle::atomic_store(held_ + token, 0);
  }

 private:
  Allocation owner_;
  unsigned* held_;
  int size_;
};

}  // namespace heddle::detail::gpu
