// What the built-in reducers share.
#pragma once

#include <type_traits>

#include <heddle/base/forward.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/space/allocation.hpp>
#include <heddle/space/concepts.hpp>

namespace heddle::detail {

/// What an engine may assume of a join, from least to most.
enum class Algebra {
  ordered,      ///< Associative up to rounding; operands must stay in order.
  commutative,  ///< Operands may also be interleaved, in a fixed pattern.
  exact,        ///< Any grouping gives the same bits.
};

/// For the arithmetic, minimum and maximum of T.
template <class T>
inline constexpr Algebra algebra_of = std::is_integral_v<T>                                   ? Algebra::exact
                                      : std::is_same_v<T, float> || std::is_same_v<T, double> ? Algebra::commutative
                                                                                              : Algebra::ordered;

/// Whether a kernel on the device can write a result straight into this View.
template <class V>
inline constexpr bool device_can_write =
    !std::is_same_v<typename V::memory_space, HostSpace> && !std::is_same_v<typename V::memory_space, AnonymousSpace>;

/// Refers to the result, which is a variable or the element of a View. Operation supplies `start` and `join`.
template <class Reducer, class Operation, class Space>
class ReducerBase {
 public:
  using reducer = Reducer;
  using built_in_reducer = Reducer;  ///< Differs from a class that derives from one, which may bring its own join.
  using operation = Operation;
  using value_type = typename Operation::value_type;
  using result_view_type = View<value_type, Space>;

  HEDDLE_FUNCTION ReducerBase(value_type& result) : result_(&result) {}
  template <class... Properties>
  HEDDLE_FUNCTION ReducerBase(const View<value_type, Properties...>& result)
      : owner_(result.impl_allocation()),
        result_(result.data()),
        is_variable_(false),
        on_device_(device_can_write<View<value_type, Properties...>>) {}

  HEDDLE_FUNCTION void init(value_type& value) const { Operation::template start<false>(value); }
  HEDDLE_FUNCTION void join(value_type& into, const value_type& from) const { Operation::join(into, from); }

  HEDDLE_FUNCTION value_type& reference() const { return *result_; }
  HEDDLE_FUNCTION result_view_type view() const { return result_view_type(owner_, result_, {}); }
  HEDDLE_FUNCTION bool references_scalar() const { return is_variable_; }
  HEDDLE_FUNCTION value_type* impl_result() const { return result_; }
  HEDDLE_FUNCTION bool impl_on_device() const { return on_device_; }

 private:
  Allocation owner_;
  value_type* result_;
  bool is_variable_ = true, on_device_ = false;
};

}  // namespace heddle::detail
