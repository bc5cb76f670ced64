// The text of an error, kept in pieces until it is printed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include <heddle/base/label.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/number.hpp>

namespace heddle::detail {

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

/// Calls put(character) for each character of the message. It needs no library, so that a GPU can run it.
template <class Put>
HEDDLE_FUNCTION void spell(Message message, Put put) {
  const auto text = [&](Label words) {
    for (std::size_t i = 0; !words.ends_at(i); ++i) put(words.data()[i]);
  };
  const auto number = [&](Number value) {
    if (value.negative()) put('-');
    const std::uint64_t size = value.negative() ? 0 - value.as() : value.as();
    std::uint64_t place = 1;
    while (size / place >= 10) place *= 10;
    for (; place > 0; place /= 10) put(static_cast<char>('0' + size / place % 10));
  };
  for (const Piece& piece : message) {
    if (piece.kind == Piece::Kind::number) {
      number(piece.number);
    } else if (piece.kind == Piece::Kind::shape) {
      if (piece.shape.rank == 0) text("rank 0");
      for (std::size_t r = 0; r < piece.shape.rank; ++r) {
        if (r > 0) text(" x ");
        number(piece.shape.extents[r]);
      }
    } else {
      if (piece.kind == Piece::Kind::label) put('"');
      text(piece.text);
      if (piece.kind == Piece::Kind::label) put('"');
    }
  }
}

}  // namespace heddle::detail
