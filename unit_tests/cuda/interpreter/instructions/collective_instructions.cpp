// Barriers, and what the lanes of a warp do together. A thread stops and offers a value. Once all have arrived, the
// block calls each one's `finish` with all the offers.
#include <algorithm>
#include <bit>
#include <functional>

#include "instructions/families.hpp"

namespace heddle::interpreter {
namespace {

using Finish = decltype(Thread::Wait::finish);

/// The first source is the offer, and the last operand is the mask.
template <class Offer, Finish Then>
void meet_warp(Thread& thread, const Instruction& in) {
  thread.stop(Thread::State::in_collective,
              {thread.get<u32>(in.operands.back()), to_word(thread.get<Offer>(in[1])), Then});
}

/// The mask of the lanes that took part and whose offer passes the test.
template <class Test>
u32 lanes_where(const Meeting& meeting, const Test& test) {
  u32 found = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) found |= u32{test(meeting.offers[lane])} << lane;
  return found & meeting.lanes;
}

enum Shuffle : unsigned { up, down, butterfly, indexed };

template <Shuffle Mode>
void finish_shuffle(Thread& thread, const Instruction& in, const Meeting& meeting) {
  const int own = static_cast<int>(thread.lane()), given = thread.get<s32>(in[2]) & 31,
            control = thread.get<s32>(in[3]);
  const int segment = control >> 8 & 31, first = own & segment, limit = first | (control & 31 & ~segment);
  const int wanted = std::array{own - given, own + given, own ^ given, first | (given & ~segment)}[Mode];
  const bool in_range = Mode == up ? wanted >= limit : wanted <= limit;
  const int source = in_range ? wanted : own;
  // A lane that takes no part gives an undefined value, which lawful code reads but does not use.
  constexpr u32 undefined = static_cast<u32>(garbage) * 0x01010101;
  thread.set(in[0], (meeting.lanes >> source & 1) != 0 ? meeting.offers[source] : undefined);
  thread.set(in.second_result, in_range);
}

Handler decode_shuffle(Statement& statement) {
  const auto mode = statement.take_one_of({"up", "down", "bfly", "idx"});
  if (!mode || !statement.take("sync") || !statement.take("b32")) return nullptr;
  return std::array<Handler, 4>{meet_warp<u32, finish_shuffle<up>>, meet_warp<u32, finish_shuffle<down>>,
                                meet_warp<u32, finish_shuffle<butterfly>>,
                                meet_warp<u32, finish_shuffle<indexed>>}[*mode];
}

enum Vote : unsigned { ballot, all_lanes, any_lane, uniform };

template <Vote Mode>
void finish_vote(Thread& thread, const Instruction& in, const Meeting& meeting) {
  const u32 yes = lanes_where(meeting, [](Word offer) { return offer != 0; });
  const bool all = yes == meeting.lanes;
  thread.set(in[0], std::array<u32, 4>{yes, all, yes != 0, all || yes == 0}[Mode]);
}

Handler decode_vote(Statement& statement) {
  const auto mode = statement.take_one_of({"ballot", "all", "any", "uni"});
  if (!mode || !statement.take("sync") || !statement.take(*mode == ballot ? "b32" : "pred")) return nullptr;
  return std::array<Handler, 4>{meet_warp<bool, finish_vote<ballot>>, meet_warp<bool, finish_vote<all_lanes>>,
                                meet_warp<bool, finish_vote<any_lane>>, meet_warp<bool, finish_vote<uniform>>}[*mode];
}

template <bool All>
void finish_match(Thread& thread, const Instruction& in, const Meeting& meeting) {
  const u32 same = lanes_where(meeting, [&](Word offer) { return offer == thread.wait.offer; });
  thread.set(in[0], All && same != meeting.lanes ? 0 : same);
  thread.set(in.second_result, same == meeting.lanes);
}

Handler decode_match(Statement& statement) {
  const auto mode = statement.take_one_of({"any", "all"});
  if (!mode || !statement.take("sync")) return nullptr;
  return statement.for_type(Types<u32, u64>(), [&]<class T>(T) -> Handler {
    return *mode == 0 ? meet_warp<T, finish_match<false>> : meet_warp<T, finish_match<true>>;
  });
}

template <class T, class Join>
void finish_reduction(Thread& thread, const Instruction& in, const Meeting& meeting) {
  T result = from_word<T>(thread.wait.offer);
  for (u32 rest = meeting.lanes & ~(1U << thread.lane()); rest != 0; rest &= rest - 1)
    result = Join()(result, from_word<T>(meeting.offers[std::countr_zero(rest)]));
  thread.set(in[0], result);
}

template <class Join>
Handler reduces(Statement& statement, Join /*join*/) {
  return statement.for_type(Types<s32, u32>(),
                            []<class T>(T) -> Handler { return meet_warp<T, finish_reduction<T, Join>>; });
}

Handler decode_reduction(Statement& s) {
  if (!s.take("sync")) return nullptr;
  if (s.take("add")) return reduces(s, std::plus<>());
  if (s.take("min")) return reduces(s, [](auto a, auto b) { return std::min(a, b); });
  if (s.take("max")) return reduces(s, [](auto a, auto b) { return std::max(a, b); });
  if (s.take("and")) return reduces(s, std::bit_and<>());
  if (s.take("or")) return reduces(s, std::bit_or<>());
  return s.take("xor") ? reduces(s, std::bit_xor<>()) : nullptr;
}

constexpr unsigned barrier_count = 16;
enum Count : unsigned { how_many, all_threads, any_thread };

template <Count Mode>
void count_at_barrier(Thread& thread, const Instruction& in) {
  const Finish finish = [](Thread& arrived, const Instruction& own, const Meeting& meeting) {
    arrived.set(own[0], std::array<u32, 3>{meeting.votes, meeting.votes == meeting.threads, meeting.votes != 0}[Mode]);
  };
  thread.stop(Thread::State::at_barrier, {thread.get<u32>(in[1]) % barrier_count, thread.get<bool>(in[2]), finish});
}

/// A barrier for a part of a block has one operand more, and is unknown.
Handler decode_barrier(Statement& statement) {
  statement.ignore({"cta", "aligned"});
  const std::size_t operands = statement.instruction.operands.size();
  if (statement.take("sync")) {
    if (statement.take("warp"))
      return [](Thread& thread, const Instruction& in) {
        thread.stop(Thread::State::in_collective, {thread.get<u32>(in[0])});
      };
    if (operands != 1) return nullptr;
    return [](Thread& thread, const Instruction& in) {
      thread.stop(Thread::State::at_barrier, {thread.get<u32>(in[0]) % barrier_count});
    };
  }
  const auto mode = statement.take_one_of({"popc", "and", "or"});
  if (!mode || !statement.take("red") || !statement.take(*mode == how_many ? "u32" : "pred") || operands != 3)
    return nullptr;
  return std::array<Handler, 3>{count_at_barrier<how_many>, count_at_barrier<all_threads>,
                                count_at_barrier<any_thread>}[*mode];
}

/// Lanes run one by one, as a GPU may run them.
Handler decode_active_lanes(Statement& statement) {
  if (!statement.take("b32")) return nullptr;
  return [](Thread& thread, const Instruction& in) { thread.set(in[0], 1U << thread.lane()); };
}

}  // namespace

Decoders collective_instructions() {
  return {
      {"bar", decode_barrier},
      {"barrier", decode_barrier},
      {"shfl", decode_shuffle},
      {"vote", decode_vote},
      {"match", decode_match},
      {"redux", decode_reduction},
      {"activemask", decode_active_lanes},
  };
}

}  // namespace heddle::interpreter
