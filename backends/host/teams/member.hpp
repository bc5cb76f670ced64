// A thread's view of its team. A HEDDLE_LAMBDA is also compiled for the device, so what it calls must compile there.
#pragma once

#include <cstddef>

#include <heddle/backends/host/launch.hpp>
#include <heddle/base/atomic.hpp>
#include <heddle/base/error.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/policy/member_base.hpp>
#include <heddle/reduce/reducer_base.hpp>

namespace heddle::detail::host {

struct HostNested;

/// Waits for the members that have not left the team's functor. All memory is ordered across it.
void team_barrier(MemberGroup* group);
/// Says that this member has left the team's functor.
void team_done(MemberGroup* group);

using Combine = void (*)(const void* context, void* const* values, int count);
/// Every member gives a value. One of them calls `combine` on all, in the order of ranks, while the others wait.
void team_collect(MemberGroup* group, int rank, void* value, Combine combine, const void* context);

/// Waits until the member of the rank before has called team_next_rank. Call between two collectives.
void team_await_rank(MemberGroup* group, int rank);
void team_next_rank(MemberGroup* group, int rank);

namespace exposed {
/// The handle that a `TeamPolicy` on a host space gives its functor: one member's view of its team.
template <class Space>
class HostMember : public MemberBase<HostMember<Space>, Space> {
  using Base = MemberBase<HostMember, Space>;

 public:
  using Nested = HostNested;
  using Base::team_broadcast;
  using Base::team_reduce;

  HEDDLE_DETAIL_INLINE HostMember(const MemberState& member, const TeamShape& shape, int league_rank, int league_size)
      : Base({member.scratch[0], shape.scratch_bytes[0], member.scratch[1], shape.scratch_bytes[1]}, league_rank,
             league_size),
        group_(member.group),
        rank_(member.rank),
        size_(shape.size) {}

  HEDDLE_FORCEINLINE_FUNCTION int team_rank() const noexcept { return rank_; }
  HEDDLE_FORCEINLINE_FUNCTION int team_size() const noexcept { return size_; }

  /// Waits for the members of the team that have not returned. Orders scratch and global memory alike.
  HEDDLE_FORCEINLINE_FUNCTION void team_barrier() const {
    HEDDLE_DETAIL_ON_HOST_PASS((if (!alone()) host::team_barrier(group_);))
  }

  /// Gives every member the value of the member whose rank is `source`. All members must call it.
  template <class T>
  HEDDLE_FORCEINLINE_FUNCTION void team_broadcast(T& value, int source) const {
    check_broadcast_source(source, size_);
    collect(value, [source](auto values, int count) {
      for (int rank = 0; rank < count; ++rank) {
        if (rank != source) values(rank) = values(source);
      }
    });
  }

  /// Joins every member's value, in the order of ranks, and gives each the result.
  template <class Reducer>
  HEDDLE_FORCEINLINE_FUNCTION void team_reduce(const Reducer& reducer, typename Reducer::value_type& value) const {
    collect(value, [&reducer](auto values, int count) {
      for (int rank = 1; rank < count; ++rank) detail::join_partials(reducer, values(0), values(rank));
      for (int rank = 1; rank < count; ++rank) values(rank) = values(0);
    });
  }

  /// The sum of the lower ranks' values. The team's total is added atomically to `*global`, if given, and what
  /// that held before is added to every result.
  template <class T>
  HEDDLE_FUNCTION T team_scan(const T& value, T* const global = nullptr) const {
    if (alone()) return global != nullptr ? heddle::atomic_fetch_add(global, value) : T();
    T mine = value;
    collect(mine, [global](auto values, int count) {
      T sum = T();
      for (int rank = 0; rank < count; ++rank) {
        const T own = values(rank);
        values(rank) = sum;
        sum += own;
      }
      if (global == nullptr) return;
      const T offset = heddle::atomic_fetch_add(global, sum);
      for (int rank = 0; rank < count; ++rank) values(rank) += offset;
    });
    return mine;
  }

 private:
  friend HostNested;

  HEDDLE_FORCEINLINE_FUNCTION bool alone() const { return __builtin_expect(size_ == 1, 1) != 0; }

  /// Calls combine(values, count) once for the team, where values(rank) is that member's value. The value is copied
  /// so that a team of one, which skips all this, can keep it in a register.
  template <class T, class Combiner>
  HEDDLE_FORCEINLINE_FUNCTION void collect(T& value, const Combiner& combine) const {
    if (alone()) return;
    T shared(value);
    HEDDLE_DETAIL_ON_HOST_WITH_KERNELS((collect_at(&shared, Combiner(combine));))
    value = shared;
  }

  template <class T, class Combiner>
  HEDDLE_DETAIL_INLINE void collect_at(T* value, const Combiner& combine) const {
    const Combine erased = [](const void* context, void* const* values, int count) {
      (*static_cast<const Combiner*>(context))([values](int rank) -> T& { return *static_cast<T*>(values[rank]); },
                                               count);
    };
    host::team_collect(group_, rank_, value, erased, &combine);
  }

  /// Waits until the member of the rank before has called next_rank, and copies its value. Each member must pass the
  /// same variable to both calls.
  template <class T>
  HEDDLE_DETAIL_INLINE void await_rank(T& value) const {
    const T* before = __builtin_addressof(value);
    collect(before, [](auto places, int count) {
      for (int rank = count - 1; rank > 0; --rank) places(rank) = places(rank - 1);
    });
    team_await_rank(group_, rank_);
    if (rank_ > 0) value = *before;
  }
  /// Lets the next rank go on, and then gives every member the last one's value.
  template <class T>
  HEDDLE_DETAIL_INLINE void next_rank(T& value) const {
    team_next_rank(group_, rank_);
    team_broadcast(value, size_ - 1);
  }

  MemberGroup* group_;
  int rank_, size_;
};
}  // namespace exposed
using exposed::HostMember;

}  // namespace heddle::detail::host
