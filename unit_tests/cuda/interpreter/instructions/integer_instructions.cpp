// Integer arithmetic, which wraps around: the interpreter is compiled with -fwrapv.
#include <algorithm>
#include <limits>

#include "instructions/families.hpp"

namespace heddle::interpreter {
namespace {

__extension__ using s128 = __int128;
__extension__ using u128 = unsigned __int128;

template <class T>
using Unsigned = std::make_unsigned_t<T>;

template <class T>
u128 whole_product(T a, T b) {
  return static_cast<u128>(s128{a}) * static_cast<u128>(s128{b});
}

enum Part : unsigned { low_part, high_part, both_parts };

template <Part Which, class T>
Word product(T a, T b) {
  return static_cast<Word>(whole_product(a, b) >> (Which == high_part ? bits_of<T> : 0));
}

/// Gives make(part) for the part of a product that the statement names.
template <class Make>
Handler for_part(Statement& statement, const Make& make) {
  if (statement.take("lo")) return make(std::integral_constant<Part, low_part>());
  if (statement.take("hi")) return make(std::integral_constant<Part, high_part>());
  return statement.take("wide") ? make(std::integral_constant<Part, both_parts>()) : nullptr;
}

// Arithmetic on numbers of several words. The option says whether the carry is read, and whether it is written.
constexpr unsigned reads_carry = 1, writes_carry = 2;

bool uses_carry(Statement& statement) {
  statement.instruction.option =
      (statement.opcode.ends_with('c') ? reads_carry : 0) | (statement.take("cc") ? writes_carry : 0);
  return statement.instruction.option != 0;
}

/// A difference is a + ~b + 1, so its carry is set where it does not borrow. nvcc's long division relies on that.
template <class T, int Sign>
void add_with_carry(Thread& thread, const Instruction& instruction, Word a, Word b) {
  const bool carry = (instruction.option & reads_carry) != 0 ? thread.carry : Sign < 0;
  const u128 sum = u128{static_cast<Unsigned<T>>(a)} + static_cast<Unsigned<T>>(Sign < 0 ? ~b : b) + carry;
  if ((instruction.option & writes_carry) != 0) thread.carry = sum >> bits_of<T> != 0;
  thread.set(instruction[0], static_cast<T>(sum));
}

template <int Sign>
Handler decode_sum(Statement& statement) {
  if (!uses_carry(statement))
    return computes(statement, Integers(), [](auto a, auto b) { return Sign > 0 ? a + b : a - b; });
  return statement.for_type(WideIntegers(), []<class T>(T) -> Handler {
    return [](Thread& thread, const Instruction& in) {
      add_with_carry<T, Sign>(thread, in, thread.get(in[1]), thread.get(in[2]));
    };
  });
}

Handler decode_product(Statement& statement) {
  return for_part(statement, [&]<class Which>(Which) {
    return statement.for_type(
        Integers(), []<class T>(T) { return computes([](T a, T b) { return product<Which::value>(a, b); }); });
  });
}

Handler decode_product_and_sum(Statement& statement) {
  const bool carries = uses_carry(statement);
  return for_part(statement, [&]<class Which>(Which) {
    return statement.for_type(Integers(), [&]<class T>(T) -> Handler {
      if (!carries) return computes([](T a, T b, Word c) { return product<Which::value>(a, b) + c; });
      return [](Thread& thread, const Instruction& in) {
        const Word part = product<Which::value>(thread.get<T>(in[1]), thread.get<T>(in[2]));
        add_with_carry<T, 1>(thread, in, part, thread.get(in[3]));
      };
    });
  });
}

// PTX leaves the result of a division by zero open, but it does not trap.
constexpr auto quotient = []<class T>(T a, T b) -> T {
  if (std::is_signed_v<T> && b == static_cast<T>(-1)) return -a;
  return b == 0 ? static_cast<T>(-1) : a / b;
};
constexpr auto remainder_of = []<class T>(T a, T b) -> T {
  if (std::is_signed_v<T> && b == static_cast<T>(-1)) return 0;
  return b == 0 ? static_cast<T>(-1) : a % b;
};

Handler decode_integer_conversion(Statement& statement) {
  using All = Types<s8, s16, s32, s64, u8, u16, u32, u64>;
  const bool saturates = statement.take("sat");
  const Type to = statement.take_type(), from = statement.take_type();
  return Statement::for_type(to, All(), [&]<class To>(To) {
    return Statement::for_type(from, All(), [&]<class From>(From) {
      using Limits = std::numeric_limits<To>;
      if (!saturates) return computes([](From a) { return static_cast<To>(a); });
      return computes([](From a) { return static_cast<To>(std::clamp<s128>(a, Limits::min(), Limits::max())); });
    });
  });
}

}  // namespace

Decoders integer_instructions() {
  using Signed = Types<s16, s32, s64>;
  return {
      {"add", decode_sum<1>},
      {"addc", decode_sum<1>},
      {"sub", decode_sum<-1>},
      {"subc", decode_sum<-1>},
      {"mul", decode_product},
      {"mad", decode_product_and_sum},
      {"madc", decode_product_and_sum},
      {"div", [](Statement& s) { return computes(s, Integers(), quotient); }},
      {"rem", [](Statement& s) { return computes(s, Integers(), remainder_of); }},
      {"neg", [](Statement& s) { return computes(s, Signed(), [](auto a) { return -a; }); }},
      {"abs", [](Statement& s) { return computes(s, Signed(), [](auto a) { return a < 0 ? -a : a; }); }},
      {"min", [](Statement& s) { return computes(s, Integers(), [](auto a, auto b) { return std::min(a, b); }); }},
      {"max", [](Statement& s) { return computes(s, Integers(), [](auto a, auto b) { return std::max(a, b); }); }},
      {"cvt", decode_integer_conversion},
  };
}

}  // namespace heddle::interpreter
