// Tuning hints for a policy: batch size and occupancy. They are accepted, but no back end acts on them.
#pragma once

#include <heddle/core.hpp>

namespace heddle::Experimental {

/// The hints of either operand.
template <unsigned A, unsigned B>
constexpr WorkItemProperty::Hint<A | B> operator|(WorkItemProperty::Hint<A> /*a*/, WorkItemProperty::Hint<B> /*b*/) {
  return {};
}
/// The hints of both operands.
template <unsigned A, unsigned B>
constexpr WorkItemProperty::Hint<A & B> operator&(WorkItemProperty::Hint<A> /*a*/, WorkItemProperty::Hint<B> /*b*/) {
  return {};
}
template <unsigned A, unsigned B>
constexpr bool operator==(WorkItemProperty::Hint<A> /*a*/, WorkItemProperty::Hint<B> /*b*/) {
  return A == B;
}

/// How many iterations a GPU's thread should take at a time.
template <unsigned Iterations = 1>
struct StaticBatchSize {
  static_assert(Iterations > 0, "heddle: a StaticBatchSize is at least 1");
  using static_batch_size = StaticBatchSize;
  using type = StaticBatchSize;
  static constexpr unsigned batch_size = Iterations;
};

/// Asks that a kernel fill as many of a GPU's threads as it can.
struct MaximizeOccupancy {};

/// The percentage of a GPU's threads that a kernel should fill.
class DesiredOccupancy {
 public:
  DesiredOccupancy() = default;
  constexpr explicit DesiredOccupancy(AUTO_t /*tag*/) {}
  /// Throws unless `percent` is from 0 to 100.
  constexpr explicit DesiredOccupancy(int percent) : percent_(percent) {
    if (percent < 0 || percent > 100) detail::fail({"DesiredOccupancy is a percentage, so it cannot be ", percent});
  }

  constexpr int value() const { return percent_; }
  constexpr explicit operator int() const { return percent_; }

 private:
  int percent_ = 100;
};

/// Gives a policy an occupancy hint. No back end acts on it, so the policy is returned unchanged.
template <class Policy>
requires is_execution_policy_v<Policy> Policy prefer(const Policy& policy, DesiredOccupancy /*occupancy*/) {
  return policy;
}
template <class Policy>
requires is_execution_policy_v<Policy> Policy prefer(const Policy& policy, MaximizeOccupancy /*occupancy*/) {
  return policy;
}

}  // namespace heddle::Experimental

namespace heddle::detail {
template <unsigned Iterations>
inline constexpr TraitKind kind_of<Experimental::StaticBatchSize<Iterations>> = TraitKind::nothing;
template <>
inline constexpr TraitKind kind_of<Experimental::DesiredOccupancy> = TraitKind::nothing;
template <>
inline constexpr TraitKind kind_of<Experimental::MaximizeOccupancy> = TraitKind::nothing;
}  // namespace heddle::detail
