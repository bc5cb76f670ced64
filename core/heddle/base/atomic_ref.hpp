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
template <class A, class B>
concept EitherIsAtomicRef = IsAtomicRef<A> || IsAtomicRef<B>;

/// The value behind an AtomicRef; anything else passes through.
template <class T>
HEDDLE_FORCEINLINE_FUNCTION decltype(auto) loaded(T&& operand) {
  if constexpr (IsAtomicRef<T>)
    return operand.load();
  else
    return static_cast<T&&>(operand);
}

namespace exposed {
/// Built-in operators find the conversion to T, but the operator templates and member operators of a class do not.
/// These load the operands and apply the operator again. They are hidden friends, so no other expression considers
/// them.
struct AtomicRefOperators {
#define HEDDLE_DETAIL_LOADED(op) return detail::loaded(static_cast<A&&>(a)) op detail::loaded(static_cast<B&&>(b))
  // clang-format off
  template <IsAtomicRef A>
  HEDDLE_FUNCTION friend auto operator+(const A& a) -> decltype(+a.load()) { return +a.load(); }
  template <IsAtomicRef A>
  HEDDLE_FUNCTION friend auto operator-(const A& a) -> decltype(-a.load()) { return -a.load(); }
  template <IsAtomicRef A>
  HEDDLE_FUNCTION friend auto operator~(const A& a) -> decltype(~a.load()) { return ~a.load(); }
  template <IsAtomicRef A>
  HEDDLE_FUNCTION friend auto operator!(const A& a) -> decltype(!a.load()) { return !a.load(); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator+(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(+); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator-(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(-); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator*(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(*); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator/(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(/); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator%(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(%); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator&(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(&); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator|(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(|); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator^(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(^); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator<<(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(<<); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator>>(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(>>); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator==(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(==); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator!=(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(!=); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator<(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(<); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator>(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(>); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator<=(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(<=); }
  template <class A, EitherIsAtomicRef<A> B>
  HEDDLE_FUNCTION friend decltype(auto) operator>=(A&& a, B&& b) { HEDDLE_DETAIL_LOADED(>=); }
  // clang-format on
#undef HEDDLE_DETAIL_LOADED
};

struct BuiltInOperators {};

/// Acts as a `T&` whose every read, write and compound assignment is one atomic operation. Assignments return the new
/// value and not a reference, since reading it back would be a second operation.
template <class T>
class AtomicRef : std::conditional_t<std::is_class_v<T>, AtomicRefOperators, BuiltInOperators> {
  using Value = std::remove_cv_t<T>;
  static constexpr bool writable = !std::is_const_v<T>;

 public:
  using value_type = T;

  HEDDLE_FORCEINLINE_FUNCTION explicit AtomicRef(T* address) : address_(address) {}
  AtomicRef(const AtomicRef&) = default;

  HEDDLE_FORCEINLINE_FUNCTION Value load() const { return heddle::atomic_load(address_); }
  HEDDLE_FORCEINLINE_FUNCTION operator Value() const { return load(); }

  HEDDLE_FORCEINLINE_FUNCTION Value operator=(Value value) const requires writable {
    heddle::atomic_store(address_, value);
    return value;
  }
  /// Assigns the value, as a reference does.
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
  HEDDLE_FORCEINLINE_FUNCTION Value operator=(const AtomicRef& other) const { return *this = other.load(); }

#define HEDDLE_DETAIL_NEW(op) return detail::apply_then_fetch<AtomicOp::op>(address_, x)
  HEDDLE_FORCEINLINE_FUNCTION Value operator+=(Addend<Value> x) const requires writable { HEDDLE_DETAIL_NEW(add); }
  HEDDLE_FORCEINLINE_FUNCTION Value operator-=(Addend<Value> x) const requires writable { HEDDLE_DETAIL_NEW(sub); }
  HEDDLE_FORCEINLINE_FUNCTION Value operator*=(Value x) const requires writable { HEDDLE_DETAIL_NEW(mul); }
  HEDDLE_FORCEINLINE_FUNCTION Value operator/=(Value x) const requires writable { HEDDLE_DETAIL_NEW(div); }
  HEDDLE_FORCEINLINE_FUNCTION Value operator%=(Value x) const requires writable { HEDDLE_DETAIL_NEW(mod); }
  HEDDLE_FORCEINLINE_FUNCTION Value operator&=(Value x) const requires writable { HEDDLE_DETAIL_NEW(bit_and); }
  HEDDLE_FORCEINLINE_FUNCTION Value operator|=(Value x) const requires writable { HEDDLE_DETAIL_NEW(bit_or); }
  HEDDLE_FORCEINLINE_FUNCTION Value operator^=(Value x) const requires writable { HEDDLE_DETAIL_NEW(bit_xor); }
  HEDDLE_FORCEINLINE_FUNCTION Value operator<<=(unsigned x) const requires writable { HEDDLE_DETAIL_NEW(lshift); }
  HEDDLE_FORCEINLINE_FUNCTION Value operator>>=(unsigned x) const requires writable { HEDDLE_DETAIL_NEW(rshift); }
#undef HEDDLE_DETAIL_NEW

  HEDDLE_FORCEINLINE_FUNCTION Value operator++() const { return heddle::atomic_inc_fetch(address_); }
  HEDDLE_FORCEINLINE_FUNCTION Value operator--() const { return heddle::atomic_dec_fetch(address_); }
  HEDDLE_FORCEINLINE_FUNCTION Value operator++(int) const { return heddle::atomic_fetch_inc(address_); }
  HEDDLE_FORCEINLINE_FUNCTION Value operator--(int) const { return heddle::atomic_fetch_dec(address_); }

 private:
  T* address_;
};
}  // namespace exposed

}  // namespace heddle::detail
