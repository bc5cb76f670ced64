// The two sides of a DualView, and the marks and copies that keep them in step.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/containers/dual_view/bytes.hpp>
#include <heddle/containers/dual_view/modified_flags.hpp>
#include <heddle/core.hpp>
#include <heddle/tools/interface.hpp>

namespace heddle::detail {

namespace exposed {
template <class DeviceView>
class DualSides {
 protected:
  using t_host = typename DeviceView::host_mirror_type;  ///< As in Kokkos, its elements are never const.
  static constexpr bool one_allocation =
      std::is_same_v<typename t_host::memory_space, typename DeviceView::memory_space>;
  using Element = typename DeviceView::non_const_value_type;

 private:
  /// Memory that a GPU shares with the host needs no copy, but the host must still wait for the GPU's changes.
  static constexpr bool tracked = !one_allocation || !runs_on_host<typename DeviceView::execution_space>;

  template <class Space>
  static constexpr bool names_device =
      !runs_on_host<Space> ||
      (is_memory_space_v<Space>
           ? std::is_same_v<Space, typename DeviceView::memory_space>
           : std::is_same_v<typename Space::execution_space, typename DeviceView::execution_space>);
  template <class Space>
  static constexpr Side side_of = names_device<Space> ? Side::device : Side::host;

 public:
  /// 1 if the execution space, memory space or Device stands for the device's side, and 0 for the host's.
  template <class Space>
  static constexpr int get_device_side() {
    return names_device<Space> ? 1 : 0;
  }

  HEDDLE_FUNCTION const t_host& view_host() const { return h_view; }
  HEDDLE_FUNCTION const DeviceView& view_device() const { return d_view; }
  template <class Space>
  HEDDLE_FUNCTION auto view() const {
    if constexpr (names_device<Space>) {
      static_assert(tracked || runs_on_host<Space>, "heddle: this DualView has no side that the space can use");
      return d_view;
    } else {
      return h_view;
    }
  }

