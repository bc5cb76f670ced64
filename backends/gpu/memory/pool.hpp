// Keeps freed device memory for reuse, since getting it from a driver is slow and giving it back stops the device.
#pragma once

#include <cstddef>
#include <list>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include <heddle/backends/gpu/driver.hpp>

namespace heddle::detail::gpu {

/// A stream, and what stands for it in a request for memory.
struct Queue {
  const void* name;
  driver::Stream stream;
};

class GpuPool {
 public:
  explicit GpuPool(MemoryKind kind) : kind_(kind) {}

  /// Null if the device has too little. Earlier users of the memory are done with it, or are ahead in `queue`.
  void* take(const Call& call, std::size_t bytes, std::size_t alignment, const void* queue);
  /// Does not wait: the memory is kept from reuse until the work that is in `queues` now is complete.
  /// False if it is not in use from this pool.
  bool give_back(void* data, std::span<const Queue> queues);
  /// Sets the most bytes that are kept, and frees what is over that.
  void limit(std::size_t bytes);

 private:
  struct Mark {
    const void* queue;
    driver::Event event;
  };
  struct Block {
    void* start;
    std::size_t bytes;
    std::vector<Mark> marks = {};
  };
  static constexpr std::size_t most_blocks = 256;

  std::list<Block>::iterator find(const Call& call, std::size_t bytes, const void* queue);
  void trim(const Call& call, std::size_t bytes);

  MemoryKind kind_;
  std::mutex mutex_;
  std::unordered_map<void*, Block> in_use_;
  std::list<Block> kept_;  ///< The oldest first.
  std::size_t kept_bytes_ = 0, limit_ = 0;
};

}  // namespace heddle::detail::gpu
