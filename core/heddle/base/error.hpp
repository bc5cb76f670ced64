// Run-time errors. Messages are put together in the compiled library, so that a check adds little to its caller.
#pragma once

#include <cstddef>
#include <initializer_list>

#include <heddle/base/label.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/number.hpp>

namespace heddle {

/// Prints the message to standard error and ends the program.
[[noreturn]] void abort(const char* message);

/// printf for kernels.
template <class... Args>
HEDDLE_FORCEINLINE_FUNCTION void printf(const char* format, Args... args) {
  if constexpr (sizeof...(Args) == 0) {
    __builtin_printf(format, 0);  // The unused argument marks the text as a format, so "%%" still prints one sign.
  } else {
    __builtin_printf(format, args...);
  }
}

namespace detail {

/// Extents, printed as "100 x 64".
struct Shape {
  const std::size_t* extents;
  std::size_t rank;
};

/// One part of a message: literal text, a user's label (printed in quotes), a number or a shape.
struct Piece {
  enum class Kind { text, label, number, shape };

  constexpr Piece(const char* words) : kind(Kind::text), text(words) {}
  constexpr Piece(Label label) : kind(Kind::label), text(label) {}
  constexpr Piece(Shape extents) : kind(Kind::shape), shape(extents) {}
  constexpr Piece(Number value) : kind(Kind::number), number(value) {}
  template <NumberLike T>
  constexpr Piece(const T& value) : Piece(Number(value)) {}

  Kind kind;
  union {
    Label text;
    Number number;
    Shape shape;
  };
};

using Message = std::initializer_list<Piece>;

/// Throws std::runtime_error("heddle: " + message). Inside a kernel it aborts instead, as a GPU would.
[[noreturn, gnu::cold]] void fail(Message message);
/// Throws wherever it is: for host engines, which carry an exception to the launch's caller.
[[noreturn, gnu::cold]] void fail_by_throwing(Message message);
/// Prints the message and aborts: for destructors.
[[noreturn, gnu::cold]] void fail_fatally(Message message) noexcept;
/// Prints the message, unless warnings are disabled.
[[gnu::cold]] void warn(Message message);
void disable_warnings(bool disabled);

/// A narrowing cast that is checked in builds with bounds checks, and free otherwise. `name()` gives the label.
template <class To, class From, class Name>
HEDDLE_FORCEINLINE_FUNCTION constexpr To narrow(From value, const char* what, const Name& name) {
  if constexpr (bounds_checked) {
    if (!Number(value).fits<To>())
      fail({what, name(), " is ", value, ", which does not fit in ", 8 * sizeof(To), " bits"});
  }
  return static_cast<To>(value);
}

}  // namespace detail
}  // namespace heddle
