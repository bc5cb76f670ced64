// A complex number that kernels can use: the type, its arithmetic and its text form.
#pragma once

#include <concepts>
#include <cstddef>
#include <iosfwd>
#include <type_traits>
#include <utility>

#include <heddle/base/limits.hpp>
#include <heddle/base/macros.hpp>

namespace heddle {

template <class T>
class complex;

namespace detail {

/// std::complex and its look-alikes, recognised by shape because `<complex>` is too heavy to include.
template <class C>
concept StdComplex = requires(const C& z) {
  { z.real() } -> std::same_as<typename C::value_type>;
  { z.imag() } -> std::same_as<typename C::value_type>;
  requires !std::is_base_of_v<complex<typename C::value_type>, C>;
};

/// An operand that acts as a real number beside a complex<T>.
template <class R, class T>
concept RealFor = std::is_convertible_v<const R&, T>;

template <class T, class U>
using CommonComplex = complex<std::common_type_t<T, U>>;
/// The heddle::complex that matches a std::complex.
template <StdComplex C>
using Ours = complex<typename C::value_type>;

}  // namespace detail

/// A complex number like `std::complex`, which kernels can use. It is zero by default. `complex<float>` and
/// `complex<double>` are aligned to their size, unless `Heddle_ENABLE_COMPLEX_ALIGN` is off.
template <class T>
class alignas(HEDDLE_DETAIL_COMPLEX_ALIGN && (sizeof(T) == 4 || sizeof(T) == 8) ? 2 * sizeof(T) : alignof(T)) complex {
 public:
  using value_type = T;

  complex() = default;
  HEDDLE_FUNCTION constexpr complex(T re) noexcept : re_(re) {}
  HEDDLE_FUNCTION constexpr complex(T re, T im) noexcept : re_(re), im_(im) {}
  template <std::convertible_to<T> U>
  HEDDLE_FUNCTION constexpr complex(const complex<U>& z) noexcept
      : re_(static_cast<T>(z.real())), im_(static_cast<T>(z.imag())) {}
  /// Converts from a `std::complex`.
  template <detail::StdComplex C>
  HEDDLE_FUNCTION constexpr complex(const C& z) noexcept
      : re_(static_cast<T>(z.real())), im_(static_cast<T>(z.imag())) {}

  /// Converts to `std::complex<T>`, on the host. Other precisions are left out, because they would make the
  /// constructors of `std::complex` ambiguous.
  template <detail::StdComplex C>
  requires std::same_as<typename C::value_type, T>
  constexpr operator C() const noexcept { return C(re_, im_); }

  /// The real part. It can be assigned to, as can `imag()`.
  HEDDLE_FUNCTION constexpr T& real() noexcept { return re_; }
  HEDDLE_FUNCTION constexpr T& imag() noexcept { return im_; }
  HEDDLE_FUNCTION constexpr T real() const noexcept { return re_; }
  HEDDLE_FUNCTION constexpr T imag() const noexcept { return im_; }
  HEDDLE_FUNCTION constexpr void real(T re) noexcept { re_ = re; }
  HEDDLE_FUNCTION constexpr void imag(T im) noexcept { im_ = im; }

  HEDDLE_FUNCTION constexpr complex& operator=(T x) noexcept { return set(x, T()); }
  HEDDLE_FUNCTION constexpr complex& operator+=(T x) noexcept { return set(re_ + x, im_); }
  HEDDLE_FUNCTION constexpr complex& operator-=(T x) noexcept { return set(re_ - x, im_); }
  HEDDLE_FUNCTION constexpr complex& operator*=(T x) noexcept { return set(re_ * x, im_ * x); }
  HEDDLE_FUNCTION constexpr complex& operator/=(T x) noexcept { return set(re_ / x, im_ / x); }
  HEDDLE_FUNCTION constexpr complex& operator+=(complex z) noexcept { return set(re_ + z.re_, im_ + z.im_); }
  HEDDLE_FUNCTION constexpr complex& operator-=(complex z) noexcept { return set(re_ - z.re_, im_ - z.im_); }
  HEDDLE_FUNCTION constexpr complex& operator*=(complex z) noexcept {
    return set(re_ * z.re_ - im_ * z.im_, re_ * z.im_ + im_ * z.re_);
  }

