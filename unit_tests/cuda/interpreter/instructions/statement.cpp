#include "instructions/statement.hpp"

#include <algorithm>
#include <charconv>

namespace heddle::interpreter {

Type Type::named(std::string_view name) {
  if (name == "pred") return of<bool>();
  unsigned bits = 0;
  if (name.size() < 2 ||
      std::from_chars(name.data() + 1, name.data() + name.size(), bits).ptr != name.data() + name.size())
    return {};
  if (name[0] == 'u' || name[0] == 'b') return {Kind::unsigned_integer, bits};
  if (name[0] == 's') return {Kind::signed_integer, bits};
  return name[0] == 'f' ? Type{Kind::real, bits} : Type{};
}

bool Statement::take(std::string_view modifier) { return std::erase(modifiers, modifier) != 0; }

std::optional<unsigned> Statement::take_one_of(std::initializer_list<std::string_view> choices) {
  unsigned position = 0;
  for (const std::string_view choice : choices) {
    if (take(choice)) return position;
    ++position;
  }
  return std::nullopt;
}

void Statement::ignore(std::initializer_list<std::string_view> harmless) {
  for (const std::string_view modifier : harmless) take(modifier);
}

Type Statement::take_type() {
  for (auto modifier = modifiers.begin(); modifier != modifiers.end(); ++modifier) {
    if (const Type type = Type::named(*modifier); type.kind != Type::Kind::none) {
      modifiers.erase(modifier);
      return type;
    }
  }
  return {};
}

bool Statement::has_real_type() const {
  return std::ranges::any_of(modifiers,
                             [](std::string_view name) { return Type::named(name).kind == Type::Kind::real; });
}

}  // namespace heddle::interpreter
