// The members of a DynRankView that are those of its View of rank 7.
#pragma once

#include <cstddef>

#include <heddle/core.hpp>

namespace heddle::detail {

/// What deep_copy takes on the other side of a DynRankView.
template <class T>
concept DynRankOperand = requires(const T& operand) {
  operand.DownCast();
}
|| requires(const T& operand) { operand.impl_handle(); };

namespace exposed {
template <class Traits, class V>
class DynRankMembers : public Traits, public NumberedStrides<DynRankMembers<Traits, V>> {
 public:
  using extents_type = typename V::extents_type;
  using mapping_type = typename V::mapping_type;
  using data_handle_type = typename V::pointer_type;
  using mdspan_type = typename V::mdspan_type;

  HEDDLE_FORCEINLINE_FUNCTION constexpr auto extent(Number r) const { return view_.extent(r); }
  HEDDLE_FORCEINLINE_FUNCTION constexpr int extent_int(Number r) const { return view_.extent_int(r); }
  /// One stride, or all of them into an array.
  template <class Which>
  HEDDLE_FORCEINLINE_FUNCTION constexpr auto stride(Which which) const {
    return view_.stride(which);
  }
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t size() const { return view_.size(); }
  HEDDLE_FORCEINLINE_FUNCTION constexpr std::size_t span() const { return view_.span(); }
  HEDDLE_FUNCTION constexpr bool span_is_contiguous() const { return view_.span_is_contiguous(); }
  HEDDLE_FUNCTION constexpr const extents_type& extents() const { return view_.extents(); }
  HEDDLE_FUNCTION constexpr const mapping_type& mapping() const { return view_.mapping(); }
  HEDDLE_FUNCTION constexpr decltype(auto) accessor() const { return view_.accessor(); }
  HEDDLE_FUNCTION auto data_handle() const { return view_.data_handle(); }
  HEDDLE_FORCEINLINE_FUNCTION constexpr auto data() const { return view_.data(); }
  HEDDLE_FUNCTION constexpr bool is_allocated() const { return view_.is_allocated(); }
  HEDDLE_FUNCTION void assign_data(typename V::pointer_type data) { view_.assign_data(data); }
  int use_count() const { return view_.use_count(); }
  StringFor<V> label() const { return view_.label(); }

  /// The View of rank 7.
  HEDDLE_FUNCTION V& DownCast() { return view_; }
  HEDDLE_FUNCTION const V& DownCast() const { return view_; }
  HEDDLE_FUNCTION const V& ConstDownCast() const { return view_; }

  HEDDLE_FORCEINLINE_FUNCTION const V& impl_view() const { return view_; }
  Label impl_label() const { return view_.impl_label(); }
  template <class... Instance>
  void impl_fill(typename V::const_value_type& value, const Instance&... instance) const {
    heddle::deep_copy(instance..., view_, value);
  }

 protected:
  V view_;
};
}  // namespace exposed
using exposed::DynRankMembers;

}  // namespace heddle::detail
