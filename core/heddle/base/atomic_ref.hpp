// The element reference of a View with the Atomic trait.
#pragma once

#include <type_traits>

#include <heddle/base/atomic.hpp>
#include <heddle/base/macros.hpp>

namespace heddle::detail {

namespace exposed {
template <class T>
class AtomicRef;
}
using exposed::AtomicRef;

template <class T>
inline constexpr bool is_atomic_ref = false;
template <class T>
inline constexpr bool is_atomic_ref<AtomicRef<T>> = true;

template <class T>
concept IsAtomicRef = is_atomic_ref<std::remove_cvref_t<T>>;

/// The value behind an AtomicRef; anything else passes through.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION decltype(auto) loaded(T&& operand) {
  if constexpr (IsAtomicRef<T>)
    return operand.load();
  else
    return static_cast<T&&>(operand);
}

namespace exposed {
/// Built-in operators see through the conversion to T, but a class's templates and member operators do not. These
/// load the operands and try again; as friends, they cost no other expression anything.
struct AtomicRefOperators {
#define HEDDLE_DETAIL_UNARY(op)                                                \
  template <IsAtomicRef A>                                                     \
  HEDDLE_FUNCTION friend auto operator op(const A& a)->decltype(op a.load()) { \
    return op a.load();                                                        \
  }
#define HEDDLE_DETAIL_BINARY(op)                                                                               \
  template <class A, class B>                                                                                  \
  requires(IsAtomicRef<A> || IsAtomicRef<B>) HEDDLE_FUNCTION friend decltype(auto) operator op(A&& a, B&& b) { \
    return detail::loaded(static_cast<A&&>(a)) op detail::loaded(static_cast<B&&>(b));                         \
  }
  // clang-format off
  HEDDLE_DETAIL_UNARY(+) HEDDLE_DETAIL_UNARY(-) HEDDLE_DETAIL_UNARY(~) HEDDLE_DETAIL_UNARY(!)
  HEDDLE_DETAIL_BINARY(+) HEDDLE_DETAIL_BINARY(-) HEDDLE_DETAIL_BINARY(*) HEDDLE_DETAIL_BINARY(/)
  HEDDLE_DETAIL_BINARY(%) HEDDLE_DETAIL_BINARY(&) HEDDLE_DETAIL_BINARY(|) HEDDLE_DETAIL_BINARY(^)
  HEDDLE_DETAIL_BINARY(<<) HEDDLE_DETAIL_BINARY(>>) HEDDLE_DETAIL_BINARY(==) HEDDLE_DETAIL_BINARY(!=)
  HEDDLE_DETAIL_BINARY(<) HEDDLE_DETAIL_BINARY(>) HEDDLE_DETAIL_BINARY(<=) HEDDLE_DETAIL_BINARY(>=)
  // clang-format on
#undef HEDDLE_DETAIL_UNARY
#undef HEDDLE_DETAIL_BINARY
};

struct BuiltInOperators {};

/// Acts as a `T&` whose every read, write and compound assignment is one atomic operation. Assignments return the new
/// value and not a reference, since reading it back would be a second operation.
template <class T>
class AtomicRef : std::conditional_t<std::is_class_v<T>, AtomicRefOperators, BuiltInOperators> {
  using Value = std::remove_cv_t<T>;

 public:
  using value_type = T;

  HEDDLE_FORCEINLINE_FUNCTION explicit AtomicRef(T* address) : address_(address) {}
  AtomicRef(const AtomicRef&) = default;

  HEDDLE_FORCEINLINE_FUNCTION Value load() const { return heddle::atomic_load(address_); }
  HEDDLE_FORCEINLINE_FUNCTION operator Value() const { return load(); }

  HEDDLE_FORCEINLINE_FUNCTION Value operator=(Value value) const requires(!std::is_const_v<T>) {
    heddle::atomic_store(address_, value);
    return value;
  }
  /// Assigns the value, as a reference does.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
  HEDDLE_FORCEINLINE_FUNCTION Value operator=(const AtomicRef& other) const { return *this = other.load(); }

#define HEDDLE_DETAIL_COMPOUND(symbol, op)                                                      \
  HEDDLE_FORCEINLINE_FUNCTION Value operator symbol(AtomicOperand<AtomicOp::op, Value> operand) \
      const requires(!std::is_const_v<T>) {                                                     \
    return detail::apply_then_fetch<AtomicOp::op>(address_, operand);                           \
  }
  // clang-format off
  HEDDLE_DETAIL_COMPOUND(+=, add) HEDDLE_DETAIL_COMPOUND(-=, sub) HEDDLE_DETAIL_COMPOUND(*=, mul)
  HEDDLE_DETAIL_COMPOUND(/=, div) HEDDLE_DETAIL_COMPOUND(%=, mod) HEDDLE_DETAIL_COMPOUND(&=, bit_and)
  HEDDLE_DETAIL_COMPOUND(|=, bit_or) HEDDLE_DETAIL_COMPOUND(^=, bit_xor) HEDDLE_DETAIL_COMPOUND(<<=, lshift)
  HEDDLE_DETAIL_COMPOUND(>>=, rshift)
#undef HEDDLE_DETAIL_COMPOUND

  HEDDLE_FORCEINLINE_FUNCTION Value operator++() const { return heddle::atomic_inc_fetch(address_); }
  // clang-format on
  HEDDLE_FORCEINLINE_FUNCTION Value operator--() const { return heddle::atomic_dec_fetch(address_); }
  HEDDLE_FORCEINLINE_FUNCTION Value operator++(int) const { return heddle::atomic_fetch_inc(address_); }
  HEDDLE_FORCEINLINE_FUNCTION Value operator--(int) const { return heddle::atomic_fetch_dec(address_); }

 private:
  T* address_;
};
}  // namespace exposed

}  // namespace heddle::detail
