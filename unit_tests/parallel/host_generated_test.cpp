// Launches that are drawn from a seed, against plain loops. Each has a pattern, a policy, a size, a kind of value, a
// thread count, and state in its functor.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <thread>
#include <vector>

#include <heddle/core.hpp>

#include "parallel/ranges.hpp"
#include "support/views.hpp"

namespace heddle::test::host_generated_test {
namespace {

using Host = DefaultHostExecutionSpace;

// Kinds of value. Each has one result whatever the grouping, but those that do not commute need their order.
struct Integer {
  using Value = long;
  static void add(Value& sum, int i) { sum += scrambled(i); }
};
struct Real {
  using Value = double;
  static void add(Value& sum, int i) { sum += scrambled(i) / 8.0; }
};
/// Maps x -> a x + b, composed. With Width above 1 it is too wide for a register or one cache line.
template <class T, int Width>
struct Maps {
  struct Value {
    void operator+=(const Value& next) {
      a *= next.a, b = b * next.a + next.b, count[Width - 1] += next.count[Width - 1];
    }
    bool operator==(const Value& other) const {
      return a == other.a && b == other.b && count[Width - 1] == other.count[Width - 1];
    }
    unsigned a = 1, b = 0;
    T count[Width] = {};
  };
  static void add(Value& map, int i) {
    map.a *= 2U * static_cast<unsigned>(i) + 3;
    map.b = map.b * (2U * static_cast<unsigned>(i) + 3) + static_cast<unsigned>(scrambled(i));
    map.count[Width - 1] += 1;
  }
};
struct Owning {
  using Value = std::string;
  static void add(Value& text, int i) {
    if (i % 64 == 0 || i < 64) text += static_cast<char>('a' + i % 26);
  }
};

enum class Pattern { each, reduce, scan };
enum class Shape { range, box, league };

struct Launch {
  Pattern pattern;
  Shape shape;
  bool dynamic, holds_token;
  int threads, rows, columns, chunk, team_size;
  int size() const { return rows * columns; }
};

Launch random_launch(SeededRandom& draw) {
  const auto pick = [&](std::size_t least, std::size_t most) { return static_cast<int>(draw(least, most)); };
  constexpr int thread_counts[] = {1, 2, 2, 3, 5, 40};
  Launch launch{};
  launch.pattern = static_cast<Pattern>(pick(0, 2));
  launch.shape = launch.pattern == Pattern::scan ? Shape::range : static_cast<Shape>(pick(0, 2));
  launch.dynamic = pick(0, 1) != 0;
  launch.holds_token = pick(0, 1) != 0;
  launch.threads = thread_counts[pick(0, 5)];
  const bool one_each = pick(0, 3) == 0;
  launch.rows = one_each ? launch.threads : pick(0, std::size_t{1} << pick(0, launch.shape == Shape::league ? 5 : 9));
  launch.columns = one_each ? 1 : pick(1, std::size_t{1} << pick(0, launch.shape == Shape::league ? 2 : 7));
  launch.chunk = pick(0, 2) == 0 ? pick(1, 50) : 0;
  launch.team_size = pick(0, 1) == 0 ? 1 : pick(2, 4);
  return launch;
}

/// What the iterations leave behind.
template <class Kind>
struct Trace {
  explicit Trace(int size) : visits(size), tickets(size), prefixes(size) {}
  std::vector<int> visits, tickets;
  std::vector<typename Kind::Value> prefixes;
  int foreign_copies = 0;
};

/// It hands out tickets from a mutable member, through a pointer into itself.
template <class Kind>
struct Functor {
  using Value = typename Kind::Value;
  using Team = TeamPolicy<Host>::member_type;

  Functor(const Launch& launch, Trace<Kind>& given) : trace(given), columns(launch.columns) {
    if (launch.holds_token) tokens.emplace_back();
  }
  Functor(const Functor& other) noexcept
      : trace(other.trace), columns(other.columns), tokens(other.tokens), next(other.next), caller(other.caller) {
    note_thread();
  }
  Functor& operator=(const Functor&) = delete;
  ~Functor() { note_thread(); }

