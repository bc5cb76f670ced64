// `RangePolicy`: a one-dimensional range of indices.
#pragma once

#include <heddle/base/meta.hpp>
#include <heddle/policy/policy_base.hpp>

namespace heddle {

/// The indices `[begin, end)`. Its traits, in any order, are an execution space, `Schedule`, `IndexType`,
/// `LaunchBounds` and a work tag. The bounds may be of any integer type. A launch throws `std::runtime_error` if they
/// are inverted or do not fit the index type.
template <class... Traits>
class RangePolicy : public detail::PolicyBase<RangePolicy<Traits...>, Traits...> {
  using Base = detail::PolicyBase<RangePolicy, Traits...>;

 public:
  using typename Base::execution_space;
  using typename Base::index_type;
  using execution_type = execution_space;
  using member_type = index_type;

  /// An empty range.
  RangePolicy() : is_blank_(true) {}
  RangePolicy(detail::Number begin, detail::Number end) : domain_{begin, end} {}
  RangePolicy(detail::Number begin, detail::Number end, ChunkSize chunk) : RangePolicy({}, begin, end, chunk) {}
  /// Runs on the instance `space`. For the host only: it is marked `HEDDLE_FUNCTION` so that one function template can
  /// serve a space and a team.
  HEDDLE_FUNCTION RangePolicy(const execution_space& space, detail::Number begin, detail::Number end)
      : Base(space), domain_{begin, end} {}
  RangePolicy(const execution_space& space, detail::Number begin, detail::Number end, ChunkSize chunk)
      : Base(space, chunk.value), domain_{begin, end} {}
  /// The same range, instance and chunk size under other traits.
  template <class... Others>
  RangePolicy(const RangePolicy<Others...>& other)
      : Base(other.space(), detail::PolicyAccess::chunk(other)), domain_(detail::PolicyAccess::domain(other)) {}

  index_type begin() const { return domain_.begin.template as<index_type>(); }
  index_type end() const { return domain_.end.template as<index_type>(); }
  /// The chunk size that was set. If none was, it is 1, or 0 for a default-constructed policy.
  int chunk_size() const { return is_blank_ && detail::PolicyAccess::chunk(*this) == 0 ? 0 : Base::chunk_size(); }

 private:
  friend detail::PolicyAccess;
  using Arguments = detail::TypeList<index_type>;
  HEDDLE_DETAIL_INLINE void check(const detail::Call& call) const { domain_.template check<index_type>(call); }

  bool is_blank_ = false;
  detail::Interval domain_;
};

RangePolicy()->RangePolicy<>;
template <detail::NumberLike Begin, class... Rest>
RangePolicy(Begin, Rest...) -> RangePolicy<>;
template <detail::ExecutionSpace Space, class... Rest>
requires(!std::is_same_v<Space, DefaultExecutionSpace>) RangePolicy(Space, Rest...)
->RangePolicy<Space>;
template <class... Rest>
RangePolicy(const DefaultExecutionSpace&, Rest...) -> RangePolicy<>;

}  // namespace heddle
