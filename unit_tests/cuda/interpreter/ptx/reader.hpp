// The tokens of PTX, and the declarations that modules and functions have in common.
#pragma once

#include <string_view>

#include "machine/memory.hpp"

namespace heddle::interpreter {

struct Declaration {
  std::string_view name;
  Word bytes, element_bytes, alignment;
};

/// A place in the text. A token is a word, which may hold dots, a string, or one other character.
class Reader {
 public:
  explicit Reader(std::string_view text) : rest_(text) { advance(); }

  /// Empty at the end.
  std::string_view peek() const { return token_; }
  /// These fail at the end.
  std::string_view take();
  void expect(std::string_view token);
  void skip_past(std::string_view token);
  /// From `{` to its `}`.
  void skip_block();

  /// Takes the token if it is next.
  bool accept(std::string_view token);
  /// The rest of the line that the next token is in, for directives with no semicolon.
  void skip_line();

  bool at_number() const;
  /// The bits of an integer, or of a floating-point number in hexadecimal.
  Word take_number();
  /// Such as `.global .align 8 .b8 name[16]`.
  Declaration take_declaration();

 private:
  void advance();
  void skip_space();

  std::string_view token_, rest_;
};

}  // namespace heddle::interpreter
