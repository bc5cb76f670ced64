// Shared ownership of elements between Views and the arrays of another library.
#pragma once

#include <cstddef>
#include <memory>

#include <heddle/memory/allocation.hpp>

namespace heddle::detail::arrays {

/// Keeps another library's array alive until it is destroyed, which any thread may do.
using ArrayOwner = std::unique_ptr<void, void (*)(void*)>;

/// An allocation that keeps these bytes alive by holding `owner`. If the bytes were lent by a View, it is that View's
/// allocation instead, so that an array that goes back and forth does not build a chain of owners.
Allocation adopt(ArrayOwner owner, const void* data, std::size_t bytes, bool on_device);

/// False for the handle of a View that only wraps its memory.
bool is_owner(const Allocation& allocation);

/// Keeps an allocation alive while another library uses some bytes of it.
class ArrayLoan {
 public:
  ArrayLoan(const Allocation& allocation, const void* data, std::size_t bytes);
  ArrayLoan(const ArrayLoan&) = delete;
  ArrayLoan& operator=(const ArrayLoan&) = delete;
  ~ArrayLoan();

 private:
  friend Allocation adopt(ArrayOwner owner, const void* data, std::size_t bytes, bool on_device);

  Allocation allocation_;
  const void* data_;
  std::size_t bytes_;
};

/// Waits for the work on a device that could be using such memory. It costs nothing in a build with no device.
void await_device(bool on_device) noexcept;

}  // namespace heddle::detail::arrays
