// Loads, stores, atomics and addresses. One thread runs at a time and sees all earlier writes, so orders, scopes and
// fences change nothing.
#include <algorithm>
#include <cstring>

#include "instructions/families.hpp"

namespace heddle::interpreter {
namespace {

Space take_space(Statement& statement) {
  if (statement.take_one_of({"global", "const"})) return Space::global;
  if (statement.take_one_of({"shared", "shared::cta"})) return Space::shared;
  if (statement.take("local")) return Space::local;
  return statement.take_one_of({"param", "param::entry", "param::func"}) ? Space::parameter : Space::generic;
}

void ignore_ordering(Statement& statement) {
  statement.ignore({"weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "sc", "cta", "gl", "gpu", "sys"});
}

/// Sets the option to the state space.
void take_access(Statement& statement) {
  ignore_ordering(statement);
  statement.instruction.is_read_only = statement.take("nc");
  statement.ignore({"ca", "cg", "cs", "lu", "cv", "wb", "wt"});
  std::erase_if(statement.modifiers,
                [](std::string_view name) { return name.starts_with("L1::") || name.starts_with("L2::"); });
  statement.instruction.option = static_cast<unsigned>(take_space(statement));
}

std::byte* touch(Thread& thread, const Instruction& in, std::size_t operand, Word bytes, Access access) {
  const auto space = static_cast<Space>(in.option);
  const Word address = thread.get(in[operand]);
  if (space <= Space::global && window_of(address) <= Window::device) {
    executed.bytes += bytes;
    // A load's operands before its address are the values that it gives.
    executed.loads += access == Access::read ? operand : 0;
    executed.read_only_loads += in.is_read_only ? operand : 0;
  }
  return thread.touch(space, address, bytes, access, bytes);
}

template <class T, std::size_t Count>
void load(Thread& thread, const Instruction& in) {
  T values[Count];
  std::memcpy(values, touch(thread, in, Count, sizeof(values), Access::read), sizeof(values));
  for (std::size_t k = 0; k < Count; ++k) thread.set(in[k], values[k]);
}

template <class T, std::size_t Count>
void store(Thread& thread, const Instruction& in) {
  T values[Count];
  for (std::size_t k = 0; k < Count; ++k) values[k] = thread.get<T>(in[1 + k]);
  std::memcpy(touch(thread, in, 0, sizeof(values), Access::write), values, sizeof(values));
}

Handler decode_load_or_store(Statement& statement) {
  take_access(statement);
  const unsigned width = statement.take_one_of({"v1", "v2", "v4"}).value_or(0);
  return statement.for_type(Numbers(), [&]<class T>(T) {
    return statement.opcode == "st" ? std::array<Handler, 3>{store<T, 1>, store<T, 2>, store<T, 4>}[width]
                                    : std::array<Handler, 3>{load<T, 1>, load<T, 2>, load<T, 4>}[width];
  });
}

/// Replaces the value at the address with Update()(old, the other operands...).
template <class T, class Update>
void run_atomic(Thread& thread, const Instruction& in) {
  std::byte* const place = touch(thread, in, 1, sizeof(T), Access::atomic);
  T old, updated;
  std::memcpy(&old, place, sizeof(T));
  if constexpr (std::is_invocable_v<Update, T, T>)
    updated = static_cast<T>(Update()(old, thread.get<T>(in[2])));
  else
    updated = Update()(old, thread.get<T>(in[2]), thread.get<T>(in[3]));
  std::memcpy(place, &updated, sizeof(T));
  thread.set(in[0], old);
}

template <class... T, class Update>
Handler updates(Statement& statement, Types<T...> types, Update /*update*/) {
  return statement.for_type(types, []<class U>(U) -> Handler { return run_atomic<U, Update>; });
}

Handler decode_atomic(Statement& s) {
  take_access(s);
  if (s.opcode == "red") s.instruction.operands.insert(s.instruction.operands.begin(), {registers::sink});
  const WideIntegers integers;
  if (s.take("add"))
    return updates(s, Types<s32, s64, u32, u64, float, double>(), [](auto a, auto b) { return a + b; });
  if (s.take("min")) return updates(s, integers, [](auto a, auto b) { return std::min(a, b); });
  if (s.take("max")) return updates(s, integers, [](auto a, auto b) { return std::max(a, b); });
  if (s.take("and")) return updates(s, integers, [](auto a, auto b) { return a & b; });
  if (s.take("or")) return updates(s, integers, [](auto a, auto b) { return a | b; });
  if (s.take("xor")) return updates(s, integers, [](auto a, auto b) { return a ^ b; });
  if (s.take("exch")) return updates(s, integers, [](auto /*old*/, auto b) { return b; });
  if (s.take("inc")) return updates(s, Types<u32>(), [](u32 a, u32 top) { return a >= top ? 0 : a + 1; });
  if (s.take("dec")) return updates(s, Types<u32>(), [](u32 a, u32 top) { return a == 0 || a > top ? top : a - 1; });
  if (!s.take("cas")) return nullptr;
  return updates(s, Integers(), [](auto old, auto expected, auto desired) { return old == expected ? desired : old; });
}

/// Only an address in shared memory differs from its generic form.
Handler decode_address_conversion(Statement& statement) {
  const bool from_generic = statement.take("to");
  if (!statement.take("u64")) return nullptr;
  if (take_space(statement) != Space::shared) return computes([](Word address) { return address; });
  if (from_generic) return computes([](Word address) { return offset_of(address); });
  return computes([](u32 address) { return address_in(Window::shared, address); });
}

Handler decode_space_test(Statement& statement) {
  if (statement.take("global")) return computes([](Word address) { return window_of(address) <= Window::device; });
  if (statement.take_one_of({"shared", "shared::cta"}))
    return computes([](Word address) { return window_of(address) == Window::shared; });
  if (statement.take("local")) return computes([](Word address) { return window_of(address) == Window::local; });
  return nullptr;
}

Handler decode_no_effect(Statement& statement) {
  ignore_ordering(statement);
  statement.ignore({"global", "L1", "L2", "wait", "launch_dependents"});
  return [](Thread& /*thread*/, const Instruction& /*instruction*/) {};
}

Handler decode_fence(Statement& statement) {
  ignore_ordering(statement);
  return [](Thread& /*thread*/, const Instruction& /*instruction*/) { ++executed.fences; };
}

}  // namespace

Decoders memory_instructions() {
  return {
      {"ld", decode_load_or_store},
      {"ldu", decode_load_or_store},
      {"st", decode_load_or_store},
      {"atom", decode_atomic},
      {"red", decode_atomic},
      {"cvta", decode_address_conversion},
      {"isspacep", decode_space_test},
      {"fence", decode_fence},
      {"membar", decode_fence},
      {"prefetch", decode_no_effect},
      {"griddepcontrol", decode_no_effect},  // Kernels never overlap here.
  };
}

}  // namespace heddle::interpreter
