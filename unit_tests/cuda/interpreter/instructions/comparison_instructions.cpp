// Comparisons and selections.
#include <cmath>

#include "instructions/families.hpp"

namespace heddle::interpreter {
namespace {

// An instruction's option holds the outcomes that make it true, and this flag for flushing subnormals to zero.
constexpr unsigned flushes_first = 16;

template <class T>
bool holds(const Thread& thread, const Instruction& in) {
  T a = thread.get<T>(in[1]), b = thread.get<T>(in[2]);
  if constexpr (std::is_same_v<T, float>) {
    if ((in.option & flushes_first) != 0) {
      if (std::fpclassify(a) == FP_SUBNORMAL) a = 0;
      if (std::fpclassify(b) == FP_SUBNORMAL) b = 0;
    }
  }
  return (in.option & outcome_of(a, b)) != 0;
}

/// Join combines the comparison with a third operand, which is `true` if the statement has none.
template <class T, class Join>
void set_predicate(Thread& thread, const Instruction& in) {
  const bool result = holds<T>(thread, in), other = thread.get<bool>(in[3]);
  thread.set(in[0], Join()(result, other));
  thread.set(in.second_result, Join()(!result, other));
}

using Comparable = Types<s16, s32, s64, u16, u32, u64, float, double>;

bool take_comparison(Statement& statement) {
  const unsigned outcomes = take_outcomes(statement);
  statement.instruction.option = outcomes | (statement.take("ftz") ? flushes_first : 0);
  return outcomes != 0;
}

Handler decode_set_predicate(Statement& statement) {
  if (!take_comparison(statement)) return nullptr;
  const auto join = statement.take_one_of({"and", "or", "xor"});
  if (!join) statement.instruction.operands.push_back({.plus = 1});
  return statement.for_type(Comparable(), [&]<class T>(T) -> Handler {
    if (join == 1U) return set_predicate<T, std::logical_or<>>;
    return join == 2U ? set_predicate<T, std::not_equal_to<>> : set_predicate<T, std::logical_and<>>;
  });
}

/// The comparison as an integer with all bits set or none.
Handler decode_set(Statement& statement) {
  if (!take_comparison(statement) || statement.take_type().kind == Type::Kind::real) return nullptr;
  return statement.for_type(Comparable(), []<class T>(T) -> Handler {
    return [](Thread& thread, const Instruction& in) { thread.set(in[0], holds<T>(thread, in) ? -1 : 0); };
  });
}

Handler decode_test(Statement& statement) {
  const auto test = statement.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (!test) return nullptr;
  return statement.for_type(Reals(), [&]<class T>(T) {
    return std::array{computes([](T a) { return std::isfinite(a); }),
                      computes([](T a) { return std::isinf(a); }),
                      computes([](T a) { return !std::isnan(a); }),
                      computes([](T a) { return std::isnan(a); }),
                      computes([](T a) { return std::isnormal(a) || a == 0; }),  // So PTX defines it.
                      computes([](T a) { return std::fpclassify(a) == FP_SUBNORMAL; })}[*test];
  });
}

Handler decode_select(Statement& statement) {
  return statement.for_type(
      Comparable(), [](auto /*type*/) { return computes([](Word a, Word b, bool first) { return first ? a : b; }); });
}

}  // namespace

unsigned take_outcomes(Statement& statement) {
  // The position of a name in this list is its outcomes, less one.
  if (const auto found = statement.take_one_of(
          {"lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"}))
    return *found + 1;
  if (statement.take("lo")) return less;
  if (statement.take("ls")) return less | equal;
  if (statement.take("hi")) return greater;
  return statement.take("hs") ? greater | equal : 0;
}

Decoders comparison_instructions() {
  return {{"setp", decode_set_predicate}, {"set", decode_set}, {"testp", decode_test}, {"selp", decode_select}};
}

}  // namespace heddle::interpreter
