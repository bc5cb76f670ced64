// From Python's arrays to Views.
#pragma once

#include <nanobind/ndarray.h>

#include <cstdint>
#include <string>
#include <utility>

#include <heddle/interop/arrays/views.hpp>
#include <heddle/interop/python/release.hpp>
#include <heddle/interop/python/start.hpp>

namespace heddle {
namespace detail::arrays {

struct [[gnu::visibility("hidden")]] OpenedArray {
  std::string fault;
  PythonArray array = {};
  bool read_only = false;
};

/// Asks for a capsule of the array itself, which is ready for `stream`.
inline nanobind::object capsule_of(nanobind::handle source, const nanobind::object& stream) {
  const nanobind::object produce = source.attr("__dlpack__");
  try {
    return produce(nanobind::arg("stream") = stream, nanobind::arg("max_version") = nanobind::make_tuple(1, 0),
                   nanobind::arg("copy") = false);
  } catch (const nanobind::python_error& error) {
    if (!error.matches(PyExc_TypeError)) throw;
  }
  return produce(nanobind::arg("stream") = stream);  // As before DLPack 1.
}

/// `source` is a capsule or a memoryview. nanobind tells whether it is read-only only by refusing it.
inline OpenedArray open_exported(nanobind::handle source) {
  if (nanobind::ndarray<> writable; nanobind::try_cast(source, writable, false)) return {{}, PythonArray(writable)};
  if (PythonArray array; nanobind::try_cast(source, array, false)) return {{}, array, true};
  return {"expected numbers in this machine's byte order, a whole number of elements apart"};
}

/// Gets at an object's elements through DLPack, or else through the buffer protocol.
inline OpenedArray open_array(nanobind::handle source, ArrayDevice needed, const nanobind::object& stream) {
  std::string fault = std::string("expected an array, but got ") + nanobind::inst_name(source).c_str();
  try {
    if (nanobind::hasattr(source, "__dlpack__")) {
      const nanobind::object place = source.attr("__dlpack_device__")();
      const ArrayDevice found{DeviceKind{nanobind::cast<std::int32_t>(place[0])}, nanobind::cast<int>(place[1])};
      if (std::string wrong = device_fault(found, needed); !wrong.empty()) return {std::move(wrong)};
      return open_exported(capsule_of(source, is_device_only(found.kind) ? stream : nanobind::none()));
    }
  } catch (const nanobind::python_error& error) {
    if (!error.matches(PyExc_BufferError)) throw;
    fault = std::string("expected an array that DLPack can share, but: ") + nanobind::str(error.value()).c_str();
  }
  const auto buffer = nanobind::steal(PyMemoryView_FromObject(source.ptr()));
  if (buffer.is_valid()) return open_exported(buffer);
  PyErr_Clear();
  return {std::move(fault)};
}

/// The instance's stream as `__dlpack__` takes it, or None for a host space.
template <class Space>
nanobind::object stream_number([[maybe_unused]] const Space& space) {
  if constexpr (requires { space.device_number(); }) {
    constexpr std::uintptr_t legacy_default = 1;
    const auto handle = reinterpret_cast<std::uintptr_t>(stream_of(space.impl_instance()));  // ADL
    return nanobind::int_(handle != 0 ? handle : legacy_default);
  }
  return nanobind::none();
}

/// Sets `view` and `allocation`, or else says what is wrong with the array.
template <class V, class Space>
std::string import_array(nanobind::handle source, const Space& space, V& view, Allocation& allocation) {
  const ArrayDevice device = arrays::device_for<V>(space);
  OpenedArray opened =
      arrays::open_array(source, device, is_device_only(device.kind) ? arrays::stream_number(space) : nanobind::none());
  if (!opened.fault.empty()) return opened.fault;

  const PythonArray& given = opened.array;
  const ArrayDescription array{const_cast<void*>(given.data()),
                               {ElementKind{given.dtype().code}, given.dtype().bits, given.dtype().lanes},
                               {DeviceKind{given.device_type()}, given.device_id()},
                               static_cast<int>(given.ndim()),
                               given.shape_ptr(),
                               given.stride_ptr(),
                               opened.read_only};
  const ArrayFit shape = arrays::fit_to<V>(array, device);
  if (shape.fault.empty()) view = arrays::view_of<V>(array, shape, owner_of(std::move(opened.array)), allocation);
  return shape.fault;
}

}  // namespace detail::arrays

namespace python {

/// A View that shares the array's elements, and is ready for kernels on `space`. If the array does not fit `V`, it
/// throws a `TypeError` that says why. The caller holds the GIL.
template <class V, class Space = typename V::execution_space>
V from_array(nanobind::handle array, const Space& space = Space()) {
  static_assert(V::traits::is_managed, "heddle: from_array gives a View that owns the array, so not an Unmanaged one");
  python::start();
  detail::arrays::release_abandoned();
  V view;
  detail::Allocation allocation;
  const std::string fault = detail::arrays::import_array(array, space, view, allocation);
  if (!fault.empty()) throw nanobind::type_error(("heddle: " + fault).c_str());
  return view;
}

}  // namespace python
}  // namespace heddle
