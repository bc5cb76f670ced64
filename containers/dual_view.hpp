// A View on a device, its mirror on the host, and a record of which is ahead.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/containers/modified_flags.hpp>
#include <heddle/containers/resize_members.hpp>
#include <heddle/core.hpp>
#include <heddle/space/tools.hpp>

namespace heddle {

/// Copies and subviews share the elements and the record, which only one host thread may use at a time.
template <class Data, class... Properties>
class DualView : public ViewTraits<Data, Properties...> {
  template <class V, unsigned Flags>
  using WithTraits =
      View<typename V::data_type, typename V::array_layout, typename V::device_type, MemoryTraits<Flags>>;
  using Side = detail::Side;

 public:
  using traits = ViewTraits<Data, Properties...>;
  using t_dev = View<Data, Properties...>;
  using t_dev_const = View<typename traits::const_data_type, Properties...>;
  using t_host_const = typename t_dev::host_mirror_type::const_type;
  using t_host =
      std::conditional_t<std::is_const_v<typename traits::value_type>, t_host_const, typename t_dev::host_mirror_type>;
  using t_dev_um = WithTraits<t_dev, Unmanaged>;
  using t_host_um = WithTraits<t_host, Unmanaged>;
  using t_dev_const_um = WithTraits<t_dev_const, Unmanaged>;
  using t_host_const_um = WithTraits<t_host_const, Unmanaged>;
  using t_dev_const_randomread = WithTraits<t_dev_const, RandomAccess>;
  using t_host_const_randomread = WithTraits<t_host_const, RandomAccess>;
  using t_dev_const_randomread_um = WithTraits<t_dev_const, Unmanaged | RandomAccess>;
  using t_host_const_randomread_um = WithTraits<t_host_const, Unmanaged | RandomAccess>;
  using t_modified_flags = detail::ModifiedFlags<>;
  using impl_resizes_itself = void;

 private:
  static constexpr bool one_allocation = std::is_same_v<typename t_host::memory_space, typename traits::memory_space>;
  /// Memory that a GPU shares with the host needs no copy, but the host must still wait for the GPU's changes.
  static constexpr bool tracked = !one_allocation || !detail::runs_on_host<typename traits::execution_space>;

  template <class Space>
  static constexpr bool names_device =
      !detail::runs_on_host<Space> ||
      (is_memory_space_v<Space> ? std::is_same_v<Space, typename traits::memory_space>
                                : std::is_same_v<typename Space::execution_space, typename traits::execution_space>);
  template <class Space>
  static constexpr Side side_of = names_device<Space> ? Side::device : Side::host;

 public:
  DualView() = default;

  /// Allocates both sides. `shape` is extents or a layout.
  template <detail::LabelLike Name, class... Shape>
  requires detail::ShapeArguments<typename traits::array_layout, Shape...> DualView(const Name& name,
                                                                                    const Shape&... shape)
      : DualView(view_alloc(name), shape...) {}

  /// An instance among the options initialises the device's side.
  template <detail::IsAllocOptions Options, class... Shape>
  requires detail::ShapeArguments<typename traits::array_layout, Shape...> DualView(const Options& options,
                                                                                    const Shape&... shape)
      : d_view(options, shape...), h_view(mirror<Options>(d_view)), modified_flags(new_state()) {}

  /// Takes two Views that hold the same values.
  DualView(const t_dev& device, const t_host& host) : d_view(device), h_view(host), modified_flags(new_state()) {
    detail::check_dual_sides(detail::strided_array(host), detail::strided_array(device), one_allocation);
  }

  template <class OtherData, class... Other>
  requires std::is_convertible_v<View<OtherData, Other...>, t_dev> HEDDLE_FUNCTION DualView(
      const DualView<OtherData, Other...>& other)
      : d_view(other.d_view), h_view(other.h_view), modified_flags(other.modified_flags), is_part_(other.is_part_) {}

