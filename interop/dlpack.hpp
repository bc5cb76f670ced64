// Views to DLPack's tensors and back, with no copy. The program supplies `<dlpack/dlpack.h>`, of version 1.
#pragma once

#include <dlpack/dlpack.h>

#if !defined(DLPACK_MAJOR_VERSION) || DLPACK_MAJOR_VERSION != 1
#error "heddle: <heddle/interop/dlpack.hpp> needs the header of DLPack 1"
#endif

#include <heddle/base/hide_macros.hpp>

#include <heddle/interop/arrays/views.hpp>

namespace heddle {
namespace detail::arrays {

static_assert(ElementKind{kDLInt} == ElementKind::integer && ElementKind{kDLUInt} == ElementKind::unsigned_integer &&
              ElementKind{kDLFloat} == ElementKind::real && ElementKind{kDLComplex} == ElementKind::complex_pair &&
              ElementKind{kDLBool} == ElementKind::boolean);
static_assert(DeviceKind{kDLCPU} == DeviceKind::cpu && DeviceKind{kDLCUDA} == DeviceKind::cuda &&
              DeviceKind{kDLCUDAHost} == DeviceKind::pinned && DeviceKind{kDLExtDev} == DeviceKind::emulated &&
              DeviceKind{kDLCUDAManaged} == DeviceKind::managed);

inline ArrayDescription description_of(const DLManagedTensorVersioned& managed) {
  const DLTensor& tensor = managed.dl_tensor;
  return {reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(tensor.data) + tensor.byte_offset),
          {ElementKind{tensor.dtype.code}, tensor.dtype.bits, tensor.dtype.lanes},
          {static_cast<DeviceKind>(tensor.device.device_type), tensor.device.device_id},
          tensor.ndim,
          tensor.shape,
          tensor.strides,
          (managed.flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0};
}

inline DLManagedTensorVersioned* tensor_of(std::unique_ptr<LentView> lent) {
  const ArrayDescription& array = lent->array;
  const DLTensor tensor{
      array.data,
      {static_cast<DLDeviceType>(array.device.kind), array.device.number},
      array.rank,
      {static_cast<std::uint8_t>(array.element.kind), static_cast<std::uint8_t>(array.element.bits), 1},
      const_cast<std::int64_t*>(array.extents),
      const_cast<std::int64_t*>(array.strides),
      0};
  const auto end_loan = [](DLManagedTensorVersioned* self) {
    delete static_cast<LentView*>(self->manager_ctx);
    delete self;
  };
  const std::uint64_t flags = array.read_only ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
  return new DLManagedTensorVersioned{
      {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION}, lent.release(), end_loan, flags, tensor};
}

inline void delete_tensor(void* erased) {
  auto* const tensor = static_cast<DLManagedTensorVersioned*>(erased);
  if (tensor->deleter != nullptr) tensor->deleter(tensor);
}

}  // namespace detail::arrays

/// A tensor that shares the View's allocation until its deleter is called. It waits for the device's work, so any
/// stream may use the tensor at once. Memory that the View only wraps must outlive the tensor.
template <class Data, class... Properties>
[[nodiscard]] DLManagedTensorVersioned* to_dlpack(const View<Data, Properties...>& view) {
  detail::arrays::await_device(detail::arrays::ArrayType<View<Data, Properties...>>::on_device);
  return detail::arrays::tensor_of(std::make_unique<detail::arrays::LentView>(view));
}

/// A View that takes over the tensor: its last copy calls the deleter. If the tensor does not fit `V`, it is deleted
/// and a `std::runtime_error` says why. A tensor on a GPU must be on the device of `space`, and be ready for its
/// stream.
template <class V, class Space = typename V::execution_space>
V from_dlpack(DLManagedTensorVersioned* tensor, const Space& space = Space()) {
  namespace arrays = detail::arrays;
  static_assert(V::traits::is_managed,
                "heddle: from_dlpack gives a View that owns the tensor, so not an Unmanaged one");
  if (tensor == nullptr) detail::fail({"from_dlpack: the tensor is null"});
  arrays::ArrayOwner owner(tensor, arrays::delete_tensor);
  if (tensor->version.major != DLPACK_MAJOR_VERSION)
    detail::fail({"from_dlpack: expected DLPack 1, but the tensor has the version ", tensor->version.major});

  const arrays::ArrayDescription array = arrays::description_of(*tensor);
  const arrays::ArrayFit shape = arrays::fit_to<V>(array, arrays::device_for<V>(space));
  if (!shape.fault.empty()) detail::fail({"from_dlpack: ", shape.fault.c_str()});
  detail::Allocation allocation;
  return arrays::view_of<V>(array, shape, std::move(owner), allocation);
}

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
