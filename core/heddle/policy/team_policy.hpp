// `TeamPolicy`: a league of thread teams, and its scratch memory.
#pragma once

#include <cstddef>

#include <heddle/base/error.hpp>
#include <heddle/base/meta.hpp>
#include <heddle/policy/policy_base.hpp>
#include <heddle/space/backend.hpp>

namespace heddle {

/// The type of `AUTO`.
struct AUTO_t {
  HEDDLE_FUNCTION constexpr const AUTO_t& operator()() const { return *this; }
};
/// Leaves a team size or vector length to the back end. It may also be written `AUTO()`.
inline constexpr AUTO_t AUTO{};

/// Tells `team_size_max` and `team_size_recommended` that the functor is for `parallel_for`.
struct ParallelForTag {};
/// Tells `team_size_max` and `team_size_recommended` that the functor is for `parallel_reduce`.
struct ParallelReduceTag {};
/// Names `parallel_scan`, as `ParallelForTag` names `parallel_for`.
struct ParallelScanTag {};

namespace detail {

namespace exposed {
struct PerTeamValue {
  Number value;
};
struct PerThreadValue {
  Number value;
};
}  // namespace exposed
using exposed::PerTeamValue, exposed::PerThreadValue;

/// A number, or AUTO.
struct SizeOrAuto {
  constexpr SizeOrAuto(AUTO_t /*tag*/) : size(1), automatic(true) {}
  template <PlainNumber T>
  constexpr SizeOrAuto(T given) : size(given) {}
  template <NumberObject T>
  constexpr SizeOrAuto(const T& given) : size(given) {}

  Number size;
  bool automatic = false;
};

/// What a back end allows. Its Backend gives one as `team_limits`.
struct TeamLimits {
  int team_size, vector_length;
  std::size_t scratch_bytes[2];   ///< For a whole team, at each level.
  int portable_scratch_bytes[2];  ///< What scratch_size_max reports, unless a device has more.
};

/// The sizes that a TeamPolicy was given.
struct League {
  Number teams;
  SizeOrAuto team_size = AUTO, vector_length = AUTO;
  Number team_scratch[2], thread_scratch[2];

  void check(const Call& call, const TeamLimits& limits) const;
  /// The bytes at a level for a whole team of `members`. `more` is what the functor asks for at level 0. Fails if the
  /// request is past the limit.
  std::size_t scratch_asked(const Call& call, const TeamLimits& limits, int level, int members, Number more) const;
  /// The same, with room for alignment.
  std::size_t scratch_bytes(const Call& call, const TeamLimits& limits, int level, int members, Number more) const;
};

/// A policy can be named for a space that has no back end.
template <class Space>
struct MemberFor : std::type_identity<void> {};
template <class Space>
requires requires { typename Backend<Space>::Member; }
struct MemberFor<Space> : std::type_identity<typename Backend<Space>::Member> {};

/// The scratch at level 0 that a functor asks for, besides its policy's.
template <class Functor>
Number functor_scratch([[maybe_unused]] const Functor& functor, [[maybe_unused]] int members) {
  if constexpr (requires { functor.team_shmem_size(1); })
    return functor.team_shmem_size(members);
  else if constexpr (requires { functor.shmem_size(1); })
    return functor.shmem_size(members);
  else
    return 0;
}

HEDDLE_DETAIL_REFUSAL void refuse_scratch_level(int level) {
  fail({"the scratch level is ", level, ", but it must be 0 or 1"});
}
HEDDLE_FORCEINLINE_FUNCTION int checked_scratch_level(int level) {
  if (level != 0 && level != 1) refuse_scratch_level(level);
  return level;
}

HEDDLE_DETAIL_REFUSAL void refuse_broadcast_source(int source, int members) {
  fail({"team_broadcast from rank ", source, " in a team of ", members});
}
HEDDLE_FORCEINLINE_FUNCTION void check_broadcast_source(int source, int members) {
  // A team of one accepts any rank, because Kokkos Kernels broadcasts from rank 1 in such teams.
  if (members > 1 && (source < 0 || source >= members)) refuse_broadcast_source(source, members);
}

}  // namespace detail

/// For `set_scratch_size`: the bytes of scratch memory that each team shares.
constexpr detail::PerTeamValue PerTeam(detail::Number bytes) { return {bytes}; }
/// For `set_scratch_size`: the bytes of scratch memory for each thread of a team.
constexpr detail::PerThreadValue PerThread(detail::Number bytes) { return {bytes}; }

/// A league of teams of threads. The members of a team can wait for each other and share scratch memory. Every member
/// calls the functor, with a `const member_type&`. The traits are those of `RangePolicy`.
template <class... Traits>
class TeamPolicy : public detail::PolicyBase<TeamPolicy<Traits...>, Traits...> {
  using Base = detail::PolicyBase<TeamPolicy, Traits...>;
  using Backend = detail::Backend<typename Base::execution_space>;

 public:
  using typename Base::execution_space;
  using member_type = typename detail::MemberFor<execution_space>::type;