  /// A subview of another DualView.
  template <class OtherData, class... Other, class Slice, class... Slices>
  DualView(const DualView<OtherData, Other...>& other, Slice slice, Slices... slices)
      : d_view(subview(other.d_view, slice, slices...)),
        h_view(subview(other.h_view, slice, slices...)),
        modified_flags(other.modified_flags),
        is_part_(other.is_part_ || d_view.size() != other.d_view.size()) {
    if constexpr (tracked) {
      if (modified_flags.is_allocated() && !other.is_part_)
        modified_flags->set_whole(detail::strided_array(other.h_view), detail::strided_array(other.d_view));
    }
  }

  /// 1 if the execution space, memory space or Device stands for the device's side, and 0 for the host's.
  template <class Space>
  static constexpr int get_device_side() {
    return names_device<Space> ? 1 : 0;
  }

  HEDDLE_FUNCTION const t_host& view_host() const { return h_view; }
  HEDDLE_FUNCTION const t_dev& view_device() const { return d_view; }
  template <class Space>
  HEDDLE_FUNCTION const auto& view() const {
    if constexpr (names_device<Space>) {
      static_assert(tracked || detail::runs_on_host<Space>, "heddle: this DualView has no side that the space can use");
      return d_view;
    } else {
      return h_view;
    }
  }

  /// The space's side, up to date and read-only.
  template <detail::Space Space>
  auto read(const Space& /*space*/) const {
    acquire(side_of<Space>, true, false);
    return typename std::remove_cvref_t<decltype(view<Space>())>::const_type(view<Space>());
  }
  /// The space's side, up to date and marked as modified.
  template <detail::Space Space>
  auto write(const Space& /*space*/) const {
    acquire(side_of<Space>, true, true);
    return view<Space>();
  }
  /// The space's side, marked as modified. Its values may be stale, so the caller assigns every element.
  template <detail::Space Space>
  auto overwrite(const Space& /*space*/) const {
    acquire(side_of<Space>, false, true);
    return view<Space>();
  }

  /// Each fails, and changes nothing, if the other side has changes that were not synced.
  void modify_host() const { mark(Side::host); }
  void modify_device() const { mark(Side::device); }
  template <class Space>
  void modify() const {
    mark(side_of<Space>);
  }

  bool need_sync_host() const { return is_behind(Side::host); }
  bool need_sync_device() const { return is_behind(Side::device); }
  template <class Space>
  bool need_sync() const {
    return is_behind(side_of<Space>);
  }

  /// Each copies what the other side has changed, outside a subview too. Given an instance, it does not fence.
  template <detail::ExecutionSpace... Instance>
  void sync_host(const Instance&... instance) const {
    update(Side::host, instance...);
  }
  template <detail::ExecutionSpace... Instance>
  void sync_device(const Instance&... instance) const {
    update(Side::device, instance...);
  }
  template <class Space, detail::ExecutionSpace... Instance>
  void sync(const Instance&... instance) const {
    update(side_of<Space>, instance...);
    // Shared memory is also the host's side's memory space, so the host may be the one to read next.
    if constexpr (one_allocation && std::is_same_v<Space, typename traits::memory_space>)
      update(Side::host, instance...);
  }

  /// A subview drops only the marks on its own elements: changes outside it are copied first.
  void clear_sync_state() const {
    if (!modified_flags.is_allocated()) return;
    if (is_part_) {
      update_around(h_view, Side::host);
      update_around(d_view, Side::device);
    }
    modified_flags->clear(Side::host);
    modified_flags->clear(Side::device);
  }

  /// Resizes both sides, and keeps the record of which is ahead.
  template <detail::ResizeOptions Options, class... Shape>
  void resize(const Options& options, const Shape&... shape) {
    DualView resized = *this;
    heddle::resize(options, resized.d_view, shape...);
    if (resized.d_view.data() == d_view.data() && resized.d_view.layout() == d_view.layout()) return;
    if constexpr (one_allocation) {
      resized.h_view = resized.d_view;
    } else {
      heddle::resize(HostOptions<decltype(detail::options_for(options, d_view))>(), resized.h_view, shape...);
    }
    resized.forget_shared_state();
    if (need_sync_host()) resized.modify_device();
    if (need_sync_device()) resized.modify_host();
    *this = resized;
  }

