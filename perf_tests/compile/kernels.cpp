// Each pattern on each policy, four times over: its compile time is mostly that of kernels.
#include <heddle/core.hpp>

using namespace heddle;

template <class T>
T use_each_pattern(int n) {
  using Team = TeamPolicy<>::member_type;
  const View<T**> table("table", n, n);
  const View<T*> rows("rows", n);
  const MDRangePolicy<Rank<2>> square({0, 0}, {n, n});
  T most = 0, sum = 0, total = 0;
  parallel_for(
      square, HEDDLE_LAMBDA(int i, int j) { table(i, j) = static_cast<T>(i + j); });
  parallel_reduce(
      square, HEDDLE_LAMBDA(int i, int j, T& partial) { partial = max(partial, table(i, j)); }, Max<T>(most));
  parallel_for(
      TeamPolicy<>(n, AUTO), HEDDLE_LAMBDA(const Team& team) {
        const auto row = subview(table, team.league_rank(), ALL);
        parallel_reduce(
            TeamThreadRange(team, n), [&](int j, T& partial) { partial += row(j); }, rows(team.league_rank()));
      });
  parallel_reduce(
      n, HEDDLE_LAMBDA(int i, T& partial) { partial += rows(i); }, sum);
  parallel_scan(
      n,
      HEDDLE_LAMBDA(int i, T& partial, bool final) {
        partial += rows(i);
        if (final) rows(i) = partial;
      },
      total);
  const auto mirror = create_mirror_view(rows);
  deep_copy(mirror, rows);
  return most + sum + total + mirror(0);
}

template int use_each_pattern(int);
template long use_each_pattern(int);
template float use_each_pattern(int);
template double use_each_pattern(int);
