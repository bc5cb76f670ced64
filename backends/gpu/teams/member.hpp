// A thread's view of its team, which is a block.
#pragma once

#include <cstddef>

#include <heddle/backends/gpu/launch.hpp>
#include <heddle/backends/gpu/teams/groups.hpp>
#include <heddle/base/atomic.hpp>
#include <heddle/base/error.hpp>
#include <heddle/policy/member_base.hpp>
#include <heddle/reduce/reduction.hpp>

namespace heddle::detail::gpu {

struct GpuNested;

namespace exposed {
/// The handle that a `TeamPolicy` on a device gives its functor. Every vector lane of a thread runs the functor, with
/// the same rank.
template <class Space>
class GpuMember : public MemberBase<GpuMember<Space>, Space> {
  using Base = MemberBase<GpuMember, Space>;

 public:
  using Nested = GpuNested;
  using Base::team_broadcast;
  using Base::team_reduce;

  HEDDLE_FORCEINLINE_FUNCTION GpuMember(const GpuTeamShape& shape, int league_rank, int league_size)
      : Base({simt::shared() + warp_count() * staging_per_warp, shape.scratch_bytes[0],
              shape.level1 + simt::block() * shape.scratch_bytes[1], shape.scratch_bytes[1]},
             league_rank, league_size) {}

  HEDDLE_FORCEINLINE_FUNCTION int team_rank() const noexcept { return static_cast<int>(simt::thread()); }
  HEDDLE_FORCEINLINE_FUNCTION int team_size() const noexcept { return static_cast<int>(simt::threads()); }

  /// Waits for all threads of the team, and orders scratch and global memory alike. `line` is for Check's reports.
  HEDDLE_FORCEINLINE_FUNCTION void team_barrier(int line = __builtin_LINE()) const { simt::barrier(line); }

  /// Gives every member the value of the member whose rank is `source`. All members must call it.
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION void team_broadcast(T& value, int source) const {
    detail::check_broadcast_source(source, team_size());
    Block<false>::broadcast(value, team_size() > 1 ? static_cast<unsigned>(source) : 0U);
  }

  /// Joins every member's value, in the order of ranks, and gives each the result.
  template <class Reducer>
  HEDDLE_FORCEINLINE_FUNCTION void team_reduce(const Reducer& reducer, typename Reducer::value_type& value) const {
    using T = typename Reducer::value_type;
    T own = value;
    Block<false>::reduce(UserReduction<Reducer, void, T, false, false>{&reducer, nullptr, false}, own);
    value = own;
  }

  /// The sum of the lower ranks' values. The team's total is added atomically to `*global`, if given, and what
  /// that held before is added to every result.
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION T team_scan(const T& value, T* const global = nullptr) const {
    T prefix = value, total = value;
    Block<false>::scan(BuiltInReduction<PlainSum<T>>{}, prefix, total);
    if (global != nullptr) {
      if (flat_rank() == 0) total = heddle::atomic_fetch_add(global, total);
      Block<false>::broadcast(total, 0);
      prefix += total;
    }
    return prefix;
  }
};
}  // namespace exposed
using exposed::GpuMember;

}  // namespace heddle::detail::gpu
