// Updates that many iterations scatter over one array: a copy for each thread on the host, atomics on a GPU.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstddef>
#include <type_traits>

#include <heddle/containers/instance_of.hpp>
#include <heddle/containers/scatter_view/copies.hpp>
#include <heddle/containers/scatter_view/value.hpp>
#include <heddle/copy/view_like.hpp>
#include <heddle/core.hpp>

namespace heddle {
namespace detail {

template <class Space>
struct ScatterDefaults {
  static constexpr bool on_host = runs_on_host<Space>;
#ifdef HEDDLE_ENABLE_SERIAL
  static constexpr bool one_thread = std::is_same_v<typename Space::execution_space, Serial>;
#else
  static constexpr bool one_thread = false;
#endif
  using Duplication =
      std::conditional_t<on_host && !one_thread, Experimental::ScatterDuplicated, Experimental::ScatterNonDuplicated>;
  template <class Chosen>
  using Contribution =
      std::conditional_t<one_thread || (on_host && std::is_same_v<Chosen, Experimental::ScatterDuplicated>),
                         Experimental::ScatterNonAtomic, Experimental::ScatterAtomic>;
};

template <class Given, class Default>
using Or = std::conditional_t<std::is_void_v<Given>, Default, Given>;

}  // namespace detail

namespace Experimental {

/// An array that many iterations update at once, by default through a copy for each host thread, or atomics on a GPU. A
/// kernel updates it through `access()`, and `contribute` combines the updates into a View. The constructors, `resize`
/// and `realloc` wait for their work unless they are given an instance.
template <class Data, class Layout = typename DefaultExecutionSpace::array_layout, class Space = DefaultExecutionSpace,
          class Op = ScatterSum, class Duplication = typename detail::ScatterDefaults<Space>::Duplication,
          class Contribution = typename detail::ScatterDefaults<Space>::template Contribution<Duplication>>
class ScatterView : public detail::Resizable<ScatterView<Data, Layout, Space, Op, Duplication, Contribution>> {
 public:
  using execution_space = typename Space::execution_space;
  using memory_space = typename Space::memory_space;
  using device_type = Device<execution_space, memory_space>;
  using original_view_type = View<Data, Layout, device_type>;
  using original_value_type = typename original_view_type::value_type;
  using original_reference_type = typename original_view_type::reference_type;
  using internal_view_type = original_view_type;
  using internal_data_type = Data;

 private:
  static_assert(std::is_same_v<Op, ScatterSum> || std::is_same_v<Op, ScatterProd> || std::is_same_v<Op, ScatterMin> ||
                    std::is_same_v<Op, ScatterMax>,
                "heddle: a ScatterView's operation is ScatterSum, ScatterProd, ScatterMin or ScatterMax");
  using T = original_value_type;
  using Traits = typename original_view_type::traits;
  static constexpr detail::AtomicOp op = detail::scatter_op<Op>;
  static constexpr bool duplicated = std::is_same_v<Duplication, ScatterDuplicated>;
  static constexpr bool on_host = detail::ScatterDefaults<Space>::on_host;

 public:
  ScatterView() = default;

  /// Duplicated, it takes the shape and label of `view`, and starts from the identity. Otherwise it updates `view`.
  template <class OtherData, class... Other>
  ScatterView(const View<OtherData, Other...>& view) : ScatterView(execution_space(), view) {
    if constexpr (duplicated) execution_space().fence();
  }
  template <class OtherData, class... Other>
  ScatterView(const execution_space& space, const View<OtherData, Other...>& view) {
    if constexpr (duplicated)
      allocate(space, view.impl_label(), original_view_type(view).layout());
    else
      first_ = view;
  }

  /// Starts from the identity. `shape` is extents or a layout.
  template <detail::LabelLike Name, class... Shape>
  requires detail::ShapeArguments<Traits, Shape...> ScatterView(const Name& name, Shape... shape)
      : ScatterView(heddle::view_alloc(name), shape...) {}
  template <detail::IsAllocOptions Options, class... Shape>
  requires detail::ShapeArguments<Traits, Shape...> ScatterView(const Options& options, Shape... shape) {
    const detail::Label name = options.label.label();
    allocate(options.template space_or<execution_space>(), name,
             detail::layout_of<Traits>(
                 detail::checked_mapping<Traits>(name, detail::shape_from<Traits>(name, shape...), false)));
    finish(options);
  }
  template <class First, class... Extents>
  requires(detail::Uncopyable<Extents> || ...) ScatterView(First&& first, const Extents&... extents)
      : ScatterView(first, detail::by_value(extents)...) {}

  template <class OtherData, class OtherSpace>
  HEDDLE_FUNCTION ScatterView(const ScatterView<OtherData, Layout, OtherSpace, Op, Duplication, Contribution>& other)
      : first_(other.first_), copies_(other.copies_) {}

