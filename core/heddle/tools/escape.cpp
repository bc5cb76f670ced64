#include <heddle/tools/escape.hpp>

#include <bit>

namespace heddle::detail::tools {
namespace {

constexpr char32_t invalid = 0xffffffff;

struct Character {
  char32_t code;
  std::string_view bytes;  ///< Only one, if it is invalid.

  bool is_control() const { return code < 0x20 || (code >= 0x7f && code < 0xa0); }
};

Character first_of(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  const Character stray{invalid, text.substr(0, 1)};
  if (length == 0) return {lead, stray.bytes};
  if (length == 1 || length > 4 || length > text.size()) return stray;
  char32_t code = lead & (0x7fU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    if (byte >> 6 != 2) return stray;
    code = code << 6 | (byte & 0x3fU);
  }
  constexpr char32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
  if (code < least[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) return stray;
  return {code, text.substr(0, length)};
}

template <class Visit>
void for_each_character(std::string_view text, const Visit& visit) {
  while (!text.empty()) {
    const Character character = first_of(text);
    visit(character);
    text.remove_prefix(character.bytes.size());
  }
}

void append_hex(std::string& out, const char* prefix, unsigned char byte) {
  constexpr std::string_view digits = "0123456789abcdef";
  out.append(prefix).append({digits[byte >> 4], digits[byte & 15]});
}

}  // namespace

void append_json(std::string& out, std::string_view text) {
  out += '"';
  for_each_character(text, [&](const Character& c) {
    if (c.code == invalid)
      out += "\\ufffd";
    else if (c.is_control())
      append_hex(out, "\\u00", static_cast<unsigned char>(c.code));
    else if (c.code == '"' || c.code == '\\')
      out.append("\\").append(c.bytes);
    else
      out += c.bytes;
  });
  out += '"';
}

std::string printable(std::string_view text) {
  std::string out;
  for_each_character(text, [&](const Character& c) {
    if (c.code == '\n') {
      out += "\\n";
    } else if (c.code == invalid || c.is_control()) {
      for (const char byte : c.bytes) append_hex(out, "\\x", static_cast<unsigned char>(byte));
    } else {
      out += c.bytes;
    }
  });
  return out;
}

}  // namespace heddle::detail::tools
