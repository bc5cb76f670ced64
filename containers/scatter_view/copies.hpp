// How many copies of its elements a ScatterView keeps, and the kernel that joins them.
#pragma once

#include <cstddef>
#include <new>
#include <type_traits>

#include <heddle/base/rounding.hpp>
#include <heddle/containers/scatter_view/guests.hpp>
#include <heddle/containers/scatter_view/value.hpp>
#include <heddle/core.hpp>

namespace heddle {
namespace Experimental {

/// Sets the most bytes that a new `ScatterView` allocates up front for its copies, and returns the old budget. Above
/// it, a thread gets its copy when it first updates, and a sum of numbers takes memory only for the pages that are
/// written. The default is half of the process's share of memory, and at least 1 GiB.
std::size_t set_scatter_budget(std::size_t bytes);

}  // namespace Experimental

namespace detail {

struct ScatterCopies {
  /// The calling thread's copy, which no other thread updates.
  template <class T>
  HEDDLE_DETAIL_INLINE T* own(T* first) const {
    const std::size_t offset = stride * static_cast<unsigned>(running_worker().id);
    if (__builtin_expect(running_worker().sharers == threads, true)) return first + offset;
    return static_cast<T*>(ScatterGuests::own_copy(guests));
  }

  int count = 1;
  int threads = -1;        ///< In a launch on a pool of this size, a thread has the copy of its number. -1 for no size.
  std::size_t stride = 0;  ///< Elements from one copy to the next. No two copies share a cache line.
  ScatterGuests* guests = nullptr;  ///< Null unless it is duplicated on the host.
};

/// `threads` is 0 for a GPU.
ScatterCopies plan_scatter_copies(std::size_t elements, std::size_t element_bytes, int threads);

/// Gives `owner` the memory of the planned copies and of their guests. Plain elements are left to be reset.
template <AtomicOp op, class T, class MemorySpace, class Instance>
T* allocate_scatter_copies(Allocation& owner, Label name, const Instance& space, ScatterCopies& copies) {
  const ScatterElements elements{sizeof(T),
                                 [](void* data, std::size_t count) {
                                   for (std::size_t i = 0; i < count; ++i)
                                     ::new (static_cast<T*>(data) + i) T(detail::scatter_identity<op, T>());
                                 },
                                 [](void* data, std::size_t count) {
                                   for (std::size_t i = 0; i < count; ++i) static_cast<T*>(data)[i].~T();
                                 },
                                 op == AtomicOp::add && starts_as_zeros<T>};
  const std::size_t count = copies.count * copies.stride, bytes = ScatterGuests::allocation_bytes(sizeof(T), count);
  Memory memory{};
  owner = Allocator<MemorySpace>::allocate(name, bytes, alignof(T), memory, space, nullptr);
  memory.will_fill(bytes);
  if constexpr (!std::is_trivially_copyable_v<T>) elements.start(memory.data, count);
  copies.guests = ScatterGuests::make(memory.data, elements, copies.count, copies.stride);
  owner.destroy_with([](Label /*name*/, void* data, std::size_t size) { ScatterGuests::destroy(data, size); }, bytes);
  return static_cast<T*>(memory.data);
}

template <class Instance>
void clear_written_pages(const Instance& space, void* data, std::size_t bytes) {
  const RangePolicy<Instance, IndexType<std::size_t>> pages(space, 0,
                                                            detail::divide_up(bytes, ClearWrittenPages::page));
  heddle::parallel_for("heddle::ScatterView::reset", pages, ClearWrittenPages{data});
}

/// The length of a run of JoinCopies on the host. With many copies it is short, so that few elements use many threads.
std::size_t scatter_run(std::size_t elements, int copies, int threads);

/// Fails unless `to` has every element of `from`.
void check_contribution(const StridedArray& to, const StridedArray& from);

/// Joins `copies` arrays, each `stride` after the last, into another. An iteration is a run of the first dimension.
template <AtomicOp op, class T, bool InRuns>
struct JoinCopies {
  HEDDLE_FUNCTION std::size_t length() const { return InRuns ? run_length : 1; }
  HEDDLE_FUNCTION std::size_t runs_in_row() const { return (plan.dimension[0].extent + length() - 1) / length(); }
  std::size_t runs() const { return plan.size == 0 ? 0 : plan.size / plan.dimension[0].extent * runs_in_row(); }

  HEDDLE_FUNCTION void operator()(std::size_t run) const {
    const CopyPlan::Dimension inner = plan.dimension[0];
    const std::size_t first = run % runs_in_row() * length(),
                      count = inner.extent - first < length() ? inner.extent - first : length();
    T* into = to + first * inner.to;
    const T* source = from + first * inner.from;
    for (std::size_t r = 1, rest = run / runs_in_row(); rest != 0; rest /= plan.dimension[r++].extent) {
      into += rest % plan.dimension[r].extent * plan.dimension[r].to;
      source += rest % plan.dimension[r].extent * plan.dimension[r].from;
    }
    for (int copy = 0; copy < copies; ++copy) {
      for (std::size_t i = 0; i < count; ++i)
        detail::apply_op<op>(into[i * inner.to], source[copy * stride + i * inner.from]);
    }
  }

  T* to;
  const T* from;
  CopyPlan plan;
  int copies;
  std::size_t stride, run_length;
};

}  // namespace detail
}  // namespace heddle