  /// Divides by Smith's method, which avoids the overflow of squaring the divisor.
  HEDDLE_FUNCTION constexpr complex& operator/=(complex z) noexcept {
    if (z.im_ == T()) return *this /= z.re_;
    if constexpr (std::is_integral_v<T>) {
      return (*this *= complex(z.re_, -z.im_)) /= z.re_ * z.re_ + z.im_ * z.im_;
    } else {
      T scale = 1;
      if (near_overflow()) *this /= T(2), scale *= 2;
      if (z.near_overflow()) z /= T(2), scale /= 2;
      if (magnitude(z.re_) < magnitude(z.im_)) set(im_, -re_), z.set(z.im_, -z.re_);  // both times -i
      const T ratio = z.im_ / z.re_;
      const T divisor = z.re_ + z.im_ * ratio;
      return set((re_ + im_ * ratio) / divisor * scale, (im_ - re_ * ratio) / divisor * scale);
    }
  }

  // For the volatile overloads that older reduction types carry. The templates keep complex trivially copyable.
  template <std::convertible_to<T> U>
  HEDDLE_FUNCTION complex(const volatile complex<U>& z) noexcept
      : re_(static_cast<T>(z.real())), im_(static_cast<T>(z.imag())) {}
  template <class = void>
  HEDDLE_FUNCTION void operator=(complex z) volatile noexcept {
    re_ = z.re_;
    im_ = z.im_;
  }
  HEDDLE_FUNCTION volatile T& real() volatile noexcept { return re_; }
  HEDDLE_FUNCTION volatile T& imag() volatile noexcept { return im_; }
  HEDDLE_FUNCTION T real() const volatile noexcept { return re_; }
  HEDDLE_FUNCTION T imag() const volatile noexcept { return im_; }
  HEDDLE_FUNCTION void operator+=(complex z) volatile noexcept { *this = complex(re_, im_) += z; }
  HEDDLE_FUNCTION void operator-=(complex z) volatile noexcept { *this = complex(re_, im_) -= z; }
  HEDDLE_FUNCTION void operator*=(complex z) volatile noexcept { *this = complex(re_, im_) *= z; }
  HEDDLE_FUNCTION void operator/=(complex z) volatile noexcept { *this = complex(re_, im_) /= z; }

 private:
  template <std::size_t I, class U>
  friend HEDDLE_FUNCTION constexpr const U& get(const complex<U>&) noexcept;

  HEDDLE_FORCEINLINE_FUNCTION constexpr complex& set(T re, T im) noexcept {
    re_ = re;
    im_ = im;
    return *this;
  }
  HEDDLE_FUNCTION static constexpr T magnitude(T x) noexcept { return x < T() ? -x : x; }
  /// Whether the sum of the two parts could overflow.
  HEDDLE_FUNCTION constexpr bool near_overflow() const noexcept {
    constexpr T limit = detail::Limits<T>::max() / 2;
    return magnitude(re_) > limit || magnitude(im_) > limit;
  }

