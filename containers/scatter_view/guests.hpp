// Copies for the threads that a ScatterView was not made for, so that no update has to test whether to be atomic.
#pragma once

#include <cstddef>

#include <heddle/base/function_ref.hpp>

namespace heddle::detail {

/// What the compiled library has to know of a ScatterView's elements.
struct ScatterElements {
  std::size_t bytes;
  void (*start)(void* data, std::size_t count);  ///< Constructs each as the identity.
  void (*destroy)(void* data, std::size_t count);
  bool starts_as_zeros;
};

/// A guest is a thread with no number among the ScatterView's threads: it is outside any kernel, or on an instance of
/// another size. The first guests take the ScatterView's own copies, and each later one gets a spare copy.
///
/// This object is stored after the copies, in their allocation, so a ScatterView needs only one reference count.
class ScatterGuests {
 public:
  static std::size_t allocation_bytes(std::size_t element_bytes, std::size_t elements);
  /// `data` is an allocation of those bytes, with `copies` of `stride` elements each.
  static ScatterGuests* make(void* data, const ScatterElements& elements, int copies, std::size_t stride) noexcept;
  /// Destroys the elements of all copies. `bytes` is what the allocation has.
  static void destroy(void* data, std::size_t bytes) noexcept;

  /// The calling thread's copy, or null if `guests` is. It never changes, so the compiler may hoist the call from a
  /// loop.
  [[gnu::const, gnu::cold]] static void* own_copy(ScatterGuests* guests) noexcept;

  void for_each_spare(FunctionRef<void*> visit) const;

 private:
  struct Guest;
  static constexpr int chain_bits = 6;

  ScatterGuests(void* data, const ScatterElements& elements, int copies, std::size_t stride)
      : data_(static_cast<char*>(data)), elements_(elements), stride_(stride), copies_(copies) {}
  void* admit(Guest*& chain);
  std::size_t spare_bytes() const;

  char* data_;
  ScatterElements elements_;
  std::size_t stride_;
  int copies_, admitted_ = 0;
  Guest* chains_[1 << chain_bits] = {};  ///< A hash table by thread, which only grows.
};

/// A kernel that zeroes a spare copy, a page in each iteration. A page that was never written still takes no memory.
struct ClearWrittenPages {
  static constexpr std::size_t page = 4096;
  void operator()(std::size_t index) const noexcept;
  void* data;
};

}  // namespace heddle::detail
