// Moves, logic, shifts and fields of bits.
#include <algorithm>
#include <bit>

#include "instructions/families.hpp"

namespace heddle::interpreter {
namespace {

using Logical = Types<bool, u16, u32, u64>;
using Words = Types<u32, u64>;

constexpr Word low_bits(unsigned count) { return count >= 64 ? ~Word{0} : (Word{1} << count) - 1; }
constexpr Word shifted_up(Word value, unsigned count) { return count >= 64 ? 0 : value << count; }

// The option is the width of each part.
void pack(Thread& thread, const Instruction& in) {
  Word value = 0;
  for (std::size_t k = in.operands.size() - 1; k > 0; --k)
    value = value << in.option | (thread.get(in[k]) & low_bits(in.option));
  thread.set(in[0], value);
}
void unpack(Thread& thread, const Instruction& in) {
  const Word value = thread.get(in.operands.back());
  for (std::size_t k = 0; k + 1 < in.operands.size(); ++k) thread.set(in[k], value >> k * in.option);
}

Handler decode_move(Statement& statement) {
  const Type type = statement.take_type();
  if (type.bits > 64) return nullptr;
  if (statement.vector_size <= 1) return computes([](Word a) { return a; });
  statement.instruction.option = static_cast<unsigned>(type.bits / statement.vector_size);
  return statement.vector_start == 0 ? unpack : pack;
}

Handler decode_not(Statement& statement) {
  return statement.for_type(Logical(), [](auto /*type*/) { return computes([](Word a) { return ~a; }); });
}

Handler decode_truth_table(Statement& statement) {
  if (!statement.take("b32")) return nullptr;
  return computes([](u32 a, u32 b, u32 c, u32 table) {
    u32 result = 0;
    for (unsigned row = 0; row < 8; ++row) {
      if ((table >> row & 1) != 0)
        result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
    }
    return result;
  });
}

template <class T>
T shifted_down(T value, u32 count) {
  if (count < bits_of<T>) return static_cast<T>(value >> count);
  return std::is_signed_v<T> ? static_cast<T>(value >> (bits_of<T> - 1)) : 0;
}

/// Gives make(limit), where limit(count) is the count of a shift as the statement's mode has it.
template <class Make>
Handler for_count_mode(Statement& statement, const Make& make) {
  if (!statement.take("b32")) return nullptr;
  if (statement.take("wrap")) return make([](u32 count) { return count % 32; });
  return statement.take("clamp") ? make([](u32 count) { return std::min(count, 32U); }) : nullptr;
}

Handler decode_funnel_shift(Statement& statement) {
  const bool left = statement.take_one_of({"r", "l"}) == 1U;
  return for_count_mode(statement, [&]<class Limit>(Limit) {
    if (left) return computes([](u32 low, u32 high, u32 n) { return (Word{high} << 32 | low) << Limit()(n) >> 32; });
    return computes([](u32 low, u32 high, u32 n) { return (Word{high} << 32 | low) >> Limit()(n); });
  });
}

Handler decode_mask(Statement& statement) {
  return for_count_mode(statement, []<class Limit>(Limit) {
    return computes([](u32 start, u32 count) { return low_bits(Limit()(count)) << Limit()(start); });
  });
}

template <class T>
T extract_field(T value, u8 start, u8 count) {
  if (count == 0) return 0;
  const auto spare = static_cast<u32>(bits_of<T> - std::min<unsigned>(count, bits_of<T>));
  return shifted_down(static_cast<T>(static_cast<Word>(shifted_down(value, start)) << spare), spare);
}

Word insert_field(Word field, Word into, u8 start, u8 count) {
  const Word mask = shifted_up(low_bits(count), start);
  return (into & ~mask) | (shifted_up(field, start) & mask);
}

u32 permute_bytes(u32 low, u32 high, u32 selectors) {
  u32 result = 0;
  for (unsigned k = 0; k < 4; ++k, selectors >>= 4) {
    const auto byte = static_cast<s8>((Word{high} << 32 | low) >> 8 * (selectors & 7));
    result |= u32{static_cast<u8>((selectors & 8) != 0 ? byte >> 7 : byte)} << 8 * k;
  }
  return result;
}

template <class T>
T reversed(T value) {
  T result = 0;
  for (unsigned k = 0; k < bits_of<T>; ++k) result = result << 1 | (value >> k & 1);
  return result;
}

/// The highest bit that differs from the sign; -1 if there is none.
template <class T>
int highest_bit(T value) {
  if constexpr (std::is_signed_v<T>) value = value < 0 ? ~value : value;
  return static_cast<int>(std::bit_width(static_cast<Word>(value))) - 1;
}

Handler decode_find_bit(Statement& statement) {
  const bool as_shift = statement.take("shiftamt");
  return statement.for_type(WideIntegers(), [&]<class T>(T) {
    if (!as_shift) return computes([](T a) { return highest_bit(a); });
    return computes([](T a) { return highest_bit(a) < 0 ? -1 : int{bits_of<T>} - 1 - highest_bit(a); });
  });
}

Handler decode_shift_left(Statement& statement) {
  return statement.for_type(Integers(),
                            [](auto /*type*/) { return computes([](Word a, u32 n) { return shifted_up(a, n); }); });
}
Handler decode_shift_right(Statement& statement) {
  return statement.for_type(Integers(),
                            []<class T>(T) { return computes([](T a, u32 n) { return shifted_down(a, n); }); });
}
Handler decode_extract(Statement& statement) {
  return statement.for_type(WideIntegers(), []<class T>(T) {
    return computes([](T a, u8 start, u8 count) { return extract_field(a, start, count); });
  });
}
Handler decode_insert(Statement& statement) {
  return statement.for_type(Words(), [](auto /*type*/) {
    return computes([](Word field, Word into, u8 start, u8 count) { return insert_field(field, into, start, count); });
  });
}
Handler decode_permute(Statement& statement) {
  return statement.take("b32") ? computes([](u32 a, u32 b, u32 c) { return permute_bytes(a, b, c); }) : nullptr;
}

}  // namespace

Decoders bit_instructions() {
  return {
      {"mov", decode_move},
      {"and", [](Statement& s) { return computes(s, Logical(), [](auto a, auto b) { return a & b; }); }},
      {"or", [](Statement& s) { return computes(s, Logical(), [](auto a, auto b) { return a | b; }); }},
      {"xor", [](Statement& s) { return computes(s, Logical(), [](auto a, auto b) { return a ^ b; }); }},
      {"not", decode_not},
      {"lop3", decode_truth_table},
      {"shl", decode_shift_left},
      {"shr", decode_shift_right},
      {"shf", decode_funnel_shift},
      {"bmsk", decode_mask},
      {"bfe", decode_extract},
      {"bfi", decode_insert},
      {"prmt", decode_permute},
      {"popc", [](Statement& s) { return computes(s, Words(), [](auto a) { return std::popcount(a); }); }},
      {"clz", [](Statement& s) { return computes(s, Words(), [](auto a) { return std::countl_zero(a); }); }},
      {"brev", [](Statement& s) { return computes(s, Words(), [](auto a) { return reversed(a); }); }},
      {"bfind", decode_find_bit},
  };
}

}  // namespace heddle::interpreter