  void note_thread() const {
    if (std::this_thread::get_id() != caller) atomic_inc(&trace.foreign_copies);
  }

  void operator()(int i) const {
    atomic_inc(&trace.visits.at(i));
    atomic_inc(&trace.tickets.at(atomic_fetch_inc(own_next)));
  }
  void operator()(int row, int column) const { (*this)(row * columns + column); }
  void operator()(const Team& team) const {
    if (team.team_rank() == team.team_size() - 1) (*this)(team.league_rank());
  }

  void operator()(int i, Value& value) const { (*this)(i), Kind::add(value, i); }
  void operator()(int row, int column, Value& value) const { (*this)(row * columns + column, value); }
  void operator()(const Team& team, Value& value) const {
    if (team.team_rank() == team.team_size() - 1) (*this)(team.league_rank(), value);
  }

  void operator()(int i, Value& value, bool final) const {
    if (final) (*this)(i), trace.prefixes[i] = value;
    Kind::add(value, i);
  }

  Trace<Kind>& trace;
  int columns;
  std::vector<Experimental::UniqueToken<Host>> tokens;
  mutable int next = 0;
  int* own_next = &next;
  std::thread::id caller = std::this_thread::get_id();
};

template <class Sharing, class Kind>
void run(const Launch& launch, const Functor<Kind>& functor, typename Kind::Value& result) {
#ifdef HEDDLE_ENABLE_OPENMP
  const Host space(launch.threads);
#else
  const Host space;
#endif
  const auto for_or_reduce = [&](const auto& policy) {
    if (launch.pattern == Pattern::each) return parallel_for(policy, functor);
    parallel_reduce(policy, functor, result);
  };
  const RangePolicy<Host, int, Sharing> range(space, 0, launch.size(), ChunkSize(launch.chunk));
  if (launch.pattern == Pattern::scan) return parallel_scan(range, functor, result);
  if (launch.shape == Shape::range) return for_or_reduce(range);
  if (launch.shape == Shape::league)
    return for_or_reduce(TeamPolicy<Host, Sharing>(space, launch.size(), launch.team_size));
  // Tiles of whole rows keep the points in order.
  for_or_reduce(
      MDRangePolicy<Host, int, Rank<2>, Sharing>(space, {0, 0}, {launch.rows, launch.columns}, {launch.chunk, 0}));
}

template <class Kind>
bool matches_a_plain_loop(const Launch& launch) {
  Trace<Kind> trace(launch.size());
  const Functor<Kind> functor(launch, trace);
  typename Kind::Value result{}, plain{};
  (launch.dynamic ? run<Schedule<Dynamic>, Kind> : run<Schedule<Static>, Kind>)(launch, functor, result);
  bool right = functor.next == 0 && trace.foreign_copies == 0;
  for (int i = 0; i < launch.size(); ++i) {
    right = right && trace.visits[i] == 1 && trace.tickets[i] == 1;
    right = right && (launch.pattern != Pattern::scan || trace.prefixes[i] == plain);
    if (launch.pattern != Pattern::each) Kind::add(plain, i);
  }
  return right && result == plain;
}

struct KindNumber {
  template <class Kind>
  static std::string GetName(int index) {
    return std::to_string(index);
  }
};

template <class Kind>
class Generated : public testing::Test {};
using Kinds = testing::Types<Integer, Real, Maps<int, 1>, Maps<float, 1>, Maps<double, 40>, Owning>;
TYPED_TEST_SUITE(Generated, Kinds, KindNumber);

TYPED_TEST(Generated, LaunchesMatchAPlainLoop) {
  SeededRandom draw(sizeof(typename TypeParam::Value));
  for (int trial = 0; trial < 150; ++trial) {
    const Launch launch = random_launch(draw);
    EXPECT_TRUE(matches_a_plain_loop<TypeParam>(launch))
        << "trial " << trial << ": pattern " << static_cast<int>(launch.pattern) << ", shape "
        << static_cast<int>(launch.shape) << ", " << launch.rows << " x " << launch.columns << " on " << launch.threads
        << " threads";
  }
}

}  // namespace
}  // namespace heddle::test::host_generated_test