  T re_{};
  T im_{};
};

/// The real part for `I` = 0 and the imaginary part for 1, which also serves structured bindings.
template <std::size_t I, class T>
HEDDLE_FUNCTION constexpr const T& get(const complex<T>& z) noexcept {
  static_assert(I < 2, "heddle: a complex number has parts 0 and 1");
  return I == 0 ? z.re_ : z.im_;
}
template <std::size_t I, class T>
HEDDLE_FUNCTION constexpr T& get(complex<T>& z) noexcept {
  return const_cast<T&>(heddle::get<I>(static_cast<const complex<T>&>(z)));
}
template <std::size_t I, class T>
HEDDLE_FUNCTION constexpr T&& get(complex<T>&& z) noexcept {
  return static_cast<T&&>(heddle::get<I>(z));
}
template <std::size_t I, class T>
HEDDLE_FUNCTION constexpr const T&& get(const complex<T>&& z) noexcept {
  return static_cast<const T&&>(heddle::get<I>(z));
}

template <class T>
HEDDLE_FUNCTION constexpr complex<T> operator+(const complex<T>& z) noexcept {
  return z;
}
template <class T>
HEDDLE_FUNCTION constexpr complex<T> operator-(const complex<T>& z) noexcept {
  return {-z.real(), -z.imag()};
}

// A real operand stays real, which saves work and avoids multiplying an infinity by a zero imaginary part.
#define HEDDLE_DETAIL_WIDE(z) detail::CommonComplex<T, U>(z)
#define HEDDLE_DETAIL_REAL(x) static_cast<std::common_type_t<T, U>>(x)

/// The sum. In `+`, `-`, `*` and `/` one operand may also be a real number or a `std::complex`, and the result has the
/// common precision of the two.
template <class T, class U>
HEDDLE_FUNCTION constexpr detail::CommonComplex<T, U> operator+(const complex<T>& z, const complex<U>& w) noexcept {
  return HEDDLE_DETAIL_WIDE(z) += HEDDLE_DETAIL_WIDE(w);
}
template <class T, detail::RealFor<T> U>
HEDDLE_FUNCTION constexpr detail::CommonComplex<T, U> operator+(const complex<T>& z, const U& x) noexcept {
  return HEDDLE_DETAIL_WIDE(z) += HEDDLE_DETAIL_REAL(x);
}
template <class T, detail::RealFor<T> U>
HEDDLE_FUNCTION constexpr detail::CommonComplex<T, U> operator+(const U& x, const complex<T>& z) noexcept {
  return HEDDLE_DETAIL_WIDE(z) += HEDDLE_DETAIL_REAL(x);
}

template <class T, class U>
HEDDLE_FUNCTION constexpr detail::CommonComplex<T, U> operator-(const complex<T>& z, const complex<U>& w) noexcept {
  return HEDDLE_DETAIL_WIDE(z) -= HEDDLE_DETAIL_WIDE(w);
}
template <class T, detail::RealFor<T> U>
HEDDLE_FUNCTION constexpr detail::CommonComplex<T, U> operator-(const complex<T>& z, const U& x) noexcept {
  return HEDDLE_DETAIL_WIDE(z) -= HEDDLE_DETAIL_REAL(x);
}
template <class T, detail::RealFor<T> U>
HEDDLE_FUNCTION constexpr detail::CommonComplex<T, U> operator-(const U& x, const complex<T>& z) noexcept {
  return -HEDDLE_DETAIL_WIDE(z) += HEDDLE_DETAIL_REAL(x);
}

template <class T, class U>
HEDDLE_FUNCTION constexpr detail::CommonComplex<T, U> operator*(const complex<T>& z, const complex<U>& w) noexcept {
  return HEDDLE_DETAIL_WIDE(z) *= HEDDLE_DETAIL_WIDE(w);
}
template <class T, detail::RealFor<T> U>
HEDDLE_FUNCTION constexpr detail::CommonComplex<T, U> operator*(const complex<T>& z, const U& x) noexcept {
  return HEDDLE_DETAIL_WIDE(z) *= HEDDLE_DETAIL_REAL(x);
}
template <class T, detail::RealFor<T> U>
HEDDLE_FUNCTION constexpr detail::CommonComplex<T, U> operator*(const U& x, const complex<T>& z) noexcept {
  return HEDDLE_DETAIL_WIDE(z) *= HEDDLE_DETAIL_REAL(x);
}

template <class T, class U>
HEDDLE_FUNCTION constexpr detail::CommonComplex<T, U> operator/(const complex<T>& z, const complex<U>& w) noexcept {
  return HEDDLE_DETAIL_WIDE(z) /= HEDDLE_DETAIL_WIDE(w);
}
template <class T, detail::RealFor<T> U>
HEDDLE_FUNCTION constexpr detail::CommonComplex<T, U> operator/(const complex<T>& z, const U& x) noexcept {
  return HEDDLE_DETAIL_WIDE(z) /= HEDDLE_DETAIL_REAL(x);
}
template <class T, detail::RealFor<T> U>
HEDDLE_FUNCTION constexpr detail::CommonComplex<T, U> operator/(const U& x, const complex<T>& z) noexcept {
  return HEDDLE_DETAIL_WIDE(HEDDLE_DETAIL_REAL(x)) /= HEDDLE_DETAIL_WIDE(z);
}
#undef HEDDLE_DETAIL_WIDE
#undef HEDDLE_DETAIL_REAL

// clang-format off
template <class T, detail::StdComplex C>
HEDDLE_FUNCTION constexpr auto operator+(const complex<T>& z, const C& w) noexcept { return z + detail::Ours<C>(w); }
template <class T, detail::StdComplex C>
HEDDLE_FUNCTION constexpr auto operator+(const C& z, const complex<T>& w) noexcept { return detail::Ours<C>(z) + w; }
template <class T, detail::StdComplex C>
HEDDLE_FUNCTION constexpr auto operator-(const complex<T>& z, const C& w) noexcept { return z - detail::Ours<C>(w); }
template <class T, detail::StdComplex C>
HEDDLE_FUNCTION constexpr auto operator-(const C& z, const complex<T>& w) noexcept { return detail::Ours<C>(z) - w; }
template <class T, detail::StdComplex C>
HEDDLE_FUNCTION constexpr auto operator*(const complex<T>& z, const C& w) noexcept { return z * detail::Ours<C>(w); }
template <class T, detail::StdComplex C>
HEDDLE_FUNCTION constexpr auto operator*(const C& z, const complex<T>& w) noexcept { return detail::Ours<C>(z) * w; }
template <class T, detail::StdComplex C>
HEDDLE_FUNCTION constexpr auto operator/(const complex<T>& z, const C& w) noexcept { return z / detail::Ours<C>(w); }
template <class T, detail::StdComplex C>
HEDDLE_FUNCTION constexpr auto operator/(const C& z, const complex<T>& w) noexcept { return detail::Ours<C>(z) / w; }
// clang-format on

/// Whether both parts are equal. One operand may also be a real number or a `std::complex`.
template <class T, class U>
HEDDLE_FUNCTION constexpr bool operator==(const complex<T>& a, const complex<U>& b) noexcept {
  return a.real() == b.real() && a.imag() == b.imag();
}
template <class T, detail::StdComplex C>
HEDDLE_FUNCTION constexpr bool operator==(const complex<T>& a, const C& b) noexcept {
  return a.real() == b.real() && a.imag() == b.imag();
}
template <class T, detail::RealFor<T> R>
HEDDLE_FUNCTION constexpr bool operator==(const complex<T>& a, const R& b) noexcept {
  return a.real() == static_cast<std::common_type_t<T, R>>(b) && a.imag() == T();
}

/// Writes "(re,im)". The text is gathered first, so that a field width applies to all of it.
template <class Char, class Traits, class T>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, const complex<T>& z) {
  // A string stream would make the caller include <sstream>.
  struct Gather : std::basic_streambuf<Char, Traits> {
    std::basic_string<Char, Traits, std::allocator<Char>> text;
    typename Traits::int_type overflow(typename Traits::int_type c) override {
      text.push_back(Traits::to_char_type(c));
      return c;
    }
  } gather;
  std::basic_ostream<Char, Traits> parts(&gather);
  parts.flags(out.flags());
  parts.precision(out.precision());
  parts.imbue(out.getloc());
  parts << '(' << z.real() << ',' << z.imag() << ')';
  return out << gather.text;
}

/// Reads "re", "(re)" or "(re,im)". Anything else fails the stream and leaves `z` as it was.
template <class Char, class Traits, class T>
std::basic_istream<Char, Traits>& operator>>(std::basic_istream<Char, Traits>& in, complex<T>& z) {
  const auto take = [&in](char wanted) {
    Char c{};
    if (in >> c && !Traits::eq(c, in.widen(wanted))) in.putback(c);
    return in && Traits::eq(c, in.widen(wanted));
  };
  T re{}, im{};
  const bool bracketed = take('(');
  in >> re;
  if (bracketed && take(',')) in >> im;
  if (bracketed && !take(')')) in.setstate(in.failbit);
  if (in) z = complex<T>(re, im);
  return in;
}

}  // namespace heddle

template <class T>
struct std::tuple_size<heddle::complex<T>> : std::integral_constant<std::size_t, 2> {};
template <std::size_t I, class T>
struct std::tuple_element<I, heddle::complex<T>> : std::type_identity<T> {};