  /// The space's side, up to date and read-only.
  template <detail::Space Space>
  auto read(const Space& /*space*/) const {
    acquire(side_of<Space>, true, false);
    return typename decltype(view<Space>())::const_type(view<Space>());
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

  /// Each marks a side as modified. It throws, and changes nothing, if the other side has changes that were not synced.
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

  /// If the side is out of date, each copies this handle's elements and all that any handle marked. Given an instance,
  /// it only queues the copy.
  template <ExecutionSpace... Instance>
  void sync_host(const Instance&... instance) const {
    sync_side(Side::host, instance...);
  }
  template <ExecutionSpace... Instance>
  void sync_device(const Instance&... instance) const {
    sync_side(Side::device, instance...);
  }
  template <class Space, ExecutionSpace... Instance>
  void sync(const Instance&... instance) const {
    sync_side(side_of<Space>, instance...);
    // Shared memory is also the host's side's memory space, so the host may be the one to read next.
    if constexpr (one_allocation && std::is_same_v<Space, typename DeviceView::memory_space>)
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

  /// deep_copy, on the side where `from` is up to date.
  template <class From, class... Instance>
  void impl_copy_from(const From& from, const Instance&... instance) const {
    if (host_owns()) from.sync_host(), heddle::fence();
    const Side side = host_owns() || from.need_sync_device() ? Side::host : Side::device;
    if (is_part_) update(side);
    if (host_owns())
      assign_on_host(from.h_view);
    else if (side == Side::host)
      heddle::deep_copy(instance..., h_view, from.h_view);
    else
      heddle::deep_copy(instance..., d_view, from.d_view);
    clear_if_behind(side);
    mark(side);
    if (sizeof...(Instance) != 0 && modified_flags.is_allocated()) modified_flags->copy_in_flight = true;
  }

  HEDDLE_FUNCTION constexpr bool is_allocated() const { return d_view.is_allocated() && h_view.is_allocated(); }

  DeviceView d_view;
  t_host h_view;
  mutable ModifiedFlags modified_flags;

 protected:
  DualSides() = default;
  DualSides(const DeviceView& device, const t_host& host) : d_view(device), h_view(host), modified_flags(new_state()) {}
  template <class Other>
  HEDDLE_FUNCTION explicit DualSides(const DualSides<Other>& other)
      : d_view(other.d_view), h_view(other.h_view), modified_flags(other.modified_flags), is_part_(other.is_part_) {}
  /// `device` and `host` are the same slices of the sides of `whole`.
  template <class Other>
  DualSides(const DualSides<Other>& whole, const DeviceView& device, const t_host& host)
      : d_view(device),
        h_view(host),
        modified_flags(whole.modified_flags),
        is_part_(whole.is_part_ || device.size() != whole.d_view.size()) {
    if constexpr (!one_allocation) {
      if (modified_flags.is_allocated() && !whole.is_part_) {
        modified_flags->set_whole(detail::strided_array(whole.h_view), detail::strided_array(whole.d_view),
                                  copy_listed<RawElement<Element>, typename DeviceView::memory_space>);
      }
    }
  }

  bool is_part() const { return is_part_; }
  bool is_presumed() const { return modified_flags.is_allocated() && modified_flags->is_presumed(); }
  /// Whether the host's side holds objects that only the host may make, assign and destroy.
  bool host_owns() const { return modified_flags.is_allocated() && modified_flags->host_owns; }
  void note_host_owns() {
    if (tracked && !modified_flags.is_allocated()) modified_flags = new_state();
    if (tracked) modified_flags->host_owns = !std::is_trivially_copyable_v<Element>;
  }
  /// Syncs now if only subviews are marked, since such marks cannot be moved to a new allocation.
  void sync_marked_parts() const {
    if (modified_flags.is_allocated() && modified_flags->is_partly_marked()) update(Side::host), update(Side::device);
  }
  /// Starts a new record of changes, for a handle that has moved to a new allocation.
  void forget_shared_state() {
    modified_flags = new_state();
    is_part_ = false;
  }

 private:
  template <class>
  friend class DualSides;

  static ModifiedFlags new_state() { return tracked ? ModifiedFlags::make() : ModifiedFlags(); }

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
  Label label_of(Side side) const { return side == Side::device ? d_view.impl_label() : h_view.impl_label(); }
  const void* data_of(Side side) const { return side == Side::device ? d_view.data() : h_view.data(); }

  void mark_silently([[maybe_unused]] Side side) const {
    if constexpr (tracked) {
      if (!modified_flags.is_allocated()) {
        if (!is_allocated()) return;
        modified_flags = new_state();  // The two Views were assigned to a default-made DualView.
      }
      if (side == Side::host && is_presumed()) modified_flags->clear(Side::device);
      if (!one_allocation && is_behind(side)) detail::refuse_both_sides_modified(d_view.impl_label(), side);
      if (is_part_ && !one_allocation)
        modified_flags->mark_part(side, detail::strided_array(h_view), detail::strided_array(d_view));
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
        const auto copy = [&](const SyncState::Region& host, const SyncState::Region& device) {
          if (side == Side::host)
            heddle::deep_copy(instance..., detail::bytes_of(h_view, host), detail::bytes_of(d_view, device));
          else
            heddle::deep_copy(instance..., detail::bytes_of(d_view, device), detail::bytes_of(h_view, host));
        };
        modified_flags->copy_marked(side, detail::strided_array(h_view), detail::strided_array(d_view), is_part_, copy);
      }
      modified_flags->clear(opposite(side));
      if (sizeof...(Instance) != 0) modified_flags->copy_in_flight = true;
    }
  }

  /// As in Kokkos, where handles share one mark, a sync covers at least the DualView that it is called on.
  template <class... Instance>
  void sync_side(Side side, const Instance&... instance) const {
    if (!one_allocation && is_behind(side)) mark_silently(opposite(side));
    update(side, instance...);
  }

  /// Updates a side, but leaves this subview's own elements there as they are.
  template <class V>
  void update_around([[maybe_unused]] const V& own, Side side) const {
    if constexpr (one_allocation) {
      update(side);
    } else if (is_behind(side)) {
      const auto part = detail::bytes_of(own);
      LayoutLeft shape;
      for (std::size_t r = 0; r != max_rank; ++r) shape.dimension[r] = part.extent(r);
      const View<typename decltype(part)::data_type, LayoutLeft, typename V::device_type> kept(
          view_alloc(WithoutInitializing, "DualView::clear_sync_state"), shape);
      heddle::deep_copy(kept, part);
      update(side);
      heddle::deep_copy(part, kept);
    }
  }

  template <class From>
  void assign_on_host([[maybe_unused]] const From& from) const {
    if constexpr (!std::is_trivially_copyable_v<Element>) {
      // The plan is made for its checks of the extents.
      if (detail::plan_copy(detail::strided_array(h_view), detail::strided_array(from), false).size != 0)
        detail::copy_in_sequence(h_view, from);
    }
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
}  // namespace exposed
using exposed::DualSides;

}  // namespace heddle::detail
