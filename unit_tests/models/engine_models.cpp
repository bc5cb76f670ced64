// Teams, scans, reductions, tokens, locks and reference counts. Their data is plain, so a missing order is a race.
#include <stdexcept>
#include <utility>

#include <heddle/backends/host/memory/block_sizes.hpp>
#include <heddle/core.hpp>

#include "model.hpp"

namespace models {
namespace {

using heddle::parallel_for, heddle::parallel_reduce, heddle::parallel_scan, heddle::View;
using Member = heddle::TeamPolicy<>::member_type;

int threads() { return heddle::Serial::concurrency(); }

/// Each member reads its neighbour's scratch, which the next team writes again.
template <int Teams, int Size, class Kind = heddle::Static>
void barrier() {
  const auto policy = heddle::TeamPolicy<heddle::Schedule<Kind>>(Teams, Size).set_scratch_size(0, heddle::PerTeam(64));
  parallel_for(policy, [](const Member& team) {
    int* const shared = static_cast<int*>(team.team_scratch(0).get_shmem(Size * sizeof(int)));
    const int rank = team.team_rank(), neighbour = (rank + 1) % Size;
    shared[rank] = 10 * team.league_rank() + rank;
    team.team_barrier();
    require(shared[neighbour] == 10 * team.league_rank() + neighbour, "a member missed its neighbour's value");
  });
}

void collectives() {
  parallel_for(heddle::TeamPolicy<>(1, threads()), [](const Member& team) {
    const int size = team.team_size();
    int members = 1;
    team.team_reduce(heddle::Sum<int>(members));
    require(members == size, "a team's sum is wrong");
    parallel_scan(heddle::TeamThreadRange(team, size), [](int i, double& sum, bool final) {
      require(!final || sum == i, "a team's scan is wrong");
      sum += 1;
    });
  });
}

/// The member that is left must not wait for ever, nor combine a value that is gone.
void member_throws() {
  try {
    parallel_for(heddle::TeamPolicy<>(2, 2), [](const Member& team) {
      int value = team.team_rank();
      team.team_broadcast(value, 1);
      if (team.team_rank() == value) throw std::range_error("planted");
      team.team_broadcast(value, 0);
    });
  } catch (const std::range_error&) {
    return;
  }
  require(false, "a member's exception was lost");
}

/// In place, so that a final pass overwrites what the others' passes read. A body that halves defeats each guess.
template <class T, int Length, bool Halves = false>
void scan() {
  const View<T*> x("x", Length);
  const auto step = [](T& sum, T term) { sum = (Halves ? sum / 2 : sum) + term; };
  for (int i = 0; i < Length; ++i) x(i) = static_cast<T>(i + 1);
  T total = 0, expected = 0;
  const auto body = [=](int i, T& sum, bool final) {
    step(sum, x(i));
    if (final) x(i) = sum;
  };
  parallel_scan(Length, body, total);
  for (int i = 0; i < Length; ++i) {
    step(expected, static_cast<T>(i + 1));
    require(x(i) == expected, "a scan's element is wrong");
  }
  require(total == expected, "a scan's total is wrong");
}

/// Enough tiles for the ring of sums to come round. The values are kept out of memory, to keep the runs short.
void scan_round_the_ring() {
  const long length = 5 * threads() * static_cast<long>(heddle::detail::host::block_sizes().scan_iterations);
  long total = 0;
  parallel_scan(
      length, [](long /*i*/, long& sum, bool /*final*/) { ++sum; }, total);
  require(total == length, "a scan's total is wrong");
}

/// Too wide to be folded in one sweep.
struct Wide {
  double terms[40] = {};
  Wide& operator+=(const Wide& other) {
    terms[0] += other.terms[0];
    return *this;
  }
};

void fold_tree() {
  constexpr int teams = 8;
  Wide total;
  parallel_reduce(
      heddle::TeamPolicy<heddle::Schedule<heddle::Dynamic>>(teams, 1),
      [](const Member& /*team*/, Wide& sum) { sum.terms[0] += 1; }, total);
  require(total.terms[0] == teams, "a wide sum is wrong");
}

/// Both threads want the same token first, so the second to come must end its bias.
void token_bias() {
  using Tokens = heddle::Experimental::UniqueToken<heddle::Serial, heddle::Experimental::UniqueTokenScope::Global>;
  const Tokens tokens;
  const View<int*> uses("uses", tokens.size());
  parallel_for(threads(), [=](int /*thread*/) {
    const int id = std::exchange(heddle::detail::this_worker.id, 0);  // As worker 0 of another instance.
    for (int round = 0; round < 2; ++round) {
      const int token = tokens.acquire();
      ++uses(token);
      tokens.release(token);
    }
    heddle::detail::this_worker.id = id;
  });
  int total = 0;
  for (int token = 0; token < tokens.size(); ++token) total += uses(token);
  require(total == 2 * threads(), "two threads held one token");
}

void large_atomic() {
  const View<heddle::complex<double>> sum("sum");
  parallel_for(threads(), [=](int /*thread*/) { heddle::atomic_add(sum.data(), {1, 2}); });
  require(sum().real() == threads(), "an atomic addition was lost");
}

/// Whichever thread lets go last frees what all have written to.
void last_reference() {
  std::vector<View<int*>> handles(threads(), View<int*>("shared", threads()));
  parallel_for(threads(), [&](int thread) {
    handles[thread](thread) = 1;
    handles[thread] = {};
  });
}

}  // namespace

std::vector<Model> engine_models() {
  return {
      {"barrier", 2, {500, 3}, barrier<1, 2>},
      {"barrier_twice", 2, {2000, 1}, barrier<2, 2>},
      {"barrier_of_three", 3, {10000, -1}, barrier<2, 3>},
      {"barrier_on_fibers", 2, {500, 2}, barrier<1, 4>},
      {"dynamic_teams", 4, {10000, -1}, barrier<3, 2, heddle::Dynamic>},
      {"collectives", 3, {5000, -1}, collectives},
      {"member_throws", 2, {5000, 1}, member_throws},
      {"scan_in_order", 2, {500, 3}, scan<double, 4>},
      {"scan_with_guesses", 4, {5000, -1}, scan<double, 9>},
      {"scan_with_wrong_guesses", 4, {5000, -1}, scan<double, 9, true>},
      {"scan_by_sums", 3, {500, 2}, scan<int, 6>},
      {"scan_round_the_ring", 3, {5000, -1}, scan_round_the_ring},
      {"fold_tree", 3, {3000, -1}, fold_tree},
      {"token_bias", 2, {10000, 2}, token_bias},
      {"large_atomic", 3, {500, 2}, large_atomic},
      {"last_reference", 3, {500, 3}, last_reference},
  };
}

}  // namespace models
