#include "ptx/reader.hpp"

#include <algorithm>
#include <charconv>

#include "instructions/statement.hpp"
#include "machine/fault.hpp"

namespace heddle::interpreter {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_in_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '.' || c == '$' ||
         c == '%';
}

/// What follows the first `end`; nothing if there is none.
std::string_view after(std::string_view text, std::string_view end) {
  const std::size_t found = text.find(end);
  return text.substr(found == std::string_view::npos ? text.size() : found + end.size());
}

}  // namespace

void Reader::skip_space() {
  while (!rest_.empty()) {
    if (static_cast<unsigned char>(rest_[0]) <= ' ')
      rest_.remove_prefix(1);
    else if (rest_.starts_with("//"))
      rest_ = after(rest_, "\n");
    else if (rest_.starts_with("/*"))
      rest_ = after(rest_, "*/");
    else
      return;
  }
}

void Reader::advance() {
  skip_space();
  std::size_t size = 0;
  if (rest_.starts_with('"')) {
    size = rest_.size() - after(rest_.substr(1), "\"").size();
  } else {
    while (size < rest_.size() && (is_in_word(rest_[size]) || rest_.substr(size, 2) == "::"))
      size += rest_[size] == ':' ? 2 : 1;
  }
  token_ = rest_.substr(0, std::max<std::size_t>(size, 1));
  rest_.remove_prefix(token_.size());
}

std::string_view Reader::take() {
  const std::string_view taken = token_;
  if (taken.empty()) fail(cudaErrorInvalidPtx, "the PTX ends too soon");
  advance();
  return taken;
}

bool Reader::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Reader::expect(std::string_view token) {
  if (!accept(token))
    fail(cudaErrorInvalidPtx, "the PTX has `", token_, "` in place of `", token, "`, before: ", rest_.substr(0, 80));
}

void Reader::skip_past(std::string_view token) {
  while (take() != token) {
  }
}

void Reader::skip_block() {
  expect("{");
  for (int depth = 1; depth > 0;) {
    const char first = take()[0];
    depth += first == '{' ? 1 : first == '}' ? -1 : 0;
  }
}

void Reader::skip_line() {
  rest_ = after(rest_, "\n");
  advance();
}

bool Reader::at_number() const { return token_ == "-" || (!token_.empty() && is_digit(token_[0])); }

Word Reader::take_number() {
  const bool negative = accept("-");
  const std::string_view whole = take();
  std::string_view digits = whole.substr(0, whole.size() - (whole.ends_with('U') ? 1 : 0));
  int base = digits.starts_with('0') ? 8 : 10;
  if (base == 8 && digits.size() > 2 && !is_digit(digits[1])) {
    base = digits[1] == 'b' || digits[1] == 'B' ? 2 : 16;
    digits.remove_prefix(2);
  }
  Word value = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), value, base);
  if (error != std::errc() || end != digits.data() + digits.size())
    fail(cudaErrorInvalidPtx, "the PTX has `", whole, "` in place of an integer or a number in hexadecimal");
  return negative ? -value : value;
}

Declaration Reader::take_declaration() {
  Declaration declared{{}, 1, 1, 0};
  bool of_target = false;  // What follows .ptr describes the memory that a parameter points to.
  while (token_.starts_with('.')) {
    const std::string_view word = take().substr(1);
    of_target = of_target || word.starts_with("ptr");
    if (word.ends_with("align")) {
      const Word alignment = take_number();
      if (!of_target) declared.alignment = alignment;
    } else if (word == "v2" || word == "v4") {
      declared.bytes *= word == "v2" ? 2 : 4;
    } else if (const Type type = Type::named(word); type.bits != 0) {
      declared.bytes *= declared.element_bytes = (type.bits + 7) / 8;
    }
  }
  if (declared.alignment == 0) declared.alignment = declared.bytes;
  declared.name = take();
  while (accept("[")) {
    declared.bytes *= token_ == "]" ? 0 : take_number();
    expect("]");
  }
  return declared;
}

}  // namespace heddle::interpreter
