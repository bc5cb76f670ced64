// The operations of a ScatterView, and what a kernel may do to one of its elements.
#pragma once

#include <type_traits>

#include <heddle/base/atomic.hpp>
#include <heddle/reduce/identity.hpp>

namespace heddle {
namespace Experimental {

/// The operation of a `ScatterView` that adds. Its elements take `+=`, `-=`, `++`, `--` and `update`.
struct ScatterSum {};
/// The operation of a `ScatterView` that multiplies. Its elements take `*=`, `/=` and `update`.
struct ScatterProd {};
/// The operation of a `ScatterView` that keeps the least value given to `update`.
struct ScatterMin {};
/// The operation of a `ScatterView` that keeps the greatest value given to `update`.
struct ScatterMax {};

/// The `ScatterView` has elements of its own: on the host, a copy for each thread.
struct ScatterDuplicated {};
/// The `ScatterView` has one set of elements, which are those of the View that it is made from, if any.
struct ScatterNonDuplicated {};

/// The updates of a `ScatterView` are atomic.
struct ScatterAtomic {};
/// The updates of a `ScatterView` are not atomic, so no two threads may update the same copy of an element.
struct ScatterNonAtomic {};

}  // namespace Experimental

namespace detail {

template <class Op>
inline constexpr AtomicOp scatter_op = std::is_same_v<Op, Experimental::ScatterSum>    ? AtomicOp::add
                                       : std::is_same_v<Op, Experimental::ScatterProd> ? AtomicOp::mul
                                       : std::is_same_v<Op, Experimental::ScatterMin>  ? AtomicOp::min
                                                                                       : AtomicOp::max;

template <AtomicOp op, class T>
constexpr T scatter_identity() {
  if constexpr (op == AtomicOp::add)
    return reduction_identity<T>::sum();
  else if constexpr (op == AtomicOp::mul)
    return reduction_identity<T>::prod();
  else if constexpr (op == AtomicOp::min)
    return reduction_identity<T>::min();
  else
    return reduction_identity<T>::max();
}

namespace exposed {
/// One element. It offers only the updates that belong to its operation.
template <class T, AtomicOp op, bool Atomically>
class ScatterValue {
  static constexpr bool sums = op == AtomicOp::add, multiplies = op == AtomicOp::mul;

 public:
  HEDDLE_FORCEINLINE_FUNCTION explicit ScatterValue(T& value) : value_(value) {}

  HEDDLE_FORCEINLINE_FUNCTION void update(const T& operand) const { apply<op>(operand); }
  HEDDLE_FORCEINLINE_FUNCTION void operator+=(const T& operand) const requires sums { update(operand); }
  HEDDLE_FORCEINLINE_FUNCTION void operator-=(const T& operand) const requires sums { apply<AtomicOp::sub>(operand); }
  HEDDLE_FORCEINLINE_FUNCTION void operator++() const requires sums { update(T(1)); }
  HEDDLE_FORCEINLINE_FUNCTION void operator++(int) const requires sums { update(T(1)); }
  HEDDLE_FORCEINLINE_FUNCTION void operator--() const requires sums { apply<AtomicOp::sub>(T(1)); }
  HEDDLE_FORCEINLINE_FUNCTION void operator--(int) const requires sums { apply<AtomicOp::sub>(T(1)); }
  HEDDLE_FORCEINLINE_FUNCTION void operator*=(const T& operand) const requires multiplies { update(operand); }
  HEDDLE_FORCEINLINE_FUNCTION void operator/=(const T& operand) const requires multiplies {
    apply<AtomicOp::div>(operand);
  }

  /// This thread's copy of the element, with no protection.
  HEDDLE_FORCEINLINE_FUNCTION T& reference() const { return value_; }

 private:
  template <AtomicOp update_op>
  HEDDLE_FORCEINLINE_FUNCTION void apply(const T& operand) const {
    if constexpr (Atomically)
      detail::fetch_then_apply<update_op>(&value_, operand);
    else
      detail::apply_op<update_op>(value_, operand);
  }

  T& value_;
};

/// One thread's accessor to the elements. It is valid for one iteration.
template <class Copy, AtomicOp op, bool Atomically>
class ScatterAccess {
 public:
  using value_type = ScatterValue<typename Copy::value_type, op, Atomically>;

  HEDDLE_FORCEINLINE_FUNCTION explicit ScatterAccess(const Copy& copy) : copy_(copy) {}

  template <class... Index>
  HEDDLE_FORCEINLINE_FUNCTION value_type operator()(Index... index) const {
    return value_type(copy_(index...));
  }
  template <class Index>
  HEDDLE_FORCEINLINE_FUNCTION value_type operator[](Index index) const {
    return value_type(copy_[index]);
  }

 private:
  Copy copy_;
};
}  // namespace exposed
using exposed::ScatterValue, exposed::ScatterAccess;

}  // namespace detail
}  // namespace heddle
