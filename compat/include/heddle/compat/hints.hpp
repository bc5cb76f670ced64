// More of the hints that a policy can be given. No back end acts on them, so a policy comes back as it was.
#pragma once

#include <heddle/core.hpp>

namespace heddle::Experimental {

template <unsigned A, unsigned B>
constexpr WorkItemProperty::Hint<A | B> operator|(WorkItemProperty::Hint<A> /*a*/, WorkItemProperty::Hint<B> /*b*/) {
  return {};
}
template <unsigned A, unsigned B>
constexpr WorkItemProperty::Hint<A & B> operator&(WorkItemProperty::Hint<A> /*a*/, WorkItemProperty::Hint<B> /*b*/) {
  return {};
}
template <unsigned A, unsigned B>
constexpr bool operator==(WorkItemProperty::Hint<A> /*a*/, WorkItemProperty::Hint<B> /*b*/) {
  return A == B;
}

struct MaximizeOccupancy {};

/// The percentage of a GPU's threads that a kernel should fill.
class DesiredOccupancy {
 public:
  DesiredOccupancy() = default;
  constexpr explicit DesiredOccupancy(AUTO_t /*tag*/) {}
  constexpr explicit DesiredOccupancy(int percent) : percent_(percent) {
    if (percent < 0 || percent > 100) detail::fail({"DesiredOccupancy is a percentage, so it cannot be ", percent});
  }

  constexpr int value() const { return percent_; }
  constexpr explicit operator int() const { return percent_; }

 private:
  int percent_ = 100;
};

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
template <>
inline constexpr TraitKind kind_of<Experimental::DesiredOccupancy> = TraitKind::nothing;
template <>
inline constexpr TraitKind kind_of<Experimental::MaximizeOccupancy> = TraitKind::nothing;
}  // namespace heddle::detail
