// Arithmetic, comparisons and conversions of the two 16-bit floating-point types, alone or in pairs. Each computes in
// `long double`, which holds every operand exactly, and rounds once.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "instructions/families.hpp"

namespace heddle::interpreter {
namespace {
namespace half {

using Exact = long double;

enum class Direction : unsigned { nearest, to_zero, downward, upward };

/// The other side of a conversion, or the result of a comparison.
enum class Other : unsigned { half, f32, f64, signed_integer, unsigned_integer };

/// An instruction's option.
struct Options {
  bool is_bfloat16 : 1, is_pair : 1, flushes : 1, saturates : 1, rectifies : 1, keeps_nan : 1, to_integer : 1;
  Direction direction : 2;
  Other other : 3;
  unsigned other_bits : 7, outcomes : 4;

  int fraction_bits() const { return is_bfloat16 ? 7 : 10; }
  int least_exponent() const { return is_bfloat16 ? -126 : -14; }
  unsigned infinity() const { return is_bfloat16 ? 0x7F80 : 0x7C00; }
  unsigned count() const { return is_pair ? 2 : 1; }
};
static_assert(sizeof(Options) == sizeof(unsigned));

Options options_of(const Instruction& in) {
  Options options;
  std::memcpy(&options, &in.option, sizeof(options));
  return options;
}

Handler with(Statement& statement, const Options& options, Handler handler) {
  std::memcpy(&statement.instruction.option, &options, sizeof(options));
  return handler;
}

Exact rounded(Exact value, Direction direction) {
  const std::array choices = {std::nearbyint(value), std::trunc(value), std::floor(value), std::ceil(value)};
  return choices[static_cast<unsigned>(direction)];
}

/// The half at that place in the word.
Exact value_of(Word word, unsigned place, const Options& o) {
  const auto bits = static_cast<u16>(word >> 16 * place);
  const unsigned size = bits & 0x7FFFU, one = 1U << o.fraction_bits(), exponent = size / one;
  if (size > o.infinity()) return std::numeric_limits<Exact>::quiet_NaN();
  Exact value = std::numeric_limits<Exact>::infinity();
  if (exponent == 0)
    value = o.flushes ? 0 : std::ldexp(static_cast<Exact>(size), o.least_exponent() - o.fraction_bits());
  else if (size != o.infinity())
    value = std::ldexp(static_cast<Exact>(one + size % one),
                       static_cast<int>(exponent) - 1 + o.least_exponent() - o.fraction_bits());
  return bits != size ? -value : value;
}

Word bits_of_value(Exact value, const Options& o) {
  if (o.saturates) value = value > 0 ? std::min<Exact>(value, 1) : 0;
  if (std::isnan(value)) return 0x7FFF;
  if (o.rectifies && std::signbit(value)) value = 0;
  const Word sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isinf(value) || value == 0) return sign | (value == 0 ? 0 : o.infinity());

  // A fraction that rounds up to the next power of two carries into the exponent.
  const int exponent = std::max(std::ilogb(value), o.least_exponent());
  const Exact units = std::fabs(rounded(std::ldexp(value, o.fraction_bits() - exponent), o.direction));
  const Word size = (static_cast<Word>(exponent - o.least_exponent()) << o.fraction_bits()) + static_cast<Word>(units);
  if (o.flushes && size >> o.fraction_bits() == 0) return sign;
  const bool grows =
      o.direction == Direction::nearest || o.direction == (sign ? Direction::downward : Direction::upward);
  return sign | std::min<Word>(size, o.infinity() - (grows ? 0 : 1));
}

constexpr std::array<std::string_view, 4> type_names = {"f16", "bf16", "f16x2", "bf16x2"};

bool is_type(std::string_view name) { return std::ranges::count(type_names, name) != 0; }

/// Takes the modifiers, and the 16-bit type however often it is named.
Options take_options(Statement& statement) {
  Options options = {};
  const unsigned type = statement.take_one_of({"f16", "bf16", "f16x2", "bf16x2"}).value_or(0);
  options.is_bfloat16 = type % 2 == 1;
  options.is_pair = type >= 2;
  const auto to_integer = statement.take_one_of({"rni", "rzi", "rmi", "rpi"});
  options.to_integer = to_integer.has_value();
  options.direction =
      static_cast<Direction>(to_integer ? *to_integer : statement.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0));
  options.flushes = statement.take("ftz");
  options.saturates = statement.take("sat");
  options.rectifies = statement.take("relu");
  options.keeps_nan = statement.take("NaN");
  statement.ignore({"approx"});

