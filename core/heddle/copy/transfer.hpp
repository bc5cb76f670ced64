// Routes a copy whose execution space cannot access both of its memory spaces.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/call.hpp>
#include <heddle/memory/allocation.hpp>
#include <heddle/memory/host_space.hpp>
#include <heddle/memory/reach.hpp>
#include <heddle/space/backend.hpp>
#include <heddle/space/copy_plan.hpp>

namespace heddle::detail {

/// Room for the elements of a plan, one after the other.
template <class T>
struct Staging {
  Staging(const MemoryResource& resource, const CopyPlan& plan, const void* queue)
      : owner(resource, "deep_copy", plan.size * sizeof(T), alignof(T), memory, queue) {}
  RawElement<T>* raw() const { return static_cast<RawElement<T>*>(memory.data); }

  Memory memory{};
  Allocation owner;
};

/// Copies between the host and a device, for any strides and types: the source is packed on its side, crosses as one
/// run of bytes, and is unpacked and converted on the other side.
template <bool ToDevice, class Space, class To, class From>
void copy_through_staging(const Call& call, const Space& device, To* to, const From* from, const CopyPlan& plan) {
  using Host = Dependent<DefaultHostExecutionSpace, Space>;
  const Host host;
  const auto copy_on = [&]<bool OnDevice>(auto* out, const auto* in, const CopyPlan& step) {
    if constexpr (OnDevice) {
      Backend<Space>::copy(call, device, out, in, step);
    } else {
      device.fence();
      Backend<Host>::copy(call, host, out, in, step);
    }
  };
  const CopyPlan packing = with_packed_destination(plan), unpacking = with_packed_source(plan);
  const auto stage = [&](bool on_device) {
    return Staging<From>(on_device ? Space::memory_space::resource() : HostSpace::resource(), plan,
                         detail::queue_of(device));
  };

  const Staging<From> landed = stage(ToDevice);
  if (is_in_step(packing)) {
    Backend<Space>::transfer(call, device, landed.raw(), from, plan.size * sizeof(From));
  } else {
    const Staging<From> packed = stage(!ToDevice);
    copy_on.template operator()<!ToDevice>(packed.raw(), reinterpret_cast<const RawElement<From>*>(from), packing);
    Backend<Space>::transfer(call, device, landed.raw(), packed.raw(), plan.size * sizeof(From));
  }
  if constexpr (std::is_same_v<To, From>)
    copy_on.template operator()<ToDevice>(reinterpret_cast<RawElement<To>*>(to), landed.raw(), unpacking);
  else
    copy_on.template operator()<ToDevice>(to, reinterpret_cast<const From*>(landed.raw()), unpacking);
}

/// compat/ defines this, for a program's own memory space that no kernel can touch.
template <class ToMemory, class FromMemory>
struct ForeignCopy;
template <class Memory>
concept Reachable = Reaches<DefaultHostExecutionSpace, Memory> || Reaches<DefaultExecutionSpace, Memory>;

/// Runs a plan in the order of the work on `space`. Between the host and a device, elements of one type go as bytes.
template <class ToMemory, class FromMemory, class Space, class To, class From>
void copy_elements(const Call& call, const Space& space, To* to, const From* from, const CopyPlan& plan) {
  using Host = Dependent<DefaultHostExecutionSpace, Space>;
  if constexpr (Reaches<Space, ToMemory> && Reaches<Space, FromMemory>) {
    Backend<Space>::copy(call, space, to, from, plan);
  } else if constexpr (!Reachable<ToMemory> || !Reachable<FromMemory>) {
    ForeignCopy<ToMemory, FromMemory>::run(call, space, to, from, plan);
  } else if constexpr (Reaches<Space, HostSpace>) {
    detail::with_other_space<Dependent<DefaultExecutionSpace, Space>>(
        space, [&](const auto& device) { detail::copy_elements<ToMemory, FromMemory>(call, device, to, from, plan); });
  } else {
    constexpr bool on_host = Reaches<Host, ToMemory> && Reaches<Host, FromMemory>;
    constexpr bool as_bytes = std::is_same_v<To, From> && (!on_host || std::is_trivially_copyable_v<To>);
    if (plan.size == 0) return;
    if (as_bytes && is_one_run(plan)) {
      Backend<Space>::transfer(call, space, to, from, plan.size * sizeof(To));
    } else if constexpr (on_host) {
      detail::with_other_space<Host>(space, [&](const Host& host) { Backend<Host>::copy(call, host, to, from, plan); });
    } else {
      detail::copy_through_staging<Reaches<Space, ToMemory>>(call, space, to, from, plan);
    }
  }
}

}  // namespace heddle::detail
