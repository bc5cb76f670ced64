// What all policies share.
#pragma once

#include <heddle/policy/analyze_policy.hpp>
#include <heddle/policy/interval.hpp>

namespace heddle::detail {

/// Gives launches and back ends access to a policy's private members.
struct PolicyAccess {
  /// The types that the functor is given, after the work tag.
  template <class Policy>
  static typename Policy::Arguments arguments_of();
  template <class Policy>
  using arguments = decltype(arguments_of<Policy>());

  /// What the policy iterates over.
  template <class Policy>
  HEDDLE_DETAIL_INLINE static const auto& domain(const Policy& policy) {
    return policy.domain_;
  }

  /// The chunk size that the user chose, or 0.
  template <class Policy>
  HEDDLE_DETAIL_INLINE static int chunk(const Policy& policy) {
    return policy.chunk_;
  }

  template <class Policy>
  HEDDLE_DETAIL_INLINE static void check(const Policy& policy, const Call& call) {
    if (policy.chunk_ < 0) detail::refuse_chunk_size(call, policy.chunk_);
    policy.check(call);
  }
};

namespace exposed {
/// The traits, the instance and the chunk size of a policy.
template <class Policy, class... Traits>
class PolicyBase : public AnalyzePolicy<Traits...> {
 public:
  using execution_policy = Policy;
  using traits = AnalyzePolicy<Traits...>;
  using typename traits::execution_space;

  /// The instance on which the policy runs.
  const execution_space& space() const { return space_; }
  /// The chunk size that was set, or else 1.
  int chunk_size() const { return chunk_ > 0 ? chunk_ : 1; }
  /// Sets how many iterations a thread takes at a time. 0 leaves that to the back end; a negative size fails at launch.
  Policy& set_chunk_size(int chunk) {
    chunk_ = chunk;
    return static_cast<Policy&>(*this);
  }

 protected:
  PolicyBase() = default;
  HEDDLE_FUNCTION explicit PolicyBase(const execution_space& space, int chunk = 0) : space_(space), chunk_(chunk) {}

 private:
  friend PolicyAccess;
  execution_space space_;
  int chunk_ = 0;
};
}  // namespace exposed
using exposed::PolicyBase;

}  // namespace heddle::detail