  /// Keeps no element. Neither side is ahead afterwards.
  template <detail::ResizeOptions Options, class... Shape>
  void realloc(const Options& options, const Shape&... shape) {
    using Chosen = decltype(detail::options_for(options, d_view));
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
      heddle::realloc(options, d_view, shape...);
      if (keeps_allocation) {
        heddle::realloc(HostOptions<Chosen>(), h_view, shape...);
      } else {
        h_view = t_host();
        h_view = mirror<Chosen>(d_view);
      }
    }
    if (!keeps_allocation)
      forget_shared_state();
    else if (!is_part_)
      clear_sync_state();
  }

  template <class... Shape>
  requires detail::ShapeArguments<typename traits::array_layout, Shape...>
  void resize(const Shape&... shape) { resize(view_alloc(), shape...); }
  template <class... Shape>
  requires detail::ShapeArguments<typename traits::array_layout, Shape...>
  void realloc(const Shape&... shape) { realloc(view_alloc(), shape...); }

  HEDDLE_FUNCTION constexpr bool is_allocated() const { return d_view.is_allocated() && h_view.is_allocated(); }
  HEDDLE_FUNCTION constexpr std::size_t span() const { return d_view.span(); }
  HEDDLE_FUNCTION constexpr bool span_is_contiguous() const { return d_view.span_is_contiguous(); }
  HEDDLE_FUNCTION constexpr std::size_t extent(detail::Number r) const { return d_view.extent(r); }
  HEDDLE_FUNCTION constexpr int extent_int(detail::Number r) const { return d_view.extent_int(r); }
  template <class Integer>
  void stride(Integer* strides) const {
    d_view.stride(strides);
  }

  /// deep_copy, on the side where `from` is up to date.
  template <class From, class... Instance>
  void impl_copy_from(const From& from, const Instance&... instance) const {
    const Side side = from.need_sync_device() ? Side::host : Side::device;
    if (is_part_) update(side);
    if (side == Side::host)
      heddle::deep_copy(instance..., h_view, from.h_view);
    else
      heddle::deep_copy(instance..., d_view, from.d_view);
    clear_if_behind(side);
    mark(side);
    if (sizeof...(Instance) != 0 && modified_flags.is_allocated()) modified_flags->copy_in_flight = true;
  }

  t_dev d_view;
  t_host h_view;
  mutable t_modified_flags modified_flags;

 private:
  template <class, class...>
  friend class DualView;

  template <class Options>
  using HostOptions = detail::AllocOptions<Options::flags & ~unsigned{detail::padding}>;

  template <class Options>
  static t_host mirror(const t_dev& device) {
    if constexpr (one_allocation)
      return device;
    else
      return heddle::create_mirror(HostOptions<Options>(), device);
  }

  static t_modified_flags new_state() { return tracked ? t_modified_flags::make() : t_modified_flags(); }
  /// For a handle that has left its allocation to the others.
  void forget_shared_state() {
    modified_flags = new_state();
    is_part_ = false;
  }

  bool is_behind(Side side) const {
    return tracked && modified_flags.is_allocated() && modified_flags->is_ahead(opposite(side));
  }
  void clear_if_behind(Side side) const {
    if (is_behind(side)) modified_flags->clear(opposite(side));
  }

  void mark(Side side) const {
    mark_silently(side);
    if constexpr (tracked) Tools::modifyDualView(label_of(side), data_of(side), side == Side::device);
  }
  detail::Label label_of(Side side) const { return side == Side::device ? d_view.impl_label() : h_view.impl_label(); }
  const void* data_of(Side side) const { return side == Side::device ? d_view.data() : h_view.data(); }

  void mark_silently([[maybe_unused]] Side side) const {
    if constexpr (tracked) {
      if (!modified_flags.is_allocated()) {
        if (!is_allocated()) return;
        modified_flags = new_state();  // The two Views were assigned to a default-made DualView.
      }
      if (!one_allocation && is_behind(side)) detail::refuse_both_sides_modified(d_view.impl_label(), side);
      if (is_part_)
        modified_flags->mark_part(side, h_view.data(), h_view.span());
      else
        modified_flags->mark(side);
    }
  }

