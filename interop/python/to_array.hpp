// From Views to Python's arrays.
#pragma once

#include <nanobind/ndarray.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <utility>

#include <heddle/interop/arrays/views.hpp>

namespace heddle::detail::arrays {

/// A View in device, managed or pinned memory. It wraps nanobind's array, which makes the capsules but ignores streams.
struct [[gnu::visibility("hidden")]] DeviceArray {
  nanobind::object plain;
};

inline nanobind::object device_capsule(const DeviceArray& self, const nanobind::object& stream,
                                       const nanobind::kwargs& options) {
  constexpr std::intptr_t unordered = -1, legacy_default = 1;
  std::intptr_t number = legacy_default;
  if (!stream.is_none() && !nanobind::try_cast(stream, number))
    throw nanobind::type_error("heddle: a stream is an integer");
  if (number != unordered && number < legacy_default) throw nanobind::value_error("heddle: a stream is -1 or positive");
  // Any instance may have work for the array, so all are waited for. That orders it before every stream.
  if (number != unordered) await_device(true);
  return self.plain.attr("__dlpack__")(**options);
}

/// The first module that needs the class defines it for all.
inline void define_device_array() {
  if (nanobind::type<DeviceArray>().is_valid()) return;
  const nanobind::handle scope = PyImport_AddModule("_heddle");
  if (!scope.is_valid()) throw nanobind::python_error();
  nanobind::class_<DeviceArray>(scope, "DeviceArray", "A View on a device. Give it to any library's from_dlpack.")
      .def("__dlpack__", device_capsule, nanobind::kw_only(), nanobind::arg("stream") = nanobind::none(),
           nanobind::arg("options"))
      .def("__dlpack_device__", [](const DeviceArray& self) { return self.plain.attr("__dlpack_device__")(); });
}

template <class... Options>
nanobind::object wrap_array(const ArrayDescription& array, nanobind::handle owner) {
  std::size_t extents[max_rank];
  std::copy_n(array.extents, array.rank, extents);
  const nanobind::dlpack::dtype type{static_cast<std::uint8_t>(array.element.kind),
                                     static_cast<std::uint8_t>(array.element.bits), 1};
  return nanobind::cast(
      nanobind::ndarray<Options...>(array.data, static_cast<std::size_t>(array.rank), extents, owner, array.strides,
                                    type, static_cast<int>(array.device.kind), array.device.number),
      nanobind::rv_policy::reference);
}

template <class Framework>
nanobind::object wrap_for(const ArrayDescription& array, nanobind::handle owner) {
  return array.read_only ? arrays::wrap_array<Framework, nanobind::ro>(array, owner)
                         : arrays::wrap_array<Framework>(array, owner);
}

/// A NumPy array or a DeviceArray, which keeps the loan alive, and `parent` if there is one.
inline nanobind::object export_array(std::unique_ptr<LentView> lent, nanobind::handle parent) {
  const ArrayDescription& array = lent->array;
  nanobind::object owner =
      nanobind::capsule(lent.get(), [](void* erased) noexcept { delete static_cast<LentView*>(erased); });
  static_cast<void>(lent.release());
  if (parent.is_valid()) owner = nanobind::make_tuple(owner, parent);

  if (array.device.kind == DeviceKind::cpu) {
    await_device(false);
    return wrap_for<nanobind::numpy>(array, owner);
  }
  define_device_array();
  return nanobind::cast(DeviceArray{wrap_for<nanobind::array_api>(array, owner)});
}

}  // namespace heddle::detail::arrays
