// The reducer whose result is the correctly rounded sum.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/error.hpp>
#include <heddle/base/plain_view.hpp>
#include <heddle/reduce/exact_value.hpp>
#include <heddle/reduce/reduction.hpp>

namespace heddle {
namespace detail {

template <class T>
inline constexpr Algebra algebra_of<ExactValue<T>> = Algebra::exact;

/// Where an ExactSum is stored: a rounded number or an unrounded value. The other pointer is null.
template <class T>
struct ExactResult {
  HEDDLE_FUNCTION bool operator==(std::nullptr_t) const { return rounded == nullptr && whole == nullptr; }
  T* rounded;
  ExactValue<T>* whole;
};

template <class T>
struct BuiltInReduction<ExactResult<T>> : private BuiltInReduction<PlainSum<ExactValue<T>>> {
  using Base = BuiltInReduction<PlainSum<ExactValue<T>>>;
  using Base::algebra, Base::conclude, Base::count, Base::feed, Base::init, Base::is_array;
  using Base::join, Base::on_device, typename Base::Arguments, typename Base::value_type;

  HEDDLE_FUNCTION BuiltInReduction(ExactResult<T> to, bool device) : Base{nullptr, device}, result(to) {}

  /// For join_into.
  HEDDLE_FUNCTION static void join(ExactResult<T> into, const value_type* from) {
    if (into.whole != nullptr)
      *into.whole += *from;
    else
      *into.rounded = (*from + *into.rounded).value();
  }
  HEDDLE_FUNCTION void store(const value_type* value) const {
    if (result.whole != nullptr)
      *result.whole = *value;
    else
      *result.rounded = value->value();
  }
  HEDDLE_FUNCTION void finish(value_type* value) const { store(value); }

  ExactResult<T> result;
};

}  // namespace detail

/// A reducer that sums `float` or `double` terms exactly and rounds once, so the result does not depend on their order
/// or on the back end. The functor adds its terms to a `value_type&`, whose `value()` is the rounded sum.
template <class T, class Space = HostSpace>
class ExactSum {
 public:
  using reducer = ExactSum;
  using built_in_reducer = ExactSum;
  using operation = detail::ExactResult<T>;
  using value_type = detail::ExactValue<T>;
  using result_view_type = View<T, Space>;

  /// Stores the rounded sum in a variable.
  HEDDLE_FUNCTION ExactSum(T& result) : result_{&result, nullptr} {}
  /// Leaves the sum unrounded, to be a part of a larger one.
  HEDDLE_FUNCTION ExactSum(value_type& result) : result_{nullptr, &result} {}
  /// Stores the rounded sum in a View of rank 0.
  template <class... Properties>
  HEDDLE_FUNCTION ExactSum(const View<T, Properties...>& result)
      : owner_(result.impl_allocation()),
        result_{detail::plain_data(result), nullptr},
        is_variable_(false),
        on_device_(detail::device_can_write<View<T, Properties...>>) {}

  /// Sets `value` to zero.
  HEDDLE_FUNCTION void init(value_type& value) const { value = value_type(); }
  /// Adds `from` to `into`, exactly.
  HEDDLE_FUNCTION void join(value_type& into, const value_type& from) const { into += from; }

  /// The unrounded result. It is an error unless the reducer was made from a `value_type`.
  HEDDLE_FUNCTION value_type& reference() const {
    if (result_.whole == nullptr) detail::fail({"for team_reduce or reference(), make ExactSum from a value_type"});
    return *result_.whole;
  }
  /// A View of the rounded result, which has no data if the reducer was made from a `value_type`.
  HEDDLE_FUNCTION result_view_type view() const { return result_view_type(owner_, result_.rounded, {}); }
  /// Whether the result is a variable, and not a View.
  HEDDLE_FUNCTION bool references_scalar() const { return is_variable_; }
  HEDDLE_FUNCTION operation impl_result() const { return result_; }
  HEDDLE_FUNCTION bool impl_on_device() const { return on_device_; }

 private:
  detail::Allocation owner_;
  operation result_;
  bool is_variable_ = true, on_device_ = false;
};

template <class T>
ExactSum(detail::ExactValue<T>&) -> ExactSum<T>;
template <class T, class... P>
ExactSum(const View<T, P...>&) -> ExactSum<T, typename View<T, P...>::memory_space>;

}  // namespace heddle