  TeamPolicy() = default;
  /// `league_size` teams of `team_size` threads, each with `vector_length` lanes. The last two may be `AUTO`. A launch
  /// throws `std::runtime_error` if the league size, team size or scratch size is out of range.
  TeamPolicy(detail::Number league_size, detail::SizeOrAuto team_size, detail::SizeOrAuto vector_length = 1)
      : domain_{league_size, team_size, vector_length, {}, {}} {}
  TeamPolicy(const execution_space& space, detail::Number league_size, detail::SizeOrAuto team_size,
             detail::SizeOrAuto vector_length = 1)
      : Base(space), domain_{league_size, team_size, vector_length, {}, {}} {}
  /// The same league, instance and scratch under other traits.
  template <class... Others>
  TeamPolicy(const TeamPolicy<Others...>& other)
      : Base(other.space(), detail::PolicyAccess::chunk(other)), domain_(detail::PolicyAccess::domain(other)) {}

  int league_size() const { return domain_.teams.template as<int>(); }
  /// The team size that was given, or 1 for `AUTO`.
  int team_size() const { return domain_.team_size.size.template as<int>(); }
  int impl_vector_length() const { return domain_.vector_length.size.template as<int>(); }
  bool impl_auto_team_size() const { return domain_.team_size.automatic; }
  bool impl_auto_vector_length() const { return domain_.vector_length.automatic; }

  /// Asks for scratch memory: `PerTeam(bytes)`, `PerThread(bytes)` or both. On a GPU level 0 is shared memory, and
  /// level 1 device memory. Throws `std::runtime_error` for any other level.
  TeamPolicy& set_scratch_size(int level, detail::PerTeamValue bytes) {
    domain_.team_scratch[detail::checked_scratch_level(level)] = bytes.value;
    return *this;
  }
  TeamPolicy& set_scratch_size(int level, detail::PerThreadValue bytes) {
    domain_.thread_scratch[detail::checked_scratch_level(level)] = bytes.value;
    return *this;
  }
  TeamPolicy& set_scratch_size(int level, detail::PerTeamValue team, detail::PerThreadValue thread) {
    return set_scratch_size(level, team).set_scratch_size(level, thread);
  }
  TeamPolicy& set_scratch_size(int level, detail::PerThreadValue thread, detail::PerTeamValue team) {
    return set_scratch_size(level, team, thread);
  }

  /// The `PerTeam` bytes that were set for a level.
  std::size_t team_scratch_size(int level) const {
    return domain_.team_scratch[detail::checked_scratch_level(level)].as();
  }
  /// The `PerThread` bytes that were set for a level.
  std::size_t thread_scratch_size(int level) const {
    return domain_.thread_scratch[detail::checked_scratch_level(level)].as();
  }
  /// All the bytes that were set for a level, for a team of `members` threads, or by default of `team_size()`.
  std::size_t scratch_size(int level, int members = -1) const {
    return team_scratch_size(level) +
           static_cast<std::size_t>(members < 0 ? team_size() : members) * thread_scratch_size(level);
  }

  /// The largest team whose members all run at the same time; the host runs larger ones on fibers. After the functor
  /// come an optional reducer, and `ParallelForTag()` or `ParallelReduceTag()`.
  template <class Functor, class... Pattern>
  int team_size_max(const Functor& functor, const Pattern&... reducer_and_tag) const {
    return Backend::team_size_max(*this, functor, reducer_and_tag...);
  }
  /// The team size that `AUTO` gives. It takes the arguments of `team_size_max`.
  template <class Functor, class... Pattern>
  int team_size_recommended(const Functor& functor, const Pattern&... reducer_and_tag) const {
    return Backend::team_size_recommended(*this, functor, reducer_and_tag...);
  }
  /// The most vector lanes that a thread can have.
  static int vector_length_max() { return Backend::team_limits.vector_length; }
  /// The bytes of scratch memory that a team can count on at level 0 or 1. A back end may accept more.
  static int scratch_size_max(int level) {
    if constexpr (requires { Backend::most_shared_scratch(); }) {
      if (level == 0) return Backend::most_shared_scratch();
    }
    return Backend::team_limits.portable_scratch_bytes[detail::checked_scratch_level(level)];
  }

 private:
  friend detail::PolicyAccess;
  using Arguments = detail::TypeList<member_type>;
  void check(const detail::Call& call) const { domain_.check(call, Backend::team_limits); }

  detail::League domain_;
};

TeamPolicy()->TeamPolicy<>;
template <detail::NumberLike Size, class... Rest>
TeamPolicy(Size, Rest...) -> TeamPolicy<>;
template <detail::ExecutionSpace Space, class... Rest>
requires(!std::is_same_v<Space, DefaultExecutionSpace>) TeamPolicy(Space, Rest...)
->TeamPolicy<Space>;
template <class... Rest>
TeamPolicy(const DefaultExecutionSpace&, Rest...) -> TeamPolicy<>;

}  // namespace heddle