  /// Returns the calling thread's accessor, as in `access()(i) += x`. On a GPU the threads share one copy, so a
  /// duplicated `ScatterView` is atomic there whatever is asked for.
  template <class Asked = Contribution>
  HEDDLE_FORCEINLINE_FUNCTION auto access() const {
    using Copy = View<Data, Layout, device_type, MemoryUnmanaged>;
    T* data = first_.data();
    if constexpr (duplicated && on_host) {
      HEDDLE_IF_ON_HOST((data = copies_.own(data);))
    }
    constexpr bool atomically = std::is_same_v<Asked, ScatterAtomic> || (duplicated && !on_host);
    return detail::ScatterAccess<Copy, op, atomically>(Copy(first_.impl_allocation(), data, first_.mapping()));
  }

  /// The first copy. Contributing into it leaves the whole result there, and needs no other View.
  original_view_type subview() const { return first_; }
  HEDDLE_FUNCTION constexpr bool is_allocated() const { return first_.is_allocated(); }

  /// Combines the updates with what `view` holds. They stay in the `ScatterView` until it is reset. Throws if `view` is
  /// smaller in some dimension.
  template <class OtherData, class... Other>
  void contribute_into(const execution_space& space, const View<OtherData, Other...>& view) const {
    using To = ViewTraits<OtherData, Other...>;
    constexpr bool fits = std::is_same_v<typename To::value_type, T> && To::rank == original_view_type::rank() &&
                          detail::Reaches<execution_space, To>;
    static_assert(fits,
                  "heddle: contribute needs a View with the ScatterView's element type and rank, in memory that its "
                  "execution space can use");
    if constexpr (fits) {
      const detail::StridedArray to = detail::strided_array(view);
      detail::check_contribution(to, detail::strided_array(first_));
      join_into(space, to, view.data() == first_.data() ? 1 : 0);
    }
  }
  template <class OtherData, class... Other>
  void contribute_into(const View<OtherData, Other...>& view) const {
    contribute_into(execution_space(), view);
  }

  /// Sets every element to the identity. If not duplicated, those are the elements of the View that it was made from.
  void reset(const execution_space& space = {}) const { reset_from(space, 0); }

  /// Like `reset`, but leaves the elements of `view` alone if that is the first copy.
  template <class OtherData, class... Other>
  void reset_except(const execution_space& space, const View<OtherData, Other...>& view) const {
    reset_from(space, view.data() == first_.data() ? 1 : 0);
  }
  template <class OtherData, class... Other>
  void reset_except(const View<OtherData, Other...>& view) const {
    reset_except(execution_space(), view);
  }

  /// Keeps the updates of the elements that both shapes have. The others start from the identity.
  template <class Options, class... Shape>
  void impl_resize(const Options& options, const Shape&... shape) {
    const auto wanted = detail::wanted_mapping(first_, shape...);
    if (detail::has_shape(first_, wanted)) return;
    const auto chosen = detail::options_for(options, first_);
    const auto space = chosen.template space_or<execution_space>();
    ScatterView resized(chosen, shape...);
    if constexpr (std::is_void_v<typename decltype(chosen)::given_execution_space>) heddle::fence();
    join_into(space, detail::strided_array(resized.first_), 0);
    finish(chosen);
    *this = resized;
  }

  /// Keeps no update.
  template <class Options, class... Shape>
  void impl_realloc(const Options& options, const Shape&... shape) {
    const auto wanted = detail::wanted_mapping(first_, shape...);
    const auto chosen = detail::options_for(options, first_);
    if (!detail::has_shape(first_, wanted)) {
      detail::Allocator<memory_space>::resource().require_room(first_.impl_label(),
                                                               wanted.required_span_size() * sizeof(T),
                                                               first_.use_count() == 1 ? first_.span() * sizeof(T) : 0);
      *this = ScatterView();
      *this = ScatterView(chosen, shape...);
    } else if constexpr ((decltype(chosen)::flags & detail::no_initialization) == 0) {
      reset(chosen.template space_or<execution_space>());
      finish(chosen);
    }
  }

  int impl_copies() const { return copies_.count; }

 private:
  template <class, class, class, class, class, class>
  friend class ScatterView;

  using Flat = View<T*, device_type>;

  /// Waits if the options name no instance, since the next kernel may then be on any.
  template <class Options>
  static void finish(const Options& /*options*/) {
    if constexpr (std::is_void_v<typename Options::given_execution_space>) execution_space().fence();
  }

  template <class Instance>
  void allocate(const Instance& space, detail::Label name, Layout layout) {
    // The copies need none of the gaps of a subview.
    if constexpr (Layout::is_extent_constructible) {
      layout.stride = detail::unset;
    } else {
      const int order[] = {0, 1, 2, 3, 4, 5, 6, 7};
      layout = LayoutStride::order_dimensions(Traits::rank, order, layout.dimension);
    }
    const auto mapping = detail::checked_mapping<Traits>(name, layout, false);
    int threads = 0;
    if constexpr (duplicated && on_host) threads = Instance::concurrency(space);
    copies_ = detail::plan_scatter_copies(mapping.required_span_size(), sizeof(T), threads);
    if constexpr (duplicated && on_host) {
      detail::Allocation owner;
      T* const data = detail::allocate_scatter_copies<op, T, memory_space>(owner, name, space, copies_);
      first_ = original_view_type(owner, data, mapping);
    } else {
      constexpr unsigned flags = std::is_trivially_copyable_v<T> ? unsigned{detail::no_initialization} : 0U;
      const Flat all(detail::AllocOptions<flags, Instance>{name, space}, copies_.stride);
      first_ = original_view_type(all.impl_allocation(), all.data(), mapping);
    }
    reset_from(space, 0);
  }

