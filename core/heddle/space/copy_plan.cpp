#include <heddle/space/copy_plan.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>

#include <heddle/base/error.hpp>

namespace heddle::detail {
namespace {

/// Decides exactly whether two arrays share a byte, so that interleaved ones, such as two columns, may be copied.
/// That is so if the distance between their starts is a sum of terms stride * x, each x within its bounds.
class Overlap {
 public:
  Overlap(const StridedArray& a, const StridedArray& b) {
    add_array(a, 1);
    add_array(b, -1);
    std::sort(terms_.begin(), terms_.begin() + count_,
              [](const Term& x, const Term& y) { return x.stride > y.stride; });
    for (std::size_t t = count_; t-- > 0;) {
      const Term &term = terms_[t], &rest = tail_[t + 1];
      tail_[t] = {std::gcd(term.stride, rest.stride), rest.least + term.stride * term.least,
                  rest.most + term.stride * term.most};
    }
  }

  /// For slices of one array each term leaves at most a few candidates, so the search is short.
  bool at(std::int64_t distance, std::size_t t = 0) const {
    if (distance < tail_[t].least || distance > tail_[t].most) return false;
    if (t == count_) return true;
    if (distance % tail_[t].stride != 0) return false;
    const Term &term = terms_[t], &rest = tail_[t + 1];
    const std::int64_t last = std::min(term.most, (distance - rest.least) / term.stride);
    for (std::int64_t x = std::max(term.least, (distance - rest.most) / term.stride); x <= last; ++x) {
      if (at(distance - x * term.stride, t + 1)) return true;
    }
    return false;
  }

 private:
  struct Term {
    std::int64_t stride = 0, least = 0, most = 0;
  };

  void add_array(const StridedArray& array, int sign) {
    add(1, array.element_bytes, sign);
    for (std::size_t r = 0; r < array.rank; ++r) add(array.stride[r] * array.element_bytes, array.extent[r], sign);
  }

  void add(std::size_t bytes, std::size_t extent, int sign) {
    if (bytes == 0 || extent <= 1) return;
    const auto stride = static_cast<std::int64_t>(bytes);
    std::size_t t = 0;
    while (t < count_ && terms_[t].stride != stride) ++t;
    count_ = std::max(count_, t + 1);
    terms_[t].stride = stride;
    (sign > 0 ? terms_[t].most : terms_[t].least) += sign * static_cast<std::int64_t>(extent - 1);
  }

