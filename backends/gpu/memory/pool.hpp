// Keeps freed device memory for reuse, since getting it from a driver is slow and giving it back stops the device.
#pragma once

#include <cstddef>
#include <list>
#include <mutex>
#include <unordered_map>

#include <heddle/backends/gpu/driver.hpp>

namespace heddle::detail::gpu {

/// A stream, and the address that identifies it in a request for memory.
struct Queue {
  const void* name;
  driver::GpuStream stream;
};

class GpuPool {
 public:
  explicit GpuPool(MemoryKind kind) : kind_(kind) {}

  /// Sets the device, and the most bytes that are kept. It frees what is over that.
  void limit(int device, std::size_t bytes);
  /// Null if the device has too little. Work that used the memory before is complete, or is already in `queue`.
  void* take(const Call& call, std::size_t bytes, std::size_t alignment, const void* queue);
  /// Only the work that is now in `user`, if there is one, may still use the memory. It is kept from reuse until that
  /// is complete. False if it is not in use from this pool.
  bool give_back(void* data, const Queue* user);
  /// Frees all that is kept.
  void empty(const Call& call);

 private:
  struct Block {
    void* start;
    std::size_t bytes;
    const void* queue = nullptr;
    driver::Event last_use = nullptr;  ///< In that queue.
  };
  static constexpr std::size_t most_blocks = 256;

  std::list<Block>::iterator find(const Call& call, std::size_t bytes, const void* queue);
  void trim(const Call& call, std::size_t bytes);

  MemoryKind kind_;
  int device_ = -1;
  std::mutex mutex_;
  std::unordered_map<void*, Block> in_use_;
  std::list<Block> kept_;  ///< The oldest first.
  std::size_t kept_bytes_ = 0, limit_ = 0;
};

}  // namespace heddle::detail::gpu