  /// Calls visit(data, copies, is_spare) for the copies from `first` on, and then for each spare one.
  template <class Visit>
  void for_copies(int first, const Visit& visit) const {
    if (first < copies_.count) visit(first_.data() + first * copies_.stride, copies_.count - first, false);
    if constexpr (duplicated && on_host) {
      if (copies_.guests != nullptr)
        copies_.guests->for_each_spare([&](void* spare) { visit(static_cast<T*>(spare), 1, true); });
    }
  }

  template <class Instance>
  void reset_from(const Instance& space, int first) const {
    for_copies(first, [&]([[maybe_unused]] T* data, [[maybe_unused]] int copies, [[maybe_unused]] bool is_spare) {
      if constexpr (duplicated && on_host && op == detail::AtomicOp::add && detail::starts_as_zeros<T>) {
        if (is_spare) return detail::clear_written_pages(space, data, copies_.stride * sizeof(T));
      }
      if constexpr (duplicated)
        heddle::deep_copy(space, Flat(data, copies * copies_.stride), detail::scatter_identity<op, T>());
      else
        heddle::deep_copy(space, first_, detail::scatter_identity<op, T>());
    });
  }

  /// Joins the copies from `first` on to the elements that `to` has too.
  template <class Instance>
  void join_into(const Instance& space, const detail::StridedArray& to, int first) const {
    if (!is_allocated()) return;
    for_copies(first, [&](const T* source, int copies, bool /*is_spare*/) {
      detail::StridedArray from = detail::strided_array(first_);
      from.data = source;
      const detail::CopyPlan plan = detail::plan_common_corner(to, from);
      std::size_t run = 1;
      if constexpr (on_host) run = detail::scatter_run(plan.size, copies, space.impl_thread_pool_size());
      const detail::JoinCopies<op, T, on_host> join{
          static_cast<T*>(const_cast<void*>(to.data)), source, plan, copies, copies_.stride, run};
      heddle::parallel_for("heddle::contribute", RangePolicy<Instance, IndexType<std::size_t>>(space, 0, join.runs()),
                           join);
    });
  }

  original_view_type first_;  ///< Its allocation holds the other copies too.
  detail::ScatterCopies copies_;
  detail::KeepsPlace keeps_place_;
};

/// A ScatterView for `view`. Each template argument that is left out, or void, takes its default.
template <class Op = ScatterSum, class Duplication = void, class Contribution = void, class Data, class... Properties>
auto create_scatter_view(const View<Data, Properties...>& view) {
  using Traits = ViewTraits<Data, Properties...>;
  using Defaults = detail::ScatterDefaults<typename Traits::device_type>;
  using Chosen = detail::Or<Duplication, typename Defaults::Duplication>;
  return ScatterView<Data, typename Traits::array_layout, typename Traits::device_type, detail::Or<Op, ScatterSum>,
                     Chosen, detail::Or<Contribution, typename Defaults::template Contribution<Chosen>>>(view);
}
template <class Op, class Data, class... Properties>
auto create_scatter_view(Op /*op*/, const View<Data, Properties...>& view) {
  return Experimental::create_scatter_view<Op>(view);
}
template <class Op, class Duplication, class Contribution, class Data, class... Properties>
auto create_scatter_view(Op /*op*/, Duplication /*duplication*/, Contribution /*contribution*/,
                         const View<Data, Properties...>& view) {
  return Experimental::create_scatter_view<Op, Duplication, Contribution>(view);
}

/// Combines the updates in `scatter` with what `view` holds: see `ScatterView::contribute_into`.
template <class Data, class... Properties, class... Arguments>
void contribute(const View<Data, Properties...>& view, const ScatterView<Arguments...>& scatter) {
  scatter.contribute_into(view);
}
template <class Data, class... Properties, class... Arguments>
void contribute(const typename ScatterView<Arguments...>::execution_space& space, const View<Data, Properties...>& view,
                const ScatterView<Arguments...>& scatter) {
  scatter.contribute_into(space, view);
}

/// Whether `T` is a `ScatterView`, const or not.
template <class T>
inline constexpr bool is_scatter_view_v = detail::is_instance_of<ScatterView, T>;
/// `is_scatter_view_v` as a type.
template <class T>
struct is_scatter_view : std::bool_constant<is_scatter_view_v<T>> {};

}  // namespace Experimental
}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
