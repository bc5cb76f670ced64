// A policy whose iterations wait for each other, along the edges of a graph.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstdint>

#include <heddle/containers/crs.hpp>
#include <heddle/containers/work_graph/plan.hpp>
#include <heddle/core.hpp>

#ifdef HEDDLE_DETAIL_HAS_DEVICE
#include <heddle/containers/work_graph/gpu_walker.hpp>
#endif

namespace heddle {
namespace detail::work_graph {

template <class Policy, class Functor>
struct RunOnDevice;

/// Each iteration is a worker.
template <class Policy, class Functor>
struct RunOnHost {
  void operator()(Item /*worker*/) const {
    ReadyItems::Worker worker(*ready);
    for (Item item = worker.next(); item != ReadyItems::none; item = worker.next())
      detail::invoke_tagged<typename Policy::work_tag>(functor, static_cast<typename Policy::index_type>(item));
  }
  Functor functor;
  ReadyItems* ready;
};

}  // namespace detail::work_graph

/// A policy for `parallel_for` whose iterations wait for each other. Each row of a `Crs` is an iteration, and its
/// entries are those that may start only after it. The policy keeps a copy of the graph, and can be launched any number
/// of times.
template <class... Traits>
class WorkGraphPolicy : public detail::PolicyBase<WorkGraphPolicy<Traits...>, Traits...> {
  using Base = detail::PolicyBase<WorkGraphPolicy, Traits...>;
  using Item = detail::work_graph::Item;

 public:
  using typename Base::execution_space;
  using typename Base::index_type;
  using self_type = WorkGraphPolicy;
  using member_type = index_type;
  using memory_space = typename execution_space::memory_space;
  using graph_type = Crs<index_type, execution_space, void, index_type>;

  /// Waits for all earlier work. Throws if the graph has a cycle, or an entry that is not one of its rows.
  WorkGraphPolicy(const graph_type& graph) : WorkGraphPolicy(execution_space(), graph) {}
  WorkGraphPolicy(const execution_space& space, const graph_type& graph) : Base(space) {
    const auto starts = heddle::create_mirror_view_and_copy(HostSpace(), graph.row_map);
    const auto entries = heddle::create_mirror_view_and_copy(HostSpace(), graph.entries);
    const std::size_t items = starts.size() == 0 ? 0 : starts.size() - 1;
    const detail::Label name = graph.entries.impl_label();
    if (!detail::Number(items).fits<Item>() || !detail::Number(entries.size()).fits<Item>()) {
      detail::fail({"WorkGraphPolicy of the graph ", name, ": it has ", items, " items and ", entries.size(),
                    " edges, but the most of each is ", INT32_MAX});
    }
    if (const std::uint64_t columns = detail::crs::count_columns("WorkGraphPolicy", graph, space); columns > items) {
      detail::fail({"WorkGraphPolicy of the graph ", name, ": an edge leads to item ", columns - 1,
                    ", but there are only ", items, " items"});
    }

    plan_ = {nullptr, static_cast<Item>(items), static_cast<Item>(entries.size())};
    const View<Item*, detail::Dependent<HostSpace, Base>> on_host("WorkGraphPolicy", plan_.word_count());
    plan_.words = on_host.data();
    for (std::size_t k = 0; k < starts.size(); ++k) plan_.starts()[k] = static_cast<Item>(starts(k));
    for (std::size_t k = 0; k < entries.size(); ++k) plan_.successors()[k] = static_cast<Item>(entries(k));
    detail::work_graph::complete(plan_, name);
    words_ = heddle::create_mirror_view_and_copy(heddle::view_alloc(space, memory_space()), on_host);
    space.fence();
    plan_.words = words_.data();
  }

  template <class Functor>
  void impl_launch(const detail::Call& call, const Functor& functor) const {
    using namespace detail::work_graph;
    using Range = RangePolicy<execution_space, IndexType<Item>, typename Base::launch_bounds>;
    using Engine = detail::Backend<execution_space>;
    if constexpr (detail::runs_on_host<execution_space>) {
      const int threads = execution_space::concurrency(this->space());
      const int workers = threads < plan_.items ? threads : plan_.items;
      ReadyItems ready(plan_, workers);
      Engine::for_each(call, Range(this->space(), 0, workers), RunOnHost<WorkGraphPolicy, Functor>{functor, &ready});
    } else {
      Engine::for_each(call, Range(this->space(), 0, plan_.items),
                       RunOnDevice<WorkGraphPolicy, Functor>{functor, plan_});
    }
  }

 private:
  friend detail::PolicyAccess;
  using Arguments = detail::TypeList<index_type>;
  void check(const detail::Call& /*call*/) const {}

  View<Item*, memory_space> words_;
  detail::work_graph::GraphPlan plan_;
};

template <class... Traits>
inline constexpr bool detail::is_work_graph_policy<WorkGraphPolicy<Traits...>> = true;

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
