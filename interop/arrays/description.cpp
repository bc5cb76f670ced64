#include <heddle/interop/arrays/description.hpp>

#include <algorithm>
#include <span>
#include <utility>

#include <heddle/space/device_hooks.hpp>

namespace heddle::detail::arrays {
namespace {

// g++ 12 warns falsely of an overlap when a plain literal is put before a temporary string.
using namespace std::string_literals;
using std::to_string;

std::string expected(const std::string& wanted, const std::string& found) {
  return "expected " + wanted + ", but the array " + found;
}

std::string name_of(ElementFormat element) {
  const std::string size = to_string(element.bits) + (element.lanes == 1 ? "" : "x"s + to_string(element.lanes));
  switch (element.kind) {
    case ElementKind::integer:
      return "int" + size;
    case ElementKind::unsigned_integer:
      return "uint" + size;
    case ElementKind::real:
      return "float" + size;
    case ElementKind::complex_pair:
      return "complex" + size;
    case ElementKind::boolean:
      return size == "8" ? "bool" : "bool" + size;
  }
  return "DLPack's type "s + to_string(static_cast<int>(element.kind)) + " of " + size + " bits";
}

std::string name_of(ArrayDevice device) {
  switch (device.kind) {
    case DeviceKind::cpu:
      return "host memory";
    case DeviceKind::cuda:
      return "the memory of CUDA device "s + to_string(device.number);
    case DeviceKind::pinned:
      return "pinned host memory";
    case DeviceKind::emulated:
      return "the memory of emulated device "s + to_string(device.number);
    case DeviceKind::managed:
      return "managed memory";
  }
  return "the memory of DLPack's device type "s + to_string(static_cast<int>(device.kind));
}

template <class Integer>
std::string as_tuple(const Integer* values, std::size_t count) {
  std::string text;
  for (const Integer value : std::span(values, count))
    text += (text.empty() ? "" : ", ") + (std::cmp_equal(value, dynamic_extent) ? "*" : to_string(value));
  return "(" + text + ")";
}

std::string shape_fault(const ArrayDescription& array, const ArrayNeeds& needs) {
  if (std::cmp_not_equal(array.rank, needs.rank))
    return expected("rank "s + to_string(needs.rank), "has rank "s + to_string(array.rank));
  for (std::size_t r = 0; r < needs.rank; ++r) {
    const std::int64_t extent = array.extents[r];
    if (extent < 0 || (needs.extents[r] != dynamic_extent && std::cmp_not_equal(extent, needs.extents[r])))
      return expected("the shape "s + as_tuple(needs.extents, needs.rank),
                      "has "s + as_tuple(array.extents, needs.rank));
  }
  return {};
}

/// Gives the strides of an array with no gaps. False if they overflow.
bool pack_strides(const std::size_t* extents, std::size_t rank, bool left, std::size_t* strides) {
  std::size_t step = 1;
  for (std::size_t k = 0; k < rank; ++k) {
    const std::size_t r = left ? k : rank - 1 - k;
    strides[r] = step;
    if (__builtin_mul_overflow(step, extents[r], &step)) return false;
  }
  return true;
}

/// Whether each stride exceeds the span of the dimensions with smaller strides, so that no elements overlap. Any slice
/// of a packed array passes.
bool is_nested(const ArrayFit& shape, std::size_t rank) {
  for (std::size_t r = 0; r < rank; ++r) {
    std::size_t reach = 0;
    for (std::size_t other = 0; other < rank; ++other) {
      if (other != r && shape.strides[other] <= shape.strides[r])
        reach += (shape.extents[other] - 1) * shape.strides[other];
    }
    if (shape.extents[r] > 1 && shape.strides[r] <= reach) return false;
  }
  return true;
}

bool span_fits(const ArrayFit& shape, std::size_t rank, std::size_t largest) {
  std::size_t span = 1, reach = 0;
  for (std::size_t r = 0; r < rank; ++r) {
    if (__builtin_mul_overflow(shape.extents[r] - 1, shape.strides[r], &reach)) return false;
    if (__builtin_add_overflow(span, reach, &span)) return false;
  }
  return span <= largest;
}

/// Fills in the extents and the strides of `shape`. Returns what is wrong with them or with the address, if anything.
std::string layout_fault(const ArrayDescription& array, const ArrayNeeds& needs, ArrayFit& shape) {
  const std::size_t rank = needs.rank;
  const bool left = needs.order == IndexOrder::left;
  const auto too_large = [&] {
    return expected("offsets of at most "s + to_string(needs.largest_index), "needs larger ones");
  };
  const std::span extents(shape.extents, rank);
  std::copy_n(array.extents, rank, shape.extents);
  if (!pack_strides(shape.extents, rank, left, shape.strides)) return too_large();
  if (std::ranges::any_of(extents, [&](std::size_t n) { return n > needs.largest_index; })) return too_large();
  if (std::ranges::count(extents, 0) > 0) return {};

  std::int64_t given[max_rank];
  if (std::size_t packed[max_rank]; array.strides != nullptr)
    std::copy_n(array.strides, rank, given);
  else if (pack_strides(shape.extents, rank, false, packed))
    std::copy_n(packed, rank, given);
  else
    return too_large();
  const auto refuse = [&](const char* wanted) {
    return expected(wanted, "has the shape "s + as_tuple(shape.extents, rank) + " and the strides " +
                                as_tuple(given, rank) + ", in elements");
  };
  for (std::size_t r = 0; r < rank; ++r) {
    if (extents[r] == 1) continue;
    if (needs.order != IndexOrder::any && std::cmp_not_equal(given[r], shape.strides[r]))
      return refuse(left ? "contiguous elements in Fortran's order" : "contiguous elements in C's order");
    if (given[r] < 0) return refuse("no negative stride");
    shape.strides[r] = static_cast<std::size_t>(given[r]);
  }
  if (!span_fits(shape, rank, needs.largest_index)) return too_large();
  if (needs.writes && !is_nested(shape, rank)) return refuse("writable elements that do not overlap");

  if (array.data == nullptr) return expected("elements", "has a null pointer");
  if (const std::size_t past = reinterpret_cast<std::uintptr_t>(array.data) % needs.alignment; past != 0)
    return expected("an address aligned to "s + to_string(needs.alignment) + " bytes", "is off by "s + to_string(past));
  return {};
}

}  // namespace

int device_number_of(const void* data) { return device_hooks.home_of != nullptr ? device_hooks.home_of(data) : 0; }

std::string device_fault(ArrayDevice found, ArrayDevice needed) {
  // The same conversions as between Views.
  const bool suits =
      is_device_only(needed.kind)
          ? found.kind == DeviceKind::managed || (found.kind == needed.kind && found.number == needed.number)
          : found.kind == needed.kind || (found.kind == DeviceKind::pinned && needed.kind == DeviceKind::cpu);
  return suits ? std::string() : expected(name_of(needed), "is in "s + name_of(found));
}

ArrayFit fit(const ArrayDescription& array, const ArrayNeeds& needs) {
  ArrayFit result{device_fault(array.device, needs.device), {}, {}};
  std::string& fault = result.fault;
  if (fault.empty() && array.element != needs.element)
    fault = expected("elements of "s + name_of(needs.element), "has "s + name_of(array.element));
  if (fault.empty()) fault = shape_fault(array, needs);
  if (fault.empty()) fault = layout_fault(array, needs, result);
  if (fault.empty() && needs.writes && array.read_only) fault = expected("writable elements", "is read-only");
  return result;
}

}  // namespace heddle::detail::arrays
