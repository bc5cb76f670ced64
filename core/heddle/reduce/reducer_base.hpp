// What the built-in reducers share.
#pragma once

#include <type_traits>

#include <heddle/base/forward.hpp>
#include <heddle/base/limits.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/plain_view.hpp>
#include <heddle/memory/allocation.hpp>
#include <heddle/space/concepts.hpp>

namespace heddle::detail {

/// What a back end may assume of a join, from least to most.
enum class Algebra {
  consecutive,  ///< Only neighbours may be grouped, even on a device: a product of every second factor may overflow.
  ordered,      ///< Associative up to rounding; on the host, operands must stay in order.
  commutative,  ///< Operands may also be interleaved, in a fixed pattern.
  exact,        ///< Any grouping gives the same bits.
};

/// For the arithmetic, minimum and maximum of T.
template <class T>
inline constexpr Algebra algebra_of = std::is_integral_v<T>                                   ? Algebra::exact
                                      : std::is_same_v<T, float> || std::is_same_v<T, double> ? Algebra::commutative
                                                                                              : Algebra::ordered;

template <class T>
inline constexpr Algebra product_algebra_of = std::is_integral_v<T> ? Algebra::exact : Algebra::consecutive;

/// What a minimum or maximum does with a NaN operand. A reducer's public `join`, which programs call on their data,
/// skips it. A back end joins partial results, where a NaN is one that the functor chose to keep, and so keeps it.
enum class Nans { skip, keep };

template <Nans Rule, class T>
HEDDLE_FORCEINLINE_FUNCTION bool is_kept_nan([[maybe_unused]] const T& value) {
  if constexpr (Rule == Nans::keep && RealNumber<T>)
    return value != value;  // NOLINT(misc-redundant-expression)
  else
    return false;
}

/// A built-in reducer, or a class that derives from one and brings no join of its own.
template <class Reducer>
concept HasBuiltInJoin = requires {
  typename Reducer::operation::value_type;
  requires std::is_same_v<decltype(&Reducer::join), decltype(&Reducer::built_in_reducer::join)>;
};

/// Joins two partial results.
template <class Reducer, class T>
HEDDLE_FORCEINLINE_FUNCTION void join_partials(const Reducer& reducer, T& into, T& from) {
  if constexpr (HasBuiltInJoin<Reducer>)
    Reducer::operation::template join<Nans::keep>(into, from);
  else
    reducer.join(into, from);
}

/// Whether a kernel on the device can write a result straight into this View.
template <class V>
inline constexpr bool device_can_write =
    !std::is_same_v<typename V::memory_space, HostSpace> && !std::is_same_v<typename V::memory_space, AnonymousSpace>;

namespace exposed {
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
        result_(detail::plain_data(result)),
        is_variable_(false),
        on_device_(device_can_write<View<value_type, Properties...>>) {}

  /// Sets `value` to the identity.
  HEDDLE_FUNCTION void init(value_type& value) const { Operation::start(value); }
  /// Combines `from` into `into`. A minimum or maximum skips a NaN in `from`.
  HEDDLE_FUNCTION void join(value_type& into, const value_type& from) const {
    Operation::template join<Nans::skip>(into, from);
  }

  /// The result, which must be in memory that the caller can access.
  HEDDLE_FUNCTION value_type& reference() const { return *result_; }
  /// The result, as a View of rank 0.
  HEDDLE_FUNCTION result_view_type view() const { return result_view_type(owner_, result_, {}); }
  /// Whether the result is a variable, and not a View.
  HEDDLE_FUNCTION bool references_scalar() const { return is_variable_; }
  HEDDLE_FUNCTION value_type* impl_result() const { return result_; }
  HEDDLE_FUNCTION bool impl_on_device() const { return on_device_; }

 private:
  Allocation owner_;
  value_type* result_;
  bool is_variable_ = true, on_device_ = false;
};
}  // namespace exposed
using exposed::ReducerBase;

}  // namespace heddle::detail
