// What the files of this folder use to give an instruction its meaning.
//
// A Decoder takes from a Statement the modifiers that it understands, and chooses a Handler. If it gives null, or
// leaves a modifier, the instruction is unknown: none is ever run with a meaning that was guessed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "machine/thread.hpp"

namespace heddle::interpreter {

using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;
using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

template <class T>
inline constexpr unsigned bits_of = 8 * sizeof(T);

template <class... T>
struct Types {};
using Integers = Types<s16, s32, s64, u16, u32, u64>;
using WideIntegers = Types<s32, s64, u32, u64>;
using Reals = Types<float, double>;
using Numbers = Types<s8, s16, s32, s64, u8, u16, u32, u64, float, double>;

/// A type of PTX. Untyped bits count as unsigned.
struct Type {
  enum class Kind { none, predicate, signed_integer, unsigned_integer, real };
  /// From a modifier such as `s32`.
  static Type named(std::string_view name);
  template <class T>
  static constexpr Type of() {
    if constexpr (std::is_same_v<T, bool>) return {Kind::predicate, 1};
    if constexpr (std::is_floating_point_v<T>) return {Kind::real, bits_of<T>};
    return {std::is_signed_v<T> ? Kind::signed_integer : Kind::unsigned_integer, bits_of<T>};
  }
  bool operator==(const Type&) const = default;

  Kind kind = Kind::none;
  unsigned bits = 0;
};

struct Statement {
  /// Removes the modifier, and says whether it was there.
  bool take(std::string_view modifier);
  /// Removes the first of these that is there, and gives its position among them.
  std::optional<unsigned> take_one_of(std::initializer_list<std::string_view> choices);
  /// For modifiers that change nothing here, such as hints to the cache.
  void ignore(std::initializer_list<std::string_view> harmless);
  Type take_type();
  bool has_real_type() const;

  /// Takes a type, and gives make(T()) if it is one of these.
  template <class... T, class Make>
  Handler for_type(Types<T...> types, const Make& make) {
    return for_type(take_type(), types, make);
  }
  template <class... T, class Make>
  static Handler for_type(Type type, Types<T...> /*types*/, const Make& make) {
    Handler handler = nullptr;
    ((handler = type == Type::of<T>() ? make(T()) : handler), ...);
    return handler;
  }

  std::string_view opcode;
  std::vector<std::string_view> modifiers = {};
  Instruction instruction = {};
  std::size_t vector_start = 0, vector_size = 0;  ///< The operands in braces, or a call's results.
  std::string_view unknown_operand = {};          ///< In the instruction's text.
};

using Decoder = Handler (*)(Statement& statement);
using Decoders = std::unordered_map<std::string_view, Decoder>;

template <class Operation, class Result, class... Source, std::size_t... K>
Handler handler_of(Result (Operation::* /*call*/)(Source...) const, std::index_sequence<K...> /*sources*/) {
  return [](Thread& thread, const Instruction& instruction) {
    thread.set(instruction[0], Operation()(thread.get<Source>(instruction[1 + K])...));
  };
}
template <class Operation, class Result, class... Source>
Handler handler_of(Result (Operation::*call)(Source...) const) {
  return handler_of(call, std::index_sequence_for<Source...>());
}

/// The handler that sets the first operand to a function of the others, which have the types of its parameters.
template <class Operation>
Handler computes(Operation /*operation*/) {
  return handler_of(&Operation::operator());
}

/// The same for a generic function whose one or two operands have the instruction's type.
template <class... T, class Operation>
Handler computes(Statement& statement, Types<T...> types, Operation /*operation*/) {
  return statement.for_type(types, []<class U>(U /*type*/) {
    if constexpr (std::is_invocable_v<Operation, U>)
      return computes([](U a) { return static_cast<U>(Operation()(a)); });
    else
      return computes([](U a, U b) { return static_cast<U>(Operation()(a, b)); });
  });
}

}  // namespace heddle::interpreter