  template <class... Instance>
  void update([[maybe_unused]] Side side, [[maybe_unused]] const Instance&... instance) const {
    static_assert(sizeof...(Instance) <= 1, "heddle: a DualView syncs on at most one instance");
    if constexpr (tracked) {
      if (!is_behind(side)) return;
      Tools::syncDualView(label_of(side), data_of(side), side == Side::device);
      if constexpr (one_allocation) {
        if (sizeof...(Instance) == 0 && side == Side::host) heddle::fence();
      } else {
        mark_silently(opposite(side));  // As in Kokkos, a sync covers at least the DualView that it is called on.
        const auto host = marked(h_view, Side::host);
        const auto device = marked(d_view, Side::device);
        if (side == Side::host)
          heddle::deep_copy(instance..., host, device);
        else
          heddle::deep_copy(instance..., device, host);
      }
      modified_flags->clear(opposite(side));
      if (sizeof...(Instance) != 0) modified_flags->copy_in_flight = true;
    }
  }

  /// Updates a side, but leaves this subview's own elements there as they are.
  template <class V>
  void update_around([[maybe_unused]] const V& own, Side side) const {
    if constexpr (one_allocation) {
      update(side);
    } else if (is_behind(side)) {
      const auto part = as_view(own, detail::SyncState::region_of(detail::strided_array(own)));
      LayoutLeft shape;
      for (std::size_t r = 0; r != detail::max_rank; ++r) shape.dimension[r] = part.extent(r);
      const View<typename decltype(part)::data_type, LayoutLeft, typename V::device_type> kept(
          view_alloc(WithoutInitializing, "DualView::clear_sync_state"), shape);
      heddle::deep_copy(kept, part);
      update(side);
      heddle::deep_copy(part, kept);
    }
  }

  /// The elements to copy.
  template <class V>
  auto marked(const V& own, Side side) const {
    return as_view(own,
                   is_part_ ? modified_flags->marked(side) : detail::SyncState::region_of(detail::strided_array(own)));
  }

  /// The elements are mutable even in a DualView of const, since another handle has changed them.
  template <class V>
  static auto as_view(const V& own, const detail::SyncState::Region& region) {
    using T = typename traits::non_const_value_type;
    using Result = View<T********, LayoutStride, typename V::device_type>;
    return Result(own.impl_allocation(), static_cast<T*>(region.data),
                  detail::Mapping<typename Result::dimension, LayoutStride>(region.layout));
  }

  void acquire(Side side, bool reads, bool writes) const {
    // What lies outside a subview is not overwritten, so its changes must cross first.
    if (reads || is_part_) update(side);
    if (tracked && modified_flags.is_allocated()) {
      if (modified_flags->copy_in_flight || (one_allocation && writes && side == Side::host)) heddle::fence();
      modified_flags->copy_in_flight = false;
    }
    if (!writes) return;
    clear_if_behind(side);
    mark(side);
  }

  bool is_part_ = false;  ///< A subview that leaves elements out.
};

template <class T>
inline constexpr bool is_dual_view_v = false;
template <class Data, class... Properties>
inline constexpr bool is_dual_view_v<DualView<Data, Properties...>> = true;
template <class T>
inline constexpr bool is_dual_view_v<const T> = is_dual_view_v<T>;
template <class T>
struct is_dual_view : std::bool_constant<is_dual_view_v<T>> {};

template <class Data, class... Properties, class... Slices>
auto subview(const DualView<Data, Properties...>& dual, Slices... slices) {
  using Part = decltype(subview(dual.d_view, slices...));
  return DualView<typename Part::data_type, typename Part::array_layout, typename Part::device_type,
                  typename Part::memory_traits>(dual, slices...);
}

/// Copies the side of `from` that is up to date, and marks that side of `to`.
template <class ToData, class... To, class FromData, class... From>
void deep_copy(const DualView<ToData, To...>& to, const DualView<FromData, From...>& from) {
  to.impl_copy_from(from);
}
template <detail::ExecutionSpace Space, class ToData, class... To, class FromData, class... From>
void deep_copy(const Space& space, const DualView<ToData, To...>& to, const DualView<FromData, From...>& from) {
  to.impl_copy_from(from, space);
}

}  // namespace heddle