  std::array<Term, 2 * max_rank + 1> terms_;
  std::array<Term, 2 * max_rank + 2> tail_;  ///< For the terms from here on: their common divisor and their reach.
  std::size_t count_ = 0;
};

std::uintptr_t start_of(const StridedArray& array) { return reinterpret_cast<std::uintptr_t>(array.data); }

std::uintptr_t end_of(const StridedArray& array) {
  return start_of(array) + span_in_elements(array) * array.element_bytes;
}

[[noreturn]] void refuse_copy(const StridedArray& to, const StridedArray& from, const char* why, Piece detail = "") {
  fail({"deep_copy from ", from.label, " (", Shape{from.extent, from.rank}, ") to ", to.label, " (",
        Shape{to.extent, to.rank}, "): ", why, detail});
}

bool overlap(const StridedArray& a, const StridedArray& b) {
  return !are_apart(a, b) && Overlap(a, b).at(static_cast<std::int64_t>(start_of(b) - start_of(a)));
}

CopyPlan pack(CopyPlan plan, std::size_t CopyPlan::Dimension::*side) {
  std::size_t stride = 1;
  for (CopyPlan::Dimension& dimension : plan.dimension) {
    if (dimension.extent > 1) dimension.*side = stride;
    stride *= dimension.extent;
  }
  return plan;
}

}  // namespace

CopyPlan with_packed_destination(CopyPlan plan) { return pack(plan, &CopyPlan::Dimension::to); }
CopyPlan with_packed_source(CopyPlan plan) { return pack(plan, &CopyPlan::Dimension::from); }

bool is_in_step(const CopyPlan& plan) {
  return std::ranges::all_of(plan.dimension, [](const auto& d) { return d.to == d.from; });
}

std::size_t span_in_elements(const StridedArray& array) {
  std::size_t span = 1;
  for (std::size_t r = 0; r != array.rank; ++r) {
    if (array.extent[r] == 0) return 0;
    span += (array.extent[r] - 1) * array.stride[r];
  }
  return span;
}

void for_each_row(const CopyPlan& plan, FunctionRef<std::size_t, std::size_t> visit) {
  std::array<std::size_t, max_rank> index{};
  std::size_t to = 0, from = 0;
  for (std::size_t done = 0; done < plan.size; done += plan.dimension[0].extent) {
    visit(to, from);
    for (std::size_t r = 1; r < max_rank; ++r) {
      const CopyPlan::Dimension& dimension = plan.dimension[r];
      to += dimension.to;
      from += dimension.from;
      if (++index[r] != dimension.extent) break;
      index[r] = 0;
      to -= dimension.extent * dimension.to;
      from -= dimension.extent * dimension.from;
    }
  }
}

void for_each_offset(const CopyPlan& plan, FunctionRef<std::size_t, std::size_t> visit) {
  const CopyPlan::Dimension& row = plan.dimension[0];
  for_each_row(plan, [&](std::size_t to, std::size_t from) {
    for (std::size_t i = 0; i < row.extent; ++i) visit(to + i * row.to, from + i * row.from);
  });
}

CopyPlan plan_common_corner(const StridedArray& to, const StridedArray& from) {
  CopyPlan plan;
  if (to.data == nullptr || from.data == nullptr) return plan;
  std::array<CopyPlan::Dimension, max_rank> sorted;
  std::size_t count = 0;
  plan.size = 1;
  for (std::size_t r = 0; r < to.rank; ++r) {
    const CopyPlan::Dimension next{std::min(to.extent[r], from.extent[r]), to.stride[r], from.stride[r]};
    plan.size *= next.extent;
    if (next.extent == 1) continue;
    std::size_t place = count++;
    for (; place > 0 && sorted[place - 1].to > next.to; --place) sorted[place] = sorted[place - 1];
    sorted[place] = next;
  }

  CopyPlan::Dimension* last = plan.dimension;
  *last = sorted[0];
  for (std::size_t r = 1; r < count; ++r) {
    if (sorted[r].to == last->to * last->extent && sorted[r].from == last->from * last->extent) {
      last->extent *= sorted[r].extent;
    } else {
      *++last = sorted[r];
    }
  }
  return plan;
}

void check_copy(const StridedArray& to, const StridedArray& from) {
  for (std::size_t r = 0; r < to.rank; ++r) {
    if (to.extent[r] != from.extent[r]) refuse_copy(to, from, "the extents differ in dimension ", r);
  }
  if ((to.data == nullptr) != (from.data == nullptr) && std::count(to.extent, to.extent + to.rank, 0) == 0)
    refuse_copy(to, from, to.data == nullptr ? "the destination" : "the source", " is not allocated");
}

bool are_apart(const StridedArray& a, const StridedArray& b) {
  return end_of(a) <= start_of(b) || end_of(b) <= start_of(a);
}

CopyPlan plan_copy(const StridedArray& to, const StridedArray& from, bool same_type) {
  check_copy(to, from);
  const CopyPlan plan = plan_common_corner(to, from);
  if (plan.size == 0) return plan;

  if (is_in_step(plan) && to.data == from.data && to.element_bytes == from.element_bytes)
    return same_type ? CopyPlan() : plan;
  if (overlap(to, from)) refuse_copy(to, from, "their elements overlap");
  return plan;
}

CopyPlan plan_fill(const StridedArray& to) {
  StridedArray value = to;
  std::ranges::fill(value.stride, 0);
  return plan_common_corner(to, value);
}

}  // namespace heddle::detail
