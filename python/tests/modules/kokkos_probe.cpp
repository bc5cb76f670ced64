// A second module, in Kokkos' spelling, which also hands bare DLPack tensors to and from Python.
#include <nanobind/stl/string.h>

#include <Kokkos_Core.hpp>
#include <heddle/interop/dlpack.hpp>
#include <heddle/interop/nanobind.hpp>

namespace kokkos_probe {

namespace nb = nanobind;
using Matrix = Kokkos::View<double**, Kokkos::LayoutStride, Kokkos::HostSpace>;

Matrix kept;

DLManagedTensorVersioned* take_tensor(const nb::capsule& capsule) {
  auto* const tensor = static_cast<DLManagedTensorVersioned*>(capsule.data("dltensor_versioned"));
  PyCapsule_SetName(capsule.ptr(), "used_dltensor_versioned");
  return tensor;
}

/// The test must hand it to a consumer, which deletes the tensor.
nb::capsule capsule_of(DLManagedTensorVersioned* tensor) { return nb::capsule(tensor, "dltensor_versioned"); }

/// What other producers may give: no strides, an offset, another version or another device.
void alter(DLManagedTensorVersioned& managed, const std::string& change) {
  DLTensor& tensor = managed.dl_tensor;
  if (change == "no strides") tensor.strides = nullptr;
  if (change == "version") managed.version.major = 2;
  if (change == "device") tensor.device = {kDLCUDA, 1};
  if (change == "lanes") tensor.dtype.lanes = 2;
  if (change == "null") tensor.data = nullptr;
  if (change == "huge") tensor.strides[0] = INT64_MAX;
  if (change == "offset") {
    tensor.data = static_cast<char*>(tensor.data) - 256;
    tensor.byte_offset = 256;
  }
}

void take(const nb::capsule& capsule, const std::string& change) {
  DLManagedTensorVersioned* const tensor = take_tensor(capsule);
  alter(*tensor, change);
  kept = heddle::from_dlpack<Matrix>(tensor);
}

}  // namespace kokkos_probe

NB_MODULE(kokkos_probe, module) {
  using namespace kokkos_probe;
  module.def("is_initialized", [] { return Kokkos::is_initialized(); });
  module.def("label_of", [](Kokkos::View<const double*, Kokkos::HostSpace> view) { return view.label(); });
  module.def("shared", [](int n) { return Kokkos::View<double*, Kokkos::SharedSpace>("shared", n); });

  module.def("take", take, nb::arg("capsule"), nb::arg("change") = "", nb::call_guard<heddle::python::Start>());
  module.def("give", [] { return capsule_of(heddle::to_dlpack(kept)); });
  module.def("give_const", [] { return capsule_of(heddle::to_dlpack(Matrix::const_type(kept))); });
  module.def("drop", [] { kept = {}; });
}
