// An array of another library, in DLPack's terms, and whether a View can stand for it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include <heddle/base/forward.hpp>
#include <heddle/layout/mdspan_layouts.hpp>

namespace heddle::detail::arrays {

// The numbers are DLPack's. The library is built without DLPack's header, so dlpack.hpp checks them against it.
enum class ElementKind : std::uint8_t { integer = 0, unsigned_integer = 1, real = 2, complex_pair = 5, boolean = 6 };
enum class DeviceKind : std::int32_t { cpu = 1, cuda = 2, pinned = 3, emulated = 12, managed = 13 };

struct ElementFormat {
  ElementKind kind;
  unsigned bits;
  unsigned lanes = 1;
  friend bool operator==(const ElementFormat&, const ElementFormat&) = default;
};

struct ArrayDevice {
  DeviceKind kind;
  int number = 0;
};

constexpr bool is_device_only(DeviceKind kind) { return kind == DeviceKind::cuda || kind == DeviceKind::emulated; }

/// The device whose own memory holds an address, or else the default one.
int device_number_of(const void* data);

struct ArrayDescription {
  void* data;  ///< The first element.
  ElementFormat element;
  ArrayDevice device;
  int rank;
  const std::int64_t* extents;
  const std::int64_t* strides;  ///< In elements. Null stands for C's order.
  bool read_only;
};

/// What a type of View asks of an array.
struct ArrayNeeds {
  ElementFormat element;
  ArrayDevice device;
  std::size_t rank;
  const std::size_t* extents;  ///< dynamic_extent where any will do.
  IndexOrder order;
  std::size_t alignment;
  std::size_t largest_index;
  bool writes;
};

struct ArrayFit {
  std::string fault;  ///< What was expected and what was found. If there is one, the rest means nothing.
  std::size_t extents[max_rank];
  std::size_t strides[max_rank];  ///< Where the extent is 1 or the array is empty, those of a packed array.
};

/// Checks an array against what a View needs, and gives the extents and strides of that View.
ArrayFit fit(const ArrayDescription& array, const ArrayNeeds& needs);

/// The part of `fit` that can be asked before the array is handed over. Empty if the device will do.
std::string device_fault(ArrayDevice found, ArrayDevice needed);

}  // namespace heddle::detail::arrays
