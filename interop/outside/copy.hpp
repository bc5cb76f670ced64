// deep_copy, mirrors and resize for Views whose layout or accessor is from outside the library.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/copy/by_index.hpp>
#include <heddle/copy/resize.hpp>

namespace heddle::detail {

/// From is a View, or one value for every element.
template <class To, class From, bool Fills>
struct AssignByIndex {
  HEDDLE_FUNCTION void operator()(std::size_t k) const {
    constexpr bool left = std::is_base_of_v<LayoutLeft, typename To::array_layout>;
    if constexpr (Fills)
      detail::assign_through<From>(detail::nth_of_box<left>(to, box, k), from);
    else
      detail::assign_through<typename From::non_const_value_type>(detail::nth_of_box<left>(to, box, k),
                                                                  detail::nth_of_box<left>(from, box, k));
  }
  To to;
  From from;
  dextents<std::size_t, To::rank()> box;
};

template <class Space, class To, class From>
concept ReachesBoth = Reaches<Space, typename To::memory_space> && Reaches<Space, typename From::memory_space>;

/// Assigns the elements whose indices both Views have. Some execution space must be able to touch both.
template <class Space, class To, class From>
void assign_by_index(const Call& call, const Space& space, const To& to, const From& from) {
  using Near = typename To::memory_space::execution_space;
  using Runner = std::conditional_t<ReachesBoth<Near, To, From>, Near, typename From::memory_space::execution_space>;
  std::size_t lengths[To::rank() + 1] = {}, count = 1;
  for (std::size_t r = 0; r != To::rank(); ++r) {
    const auto a = static_cast<std::size_t>(to.extent(r)), b = static_cast<std::size_t>(from.extent(r));
    count *= lengths[r] = a < b ? a : b;
  }
  if (!to.is_allocated() || !from.is_allocated()) return;
  const auto run = [&]<class S>(const S& runner) {
    detail::launch_for(call.name, call.label, RangePolicy<S, IndexType<std::size_t>>(runner, 0, count),
                       AssignByIndex<To, From, false>{to, from, {Unchecked(), lengths}});
  };
  if constexpr (ReachesBoth<Space, To, From>)
    run(space);
  else
    detail::with_other_space<Runner>(space, run);
}

/// Whether two accessors are known to be equal.
template <class A, class B>
bool is_same_accessor([[maybe_unused]] const A& a, [[maybe_unused]] const B& b) {
  if constexpr (std::is_empty_v<A>)
    return true;
  else if constexpr (requires { a == b; })
    return a == b;
  else if constexpr (std::is_trivially_copyable_v<A> && sizeof(A) == sizeof(B))
    return __builtin_memcmp(&a, &b, sizeof(A)) == 0;
  else
    return false;
}

/// Whether all scalars of a View lie in the run that starts at data(). Those of a subview may not, if its accessor was
/// made from the mapping of the whole.
template <class V>
bool is_self_contained([[maybe_unused]] const V& view) {
  using Accessor = typename V::accessor_type;
  if constexpr (MadeFromMapping<Accessor, typename V::mapping_type>) {
    const std::size_t width = detail::scalars_per_element(view.accessor());
    return detail::is_same_accessor(view.accessor(), Accessor()) ||
           detail::is_same_accessor(view.accessor(), detail::make_accessor<Accessor>({}, view.mapping(), width));
  }
  return true;
}

/// The accessor of `view`, for a new allocation with this mapping.
template <class Accessor, class V, class Mapping>
Accessor accessor_like(const V& view, const Mapping& mapping, [[maybe_unused]] bool same_mapping) {
  if constexpr (std::is_constructible_v<Accessor, typename V::accessor_type>) {
    if (!MadeFromMapping<Accessor, Mapping> || (same_mapping && detail::is_self_contained(view)))
      return Accessor(view.accessor());
  }
  return detail::make_accessor<Accessor>(view.impl_label(), mapping, detail::scalars_per_element(view.accessor()));
}

template <class To, class Options, class From>
To allocate_outside_like(const Options& options, const From& view) {
  return To(options, view.mapping(), detail::accessor_like<typename To::accessor_type>(view, view.mapping(), true));
}

/// The run of scalars that starts at data().
template <class V>
StridedArray scalar_array(const V& view) {
  return {view.impl_label(), view.data(), sizeof(*view.data()), 1, {view.impl_scalars()}, {1}};
}

/// A View without its strides.
template <class V>
StridedArray extents_array(const V& view) {
  StridedArray array{view.impl_label(), view.data(), 0, V::rank(), {}, {}};
  for (std::size_t r = 0; r != V::rank(); ++r) array.extent[r] = static_cast<std::size_t>(view.extent(r));
  return array;
}

template <class Space, class To, class From>
void copy_scalars(const Call& call, const Space& space, const To& to, const From& from) {
  detail::copy_elements<typename To::memory_space, typename From::memory_space>(
      call, space, to.data(), from.data(),
      detail::plan_copy(detail::scalar_array(to), detail::scalar_array(from), true));
}

/// Whether copying one View's run of scalars over the other's copies exactly its elements.
template <class To, class From>
bool have_same_scalars([[maybe_unused]] const To& to, [[maybe_unused]] const From& from) {
  using Moved =
      Respelled<typename From::traits, typename To::data_type, typename To::device_type, typename To::memory_traits>;
  if constexpr (std::is_same_v<typename To::mapping_type, typename From::mapping_type> &&
                std::is_same_v<typename To::const_value_type, typename From::const_value_type> &&
                std::is_same_v<typename To::accessor_type, typename Moved::accessor_type>) {
    return to.mapping() == from.mapping() && to.span_is_contiguous() && detail::is_self_contained(to) &&
           detail::is_same_accessor(to.accessor(), from.accessor());
  }
  return false;
}

/// Copies element by element, unless both Views store their scalars alike. The source is first copied to a temporary if
/// the two may overlap. If no space can touch both, it is moved to the other memory as one run.
template <class Space, class To, class From>
void copy_by_index(const Call& call, const Space& space, const To& to, const From& from) {
  using Traits = typename From::traits;
  using Near = Respelled<Traits, typename Traits::non_const_data_type, typename From::memory_space>;
  using Far = Respelled<Traits, typename Traits::non_const_data_type, typename To::memory_space>;
  if (to.size() == 0 || !to.is_allocated() || !from.is_allocated()) return;
  const bool apart = detail::is_self_contained(to) && detail::is_self_contained(from) &&
                     detail::are_apart(detail::scalar_array(to), detail::scalar_array(from));
  if constexpr (std::is_same_v<typename To::pointer_type, typename Near::pointer_type>) {
    if ((apart || to.data() == from.data()) && detail::have_same_scalars(to, from))
      return detail::copy_scalars(call, space, to, from);
  }
  const auto aside = [&] {
    Near near = detail::allocate_like<Near>(heddle::view_alloc("deep_copy"), from);
    detail::assign_by_index(call, space, near, from);
    return near;
  };
  if constexpr (ReachesBoth<typename To::memory_space::execution_space, To, From> ||
                ReachesBoth<typename From::memory_space::execution_space, To, From>) {
    if (apart)
      detail::assign_by_index(call, space, to, from);
    else
      detail::assign_by_index(call, space, to, aside());
  } else {
    const auto cross = [&](const auto& source) {
      const Far far = detail::allocate_like<Far>(heddle::view_alloc("deep_copy", WithoutInitializing), source);
      detail::copy_scalars(call, space, far, source);
      detail::assign_by_index(call, space, to, far);
    };
    if (from.span_is_contiguous() && detail::is_self_contained(from))
      cross(from);
    else
      cross(aside());
  }
}

template <class Space, class To, class From>
void copy_outside(const Space& space, const To& to, const From& from, bool fenced) {
  detail::check_copy(detail::extents_array(to), detail::extents_array(from));
  const CopyEvent event(To::memory_space::name(), detail::scalar_array(to), From::memory_space::name(),
                        detail::scalar_array(from), fenced);
  detail::copy_by_index({"deep_copy to", to.impl_label()}, space, to, from);
  if (fenced) space.fence(CopyEvent::after);
}

template <class Space, class To>
void fill_outside(const Space& space, const To& to, const typename To::value_type& value, bool fenced) {
  const CopyEvent event(To::memory_space::name(), detail::scalar_array(to), __builtin_addressof(value), fenced);
  const AssignByIndex<To, typename To::value_type, true> fill{to, value,
                                                              dextents<std::size_t, To::rank()>(to.extents())};
  detail::where_reached<typename To::memory_space>(space, [&]<class S>(const S& runner) {
    const RangePolicy<S, IndexType<std::size_t>> all(runner, 0, to.is_allocated() ? to.size() : 0);
    detail::launch_for("deep_copy to", to.impl_label(), all, fill);
  });
  if (fenced) space.fence(CopyEvent::after);
}

/// The accessor that the arguments of resize or realloc ask for, or else one like the View's own.
template <class V, class... Shape>
typename V::accessor_type wanted_accessor([[maybe_unused]] const V& view,
                                          [[maybe_unused]] const typename V::mapping_type& mapping,
                                          [[maybe_unused]] std::size_t argument,
                                          [[maybe_unused]] const Shape&... shape) {
  if constexpr (!V::traits::impl_is_customized) {
    return {};
  } else if ((AccessorLike<Shape> || ...) || argument != unset ||
             detail::accessor_argument(V::rank(), shape...) != unset) {
    return detail::accessor_from<typename V::traits>(view.impl_label(), mapping, argument, shape...);
  } else {
    return detail::has_shape(view, mapping) ? view.accessor()
                                            : detail::accessor_like<typename V::accessor_type>(view, mapping, false);
  }
}

/// resize if it Keeps the elements, and else realloc. The new allocation is made before the old one is freed.
template <bool Keeps, class Options, class V, class... Shape>
void resize_outside(const Options& options, V& view, const Shape&... shape) {
  constexpr bool fenced = std::is_void_v<typename Options::given_execution_space>;
  const auto space = options.template space_or<typename V::execution_space>();
  const auto mapping = detail::wanted_mapping(view, shape...);
  const auto accessor = detail::wanted_accessor(view, mapping, options.accessor_argument, shape...);
  const bool same_width = detail::scalars_per_element(accessor) == detail::scalars_per_element(view.accessor());
  if (same_width && detail::has_shape(view, mapping)) {
    if constexpr (!Keeps && (Options::flags & no_initialization) == 0)
      detail::fill_outside(space, view, typename V::value_type(), fenced);
    return;
  }
  if (Keeps && !same_width && view.is_allocated() && view.size() != 0)
    fail({"resize of ", view.impl_label(), " cannot change the scalars in each element; use realloc"});
  V resized(options, mapping, accessor);
  if constexpr (Keeps) {
    const char* const memory = V::memory_space::name();
    const CopyEvent event(memory, detail::scalar_array(resized), memory, detail::scalar_array(view), fenced);
    detail::assign_by_index({"resize", view.impl_label()}, space, resized, view);
    if (fenced) space.fence(CopyEvent::after);
  }
  view = std::move(resized);
}

}  // namespace heddle::detail
