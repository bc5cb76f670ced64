// A View on a device and its mirror on the host. dual_view/sides.hpp keeps the two in step.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstddef>
#include <type_traits>

#include <heddle/containers/dual_view/sides.hpp>
#include <heddle/containers/instance_of.hpp>
#include <heddle/copy/view_like.hpp>
#include <heddle/core.hpp>

namespace heddle {

namespace detail {
/// The type of the device's View. compat/ specialises it to be Kokkos 4's type when a program asks for that version.
template <class Data, class... Properties>
struct DeviceSide {
  using type = View<Data, Properties...>;
};
}  // namespace detail

/// A View on a device and its mirror on the host. `read(space)`, `write(space)` and `overwrite(space)` return one side
/// and keep the two in step; `modify_host()`, `sync_device()` and the like do that by hand. Copies and subviews share
/// the elements and the record of changes, which only one host thread may use at a time.
template <class Data, class... Properties>
class DualView : public ViewTraits<Data, Properties...>,
                 public detail::DualSides<typename detail::DeviceSide<Data, Properties...>::type>,
                 public detail::Resizable<DualView<Data, Properties...>> {
  using Sides = detail::DualSides<typename detail::DeviceSide<Data, Properties...>::type>;
  using Sides::one_allocation;
  template <class V, unsigned Flags>
  using WithTraits =
      View<typename V::data_type, typename V::array_layout, typename V::device_type, MemoryTraits<Flags>>;

 public:
  using traits = ViewTraits<Data, Properties...>;
  using t_dev = typename detail::DeviceSide<Data, Properties...>::type;
  using t_dev_const = typename detail::DeviceSide<typename traits::const_data_type, Properties...>::type;
  using t_host = typename Sides::t_host;
  using t_host_const = t_host;
  using t_dev_um = WithTraits<t_dev, Unmanaged>;
  using t_host_um = WithTraits<t_host, Unmanaged>;
  using t_dev_const_um = WithTraits<t_dev_const, Unmanaged>;
  using t_host_const_um = WithTraits<typename t_host::const_type, Unmanaged>;
  using t_dev_const_randomread = WithTraits<t_dev_const, RandomAccess>;
  using t_host_const_randomread = t_host;
  using t_dev_const_randomread_um = WithTraits<t_dev_const, Unmanaged | RandomAccess>;
  using t_host_const_randomread_um = t_host;
  using t_modified_flags = detail::ModifiedFlags;
  static constexpr bool impl_dualview_is_single_device =
      std::is_same_v<typename t_dev::device_type, typename t_host::device_type>;
  using Sides::d_view, Sides::h_view, Sides::modified_flags;

  DualView() = default;

  /// Allocates both sides. `shape` is extents or a layout.
  template <detail::LabelLike Name, class... Shape>
  requires detail::ShapeArguments<traits, Shape...> DualView(const Name& name, Shape... shape)
      : DualView(heddle::view_alloc(name), shape...) {}

  /// An instance among the options initialises the device's side.
  template <detail::IsAllocOptions Options, class... Shape>
  requires detail::ShapeArguments<traits, Shape...> DualView(const Options& options, Shape... shape)
      : Sides(t_dev(device_options(options), shape...), t_host()) {
    h_view = mirror<Options>(d_view);
    finish_building<Options>();
  }
  template <class First, class... Extents>
  requires(detail::Uncopyable<Extents> || ...) DualView(First&& first, const Extents&... extents)
      : DualView(first, detail::by_value(extents)...) {}

  /// Takes two Views that hold the same values. Throws if their extents differ, or if they are in the same memory space
  /// but are not the same elements.
  DualView(const t_dev& device, const t_host& host) : Sides(device, host) {
    detail::check_dual_sides(detail::strided_array(host), detail::strided_array(device), one_allocation);
  }

  template <class OtherData, class... Other>
  requires std::is_convertible_v<View<OtherData, Other...>, t_dev> HEDDLE_FUNCTION DualView(
      const DualView<OtherData, Other...>& other)
      : Sides(other) {}

  /// A subview of another DualView.
  template <class OtherData, class... Other, class Slice, class... Slices>
  DualView(const DualView<OtherData, Other...>& other, Slice slice, Slices... slices)
      : Sides(other, heddle::subview(other.d_view, slice, slices...), heddle::subview(other.h_view, slice, slices...)) {
  }

  /// Resizes both sides, and keeps the record of which is ahead.
  template <class Options, class... Shape>
  void impl_resize(const Options& options, const Shape&... shape) {
    if (detail::has_shape(d_view, detail::wanted_mapping(d_view, shape...))) return;
    with_owner(options, [&](const auto& chosen) { this->resize_sides(chosen, shape...); });
  }

  /// Keeps no element. Neither side is ahead afterwards.
  template <class Options, class... Shape>
  void impl_realloc(const Options& options, const Shape&... shape) {
    with_owner(options, [&](const auto& chosen) { this->realloc_sides(chosen, shape...); });
  }

  /// Copies the side of `from` that is up to date, and marks that side of `to`.
  template <class ToData, class... To, class FromData, class... From, class... Instance>
  static void impl_copy(const DualView<ToData, To...>& to, const DualView<FromData, From...>& from,
                        const Instance&... instance) {
    to.impl_copy_from(from, instance...);
  }

  HEDDLE_FUNCTION constexpr std::size_t span() const { return d_view.span(); }
  HEDDLE_FUNCTION constexpr bool span_is_contiguous() const { return d_view.span_is_contiguous(); }
  HEDDLE_FUNCTION constexpr std::size_t extent(detail::Number r) const { return d_view.extent(r); }
  HEDDLE_FUNCTION constexpr int extent_int(detail::Number r) const { return d_view.extent_int(r); }
  /// Writes the strides of the device's View to an array.
  template <class Integer>
  void stride(Integer* strides) const {
    d_view.stride(strides);
  }

 private:
  using Element = typename Sides::Element;
  template <class Options>
  using HostOptions = detail::AllocOptions<Options::flags & ~unsigned{detail::padding}>;

  /// With SequentialHostInit the host's side owns the elements, and a device's own memory gets only their bytes.
  template <class Options>
  static constexpr bool host_builds = detail::AssignsInSequence<Options, Element>;

  template <class Options>
  static auto device_options(const Options& options) {
    if constexpr (one_allocation)
      return options;
    else
      return detail::with_flags<(host_builds<Options> ? detail::no_initialization : 0U), detail::sequential>(options);
  }

  /// Calls action(options), and adds SequentialHostInit to them if the present elements needed it.
  template <class Options, class Action>
  void with_owner(const Options& options, const Action& action) {
    const auto chosen = detail::options_for(options, d_view);
    if constexpr (!std::is_trivially_copyable_v<Element> && std::is_default_constructible_v<Element> &&
                  !detail::runs_on_host<typename traits::execution_space>) {
      if (this->host_owns()) return action(detail::with_flags<detail::sequential, detail::no_initialization>(chosen));
    }
    action(chosen);
  }

  /// Call it once the host's elements exist. With SequentialHostInit it copies their bytes to the device.
  template <class Options>
  void finish_building() {
    if constexpr (host_builds<Options>) {
      if constexpr (!one_allocation) heddle::deep_copy(detail::bytes_of(d_view), detail::bytes_of(h_view));
      this->note_host_owns();
    }
  }

  template <class Options, class... Shape>
  void resize_sides(const Options& options, const Shape&... shape) {
    this->sync_marked_parts();
    if constexpr (host_builds<Options>) this->sync_host();
    DualView resized = *this;
    if constexpr (host_builds<Options> && !one_allocation)
      resized.d_view = t_dev(device_options(options), shape...);
    else
      heddle::resize(device_options(options), resized.d_view, shape...);
    if constexpr (one_allocation)
      resized.h_view = resized.d_view;
    else
      heddle::resize(HostOptions<Options>(), resized.h_view, shape...);
    resized.forget_shared_state();
    resized.template finish_building<Options>();
    if (this->need_sync_device())
      resized.modify_host();
    else if (this->need_sync_host() && !this->is_presumed())
      resized.modify_device();
    else if (!one_allocation && !host_builds<Options>)
      resized.modified_flags->presume_device();
    *this = resized;
  }

  template <class Options, class... Shape>
  void realloc_sides(const Options& options, const Shape&... shape) {
    const bool keeps_allocation = detail::has_shape(d_view, detail::wanted_mapping(d_view, shape...));
    if constexpr (one_allocation) {
      // The host's handle would keep the old allocation alive beside the new one.
      struct Rejoin {
        DualView& self;
        ~Rejoin() { self.h_view = self.d_view; }
      } const rejoin{*this};
      h_view = t_host();
      heddle::realloc(options, d_view, shape...);
    } else {
      heddle::realloc(device_options(options), d_view, shape...);
      if (keeps_allocation) {
        heddle::realloc(HostOptions<Options>(), h_view, shape...);
      } else {
        h_view = t_host();
        h_view = mirror<Options>(d_view);
      }
    }
    if (!keeps_allocation)
      this->forget_shared_state();
    else if (!this->is_part())
      this->clear_sync_state();
    finish_building<Options>();
  }

  template <class Options>
  static t_host mirror(const t_dev& device) {
    if constexpr (one_allocation)
      return t_host(device.impl_allocation(), const_cast<Element*>(device.data()), device.mapping());
    else
      return heddle::create_mirror(HostOptions<Options>(), device);
  }
};

/// Whether `T` is a `DualView`, const or not.
template <class T>
inline constexpr bool is_dual_view_v = detail::is_instance_of<DualView, T>;
/// `is_dual_view_v` as a type.
template <class T>
struct is_dual_view : std::bool_constant<is_dual_view_v<T>> {};

/// A `DualView` of the same slices of both sides. It shares the record of changes with `dual`.
template <class Data, class... Properties, class... Slices>
auto subview(const DualView<Data, Properties...>& dual, Slices... slices) {
  using Part = decltype(heddle::subview(dual.d_view, slices...));
  return DualView<typename Part::data_type, typename Part::array_layout, typename Part::device_type,
                  typename Part::memory_traits>(dual, slices...);
}

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
