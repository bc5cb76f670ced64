// What OffsetView and DynRankView have in common: each is a View with another way to index it.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/core.hpp>

namespace heddle {
namespace detail {

namespace exposed {
/// The derived class supplies `impl_around(view)`, which gives another View its own indexing, and `impl_operand(x)`,
/// the View through which deep_copy sees a View or wrapper x.
template <class V>
class ViewWrapper {
 public:
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t extent(Number r) const { return view_.extent(r); }
  HEDDLE_FORCEINLINE_FUNCTION constexpr int extent_int(Number r) const { return view_.extent_int(r); }
  /// One stride, or all of them into an array.
  template <class Which>
  HEDDLE_FORCEINLINE_FUNCTION constexpr auto stride(Which which) const {
    return view_.stride(which);
  }
  HEDDLE_DETAIL_NUMBERED_STRIDES

  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t size() const { return view_.size(); }
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t span() const { return view_.span(); }
  HEDDLE_FUNCTION constexpr bool span_is_contiguous() const { return view_.span_is_contiguous(); }
  HEDDLE_FUNCTION constexpr auto layout() const { return view_.layout(); }
  HEDDLE_FORCEINLINE_FUNCTION constexpr auto data() const { return view_.data(); }
  HEDDLE_FUNCTION constexpr bool is_allocated() const { return view_.is_allocated(); }
  HEDDLE_FUNCTION void assign_data(typename V::pointer_type data) { view_.assign_data(data); }
  int use_count() const { return view_.use_count(); }
  StringFor<V> label() const { return view_.label(); }

  HEDDLE_FORCEINLINE_FUNCTION const V& impl_view() const { return view_; }

 protected:
  ViewWrapper() = default;
  HEDDLE_FORCEINLINE_FUNCTION explicit ViewWrapper(const V& view) : view_(view) {}

  V view_;
};
}  // namespace exposed
using exposed::ViewWrapper;

template <class T>
concept WrapsView = requires(const T& wrapper) {
  wrapper.impl_around(wrapper.impl_view());
};

template <class To, class From>
concept WrapperCopy = (WrapsView<To> && (WrapsView<From> || is_view_v<From>)) || (is_view_v<To> && WrapsView<From>);

template <class To, class From, class... Instance>
void copy_wrapped(const To& to, const From& from, const Instance&... instance) {
  using Wrapper = std::conditional_t<WrapsView<To>, To, From>;
  heddle::deep_copy(instance..., Wrapper::impl_operand(to), Wrapper::impl_operand(from));
}

template <class T, class From, class... Instance>
void read_wrapped(T& value, const From& from, const Instance&... instance) {
  if (from.rank() != 0)
    fail({"deep_copy to a value needs a rank of 0, but ", from.impl_view().impl_label(), " has rank ", from.rank()});
  detail::copy_wrapped(View<T, typename From::array_layout, HostSpace>(&value), from, instance...);
}

}  // namespace detail

// Each does what it does for a View.

template <class To, class From>
requires detail::WrapperCopy<To, From>
void deep_copy(const To& to, const From& from) { detail::copy_wrapped(to, from); }
template <detail::ExecutionSpace Space, class To, class From>
requires detail::WrapperCopy<To, From>
void deep_copy(const Space& space, const To& to, const From& from) { detail::copy_wrapped(to, from, space); }

template <detail::WrapsView To>
void deep_copy(const To& to, typename To::const_value_type& value) {
  heddle::deep_copy(to.impl_view(), value);
}
template <detail::ExecutionSpace Space, detail::WrapsView To>
void deep_copy(const Space& space, const To& to, typename To::const_value_type& value) {
  heddle::deep_copy(space, to.impl_view(), value);
}

template <detail::WrapsView From>
void deep_copy(typename From::non_const_value_type& value, const From& from) {
  detail::read_wrapped(value, from);
}
template <detail::ExecutionSpace Space, detail::WrapsView From>
void deep_copy(const Space& space, typename From::non_const_value_type& value, const From& from) {
  detail::read_wrapped(value, from, space);
}

#define HEDDLE_DETAIL_MIRRORS(name)                                                         \
  template <detail::WrapsView Wrapper>                                                      \
  auto name(const Wrapper& wrapper) {                                                       \
    return wrapper.impl_around(heddle::name(wrapper.impl_view()));                          \
  }                                                                                         \
  template <detail::MirrorOptions Options, detail::WrapsView Wrapper>                       \
  auto name(const Options& options, const Wrapper& wrapper) {                               \
    return wrapper.impl_around(heddle::name(options, wrapper.impl_view()));                 \
  }                                                                                         \
  template <unsigned Flags, detail::Space Space, detail::WrapsView Wrapper>                 \
  auto name(detail::AllocFlag<Flags> flag, const Space&, const Wrapper& wrapper) {          \
    return heddle::name(heddle::view_alloc(flag, typename Space::memory_space()), wrapper); \
  }
HEDDLE_DETAIL_MIRRORS(create_mirror)
HEDDLE_DETAIL_MIRRORS(create_mirror_view)
HEDDLE_DETAIL_MIRRORS(create_mirror_view_and_copy)
#undef HEDDLE_DETAIL_MIRRORS

template <detail::MirrorOptions Options, detail::WrapsView Wrapper>
auto create_mirror_view_and_copy(const Options& options, const Wrapper& wrapper, detail::Label label) {
  return wrapper.impl_around(heddle::create_mirror_view_and_copy(options, wrapper.impl_view(), label));
}

}  // namespace heddle
