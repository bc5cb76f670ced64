// Floating-point arithmetic and conversions. What a GPU approximates is as exact here as the C library makes it.
#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>
#include <limits>

#include "instructions/families.hpp"

namespace heddle::interpreter {
namespace {

// An instruction's option: a direction of rounding, and these flags.
enum Direction : unsigned { nearest, to_zero, downward, upward };
constexpr unsigned direction_bits = 3, flushes = 4, saturates = 8, to_integer = 16;

void take_options(Statement& statement) {
  unsigned& option = statement.instruction.option;
  if (const auto direction = statement.take_one_of({"rni", "rzi", "rmi", "rpi"}))
    option = *direction | to_integer;
  else
    option = statement.take_one_of({"rn", "rz", "rm", "rp"}).value_or(nearest);
  option |= (statement.take("ftz") ? flushes : 0) | (statement.take("sat") ? saturates : 0);
  statement.ignore({"approx", "full"});
}

/// The operands are read and the result is written while this lives, so the arithmetic cannot move out of its scope.
class Rounding {
 public:
  explicit Rounding(unsigned option) : direction_((option & to_integer) != 0 ? nearest : option & direction_bits) {
    if (direction_ != nearest)
      std::fesetround(std::array{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD}[direction_]);
  }
  Rounding(const Rounding&) = delete;
  Rounding& operator=(const Rounding&) = delete;
  ~Rounding() {
    if (direction_ != nearest) std::fesetround(FE_TONEAREST);
  }

 private:
  unsigned direction_;
};

template <class T>
T flushed(T value, unsigned option) {
  return (option & flushes) != 0 && std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(T{0}, value) : value;
}

template <class T>
T finished(T value, unsigned option) {
  if ((option & saturates) != 0) value = value > 0 ? std::min(value, T{1}) : 0;
  return flushed(value, option);
}

template <class Operation, class T, std::size_t... K>
void run_real(Thread& thread, const Instruction& in) {
  const Rounding rounding(in.option);
  thread.set(in[0], finished<T>(Operation()(flushed(thread.get<T>(in[1 + K]), in.option)...), in.option));
}

/// Decodes an instruction that applies a generic function to its one, two or three sources.
template <class Operation>
Decoder applies(Operation /*operation*/) {
  return [](Statement& statement) {
    take_options(statement);
    return statement.for_type(Reals(), []<class T>(T) -> Handler {
      if constexpr (std::is_invocable_v<Operation, T>)
        return run_real<Operation, T, 0>;
      else if constexpr (std::is_invocable_v<Operation, T, T>)
        return run_real<Operation, T, 0, 1>;
      else
        return run_real<Operation, T, 0, 1, 2>;
    });
  };
}

template <class T>
T whole(T value, unsigned option) {
  if ((option & to_integer) == 0) return value;
  switch (option & direction_bits) {
    case to_zero:
      return std::trunc(value);
    case downward:
      return std::floor(value);
    case upward:
      return std::ceil(value);
    default:
      return std::nearbyint(value);
  }
}

template <class To, class From>
To clamped_integer(From value) {
  using Limits = std::numeric_limits<To>;
  if (std::isnan(value))
    return sizeof(From) == 8 || sizeof(To) == 8 ? static_cast<To>(Word{1} << (bits_of<To> - 1)) : 0;
  if (value <= static_cast<From>(Limits::min())) return Limits::min();
  return value >= std::ldexp(From{1}, Limits::digits) ? Limits::max() : static_cast<To>(value);
}

template <class To, class From>
void convert(Thread& thread, const Instruction& in) {
  const Rounding rounding(in.option);
  From value = thread.get<From>(in[1]);
  if constexpr (std::is_same_v<From, float>) value = flushed(value, in.option);
  if constexpr (std::is_floating_point_v<From>) value = whole(value, in.option);
  if constexpr (std::is_floating_point_v<To>)
    thread.set(in[0], finished(static_cast<To>(value), in.option));
  else
    thread.set(in[0], clamped_integer<To>(value));
}

Handler decode_real_conversion(Statement& statement) {
  take_options(statement);
  const Type to = statement.take_type(), from = statement.take_type();
  return Statement::for_type(to, Numbers(), [&]<class To>(To) {
    return Statement::for_type(from, Numbers(), []<class From>(From) -> Handler {
      if constexpr (std::is_floating_point_v<To> || std::is_floating_point_v<From>)
        return convert<To, From>;
      else
        return nullptr;
    });
  });
}

}  // namespace

Decoders real_instructions() {
  const Decoder fused = applies([](auto a, auto b, auto c) { return std::fma(a, b, c); });
  return {
      {"add", applies([](auto a, auto b) { return a + b; })},
      {"sub", applies([](auto a, auto b) { return a - b; })},
      {"mul", applies([](auto a, auto b) { return a * b; })},
      {"div", applies([](auto a, auto b) { return a / b; })},
      {"fma", fused},
      {"mad", fused},
      {"neg", applies([](auto a) { return -a; })},
      {"abs", applies([](auto a) { return std::fabs(a); })},
      // A NaN loses to a number, and -0 is less than +0.
      {"min", applies([](auto a, auto b) { return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b; })},
      {"max", applies([](auto a, auto b) { return std::isnan(b) || a > b || (a == b && std::signbit(b)) ? a : b; })},
      {"copysign", applies([](auto sign, auto size) { return std::copysign(size, sign); })},
      {"rcp", applies([](auto a) { return 1 / a; })},
      {"sqrt", applies([](auto a) { return std::sqrt(a); })},
      {"rsqrt", applies([](auto a) { return 1 / std::sqrt(a); })},
      {"ex2", applies([](auto a) { return std::exp2(a); })},
      {"lg2", applies([](auto a) { return std::log2(a); })},
      {"sin", applies([](auto a) { return std::sin(a); })},
      {"cos", applies([](auto a) { return std::cos(a); })},
      {"tanh", applies([](auto a) { return std::tanh(a); })},
      {"cvt", decode_real_conversion},
  };
}

}  // namespace heddle::interpreter
