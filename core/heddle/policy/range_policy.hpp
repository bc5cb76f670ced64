// A flat range of indices.
#pragma once

#include <heddle/base/meta.hpp>
#include <heddle/policy/policy_base.hpp>

namespace heddle {

/// The indices [begin, end). The bounds may be of any integer type; they are checked when the policy is launched.
template <class... Traits>
class RangePolicy : public detail::PolicyBase<RangePolicy<Traits...>, Traits...> {
  using Base = detail::PolicyBase<RangePolicy, Traits...>;

 public:
  using typename Base::execution_space;
  using typename Base::index_type;
  using execution_type = execution_space;
  using member_type = index_type;

  RangePolicy() : is_blank_(true) {}
  RangePolicy(detail::Number begin, detail::Number end) : domain_{begin, end} {}
  RangePolicy(detail::Number begin, detail::Number end, ChunkSize chunk) : RangePolicy({}, begin, end, chunk) {}
  /// Marked for the device for the sake of a function template that serves teams too. It runs only on the host.
  HEDDLE_FUNCTION RangePolicy(const execution_space& space, detail::Number begin, detail::Number end)
      : Base(space), domain_{begin, end} {}
  RangePolicy(const execution_space& space, detail::Number begin, detail::Number end, ChunkSize chunk)
      : Base(space, chunk.value), domain_{begin, end} {}
  template <class... Others>
  RangePolicy(const RangePolicy<Others...>& other)
      : Base(other.space(), detail::PolicyAccess::chunk(other)), domain_(detail::PolicyAccess::domain(other)) {}

  index_type begin() const { return domain_.begin.template as<index_type>(); }
  index_type end() const { return domain_.end.template as<index_type>(); }
  /// 0 for a policy that was given nothing.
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