  const Type other = statement.take_type();
  options.other_bits = other.bits & 0x7FU;
  options.other = other.kind == Type::Kind::signed_integer     ? Other::signed_integer
                  : other.kind == Type::Kind::unsigned_integer ? Other::unsigned_integer
                  : other.kind != Type::Kind::real             ? Other::half
                  : other.bits == 64                           ? Other::f64
                                                               : Other::f32;
  return options;
}

/// Sources that the instruction lacks are 0.
template <Exact (*Operation)(Exact, Exact, Exact)>
void compute(Thread& thread, const Instruction& in) {
  const Options o = options_of(in);
  Word result = 0;
  for (unsigned place = 0; place < o.count(); ++place) {
    std::array<Exact, 3> x = {};
    for (std::size_t k = 1; k < in.operands.size(); ++k) x.at(k - 1) = value_of(thread.get(in[k]), place, o);
    const bool is_nan = o.keeps_nan && std::isunordered(x[0], x[1]);
    result |= bits_of_value(is_nan ? x[0] + x[1] : Operation(x[0], x[1], x[2]), o) << 16 * place;
  }
  thread.set(in[0], result);
}

template <Exact (*Operation)(Exact, Exact, Exact)>
Handler applies(Statement& statement) {
  const Options options = take_options(statement);
  return options.other == Other::half ? with(statement, options, compute<Operation>) : nullptr;
}

/// The sum's rounding error can decide a tie in the final rounding, so the sum is moved one ulp in its direction.
Exact fused(Exact a, Exact b, Exact c) {
  const Exact product = a * b, sum = product + c, part = sum - product;
  const Exact lost = (product - (sum - part)) + (c - part);
  return lost < 0 || lost > 0 ? std::nextafter(sum, lost * std::numeric_limits<Exact>::infinity()) : sum;
}
Exact add(Exact a, Exact b, Exact /*c*/) { return a + b; }
Exact subtract(Exact a, Exact b, Exact /*c*/) { return a - b; }
Exact multiply(Exact a, Exact b, Exact /*c*/) { return a * b; }
Exact least(Exact a, Exact b, Exact /*c*/) { return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b; }
Exact greatest(Exact a, Exact b, Exact /*c*/) { return std::isnan(b) || a > b || (a == b && std::signbit(b)) ? a : b; }
Exact negative(Exact a, Exact /*b*/, Exact /*c*/) { return -a; }
Exact magnitude(Exact a, Exact /*b*/, Exact /*c*/) { return std::fabs(a); }
Exact power_of_two(Exact a, Exact /*b*/, Exact /*c*/) { return std::exp2(a); }
Exact hyperbolic_tangent(Exact a, Exact /*b*/, Exact /*c*/) { return std::tanh(a); }

Exact read_other(const Thread& thread, const Operand& operand, const Options& o) {
  const Word word = thread.get(operand), unused = (64 - o.other_bits) % 64;
  switch (o.other) {
    case Other::f32:
      return from_word<float>(word);
    case Other::f64:
      return from_word<double>(word);
    case Other::signed_integer:
      return static_cast<Exact>(static_cast<s64>(word << unused) >> unused);
    case Other::unsigned_integer:
      return static_cast<Exact>(word << unused >> unused);
    default:
      return o.to_integer ? rounded(value_of(word, 0, o), o.direction) : value_of(word, 0, o);
  }
}

/// Of two sources, the first goes in the high half.
void convert_to_half(Thread& thread, const Instruction& in) {
  const Options o = options_of(in);
  Word result = 0;
  for (unsigned k = 1; k <= o.count(); ++k) result = result << 16 | bits_of_value(read_other(thread, in[k], o), o);
  thread.set(in[0], result);
}

void convert_from_half(Thread& thread, const Instruction& in) {
  const Options o = options_of(in);
  const Exact value = value_of(thread.get(in[1]), 0, o);
  if (o.other == Other::f32) return thread.set(in[0], static_cast<float>(value));
  if (o.other == Other::f64) return thread.set(in[0], static_cast<double>(value));
  if (std::isnan(value)) return thread.set(in[0], o.other_bits == 64 ? Word{1} << 63 : 0);
  const bool is_signed = o.other == Other::signed_integer;
  const Exact limit = std::ldexp(Exact{1}, static_cast<int>(o.other_bits) - (is_signed ? 1 : 0));
  const Exact whole = std::clamp<Exact>(rounded(value, o.direction), is_signed ? -limit : 0, limit - 1);
  thread.set(in[0], is_signed ? static_cast<Word>(static_cast<s64>(whole)) : static_cast<Word>(whole));
}

Handler decode_conversion(Statement& statement) {
  const bool from_half = is_type(statement.modifiers.back());
  const Options options = take_options(statement);
  if (!from_half || options.other == Other::half) return with(statement, options, convert_to_half);
  const bool to_real = options.other == Other::f32 || options.other == Other::f64;
  return to_real && options.saturates ? nullptr : with(statement, options, convert_from_half);
}

bool holds(const Thread& thread, const Instruction& in, unsigned place) {
  const Options o = options_of(in);
  return (o.outcomes & outcome_of(value_of(thread.get(in[1]), place, o), value_of(thread.get(in[2]), place, o))) != 0;
}

void set_predicate(Thread& thread, const Instruction& in) {
  const bool low = holds(thread, in, 0), high = options_of(in).is_pair && holds(thread, in, 1);
  thread.set(in[0], low);
  thread.set(in.second_result, high);
}

/// True is 1 as a half, and all bits as an integer.
void set_value(Thread& thread, const Instruction& in) {
  const Options o = options_of(in);
  const Word yes = o.other == Other::half ? bits_of_value(1, o) : o.is_pair ? 0xFFFF : ~Word{0};
  Word result = 0;
  for (unsigned place = 0; place < o.count(); ++place) result |= holds(thread, in, place) ? yes << 16 * place : 0;
  thread.set(in[0], result);
}

Handler decode_comparison(Statement& statement) {
  const bool compares_halves = is_type(statement.modifiers.back());
  const unsigned outcomes = take_outcomes(statement);
  Options options = take_options(statement);
  options.outcomes = outcomes & 0xFU;
  if (!compares_halves || outcomes == 0 || options.other == Other::f32) return nullptr;
  return with(statement, options, statement.opcode == "setp" ? set_predicate : set_value);
}

template <Space Where>
void add_atomically(Thread& thread, const Instruction& in) {
  const Options o = options_of(in);
  const Word bytes = 2 * o.count();
  std::byte* const address = thread.touch(Where, thread.get(in[1]), bytes, Access::atomic, bytes);
  Word old = 0, sum = 0;
  std::memcpy(&old, address, bytes);
  for (unsigned place = 0; place < o.count(); ++place)
    sum |= bits_of_value(value_of(old, place, o) + value_of(thread.get(in[2]), place, o), o) << 16 * place;
  std::memcpy(address, &sum, bytes);
  thread.set(in[0], old);
}

Handler decode_atomic(Statement& statement) {
  if (!statement.take("add") || !statement.take("noftz")) return nullptr;
  if (statement.opcode == "red")
    statement.instruction.operands.insert(statement.instruction.operands.begin(), {registers::sink});
  statement.ignore({"relaxed", "cta", "gpu", "sys"});
  const Handler handler = statement.take("shared")   ? add_atomically<Space::shared>
                          : statement.take("global") ? add_atomically<Space::global>
                                                     : add_atomically<Space::generic>;
  return with(statement, take_options(statement), handler);
}

}  // namespace half
}  // namespace

bool has_half_type(const Statement& statement) { return std::ranges::any_of(statement.modifiers, half::is_type); }

Decoders half_instructions() {
  return {
      {"add", half::applies<half::add>},
      {"sub", half::applies<half::subtract>},
      {"mul", half::applies<half::multiply>},
      {"fma", half::applies<half::fused>},
      {"min", half::applies<half::least>},
      {"max", half::applies<half::greatest>},
      {"neg", half::applies<half::negative>},
      {"abs", half::applies<half::magnitude>},
      {"ex2", half::applies<half::power_of_two>},
      {"tanh", half::applies<half::hyperbolic_tangent>},
      {"cvt", half::decode_conversion},
      {"set", half::decode_comparison},
      {"setp", half::decode_comparison},
      {"atom", half::decode_atomic},
      {"red", half::decode_atomic},
  };
}

}  // namespace heddle::interpreter
