// The items of a work graph on a device, in one kernel with an iteration for each.
//
// An iteration draws the next place in the plan's order when it starts. So all that its item waits for is held by
// threads that are already running, however few blocks are resident.
#pragma once

#include <heddle/backends/gpu/simt.hpp>
#include <heddle/containers/hand_off.hpp>
#include <heddle/containers/work_graph/plan.hpp>
#include <heddle/core.hpp>

namespace heddle::detail::work_graph {

template <class Policy, class Functor>
struct RunOnDevice {
  /// Lets the successors go on, also where Check cuts an item short after a report.
  struct Finish {
    HEDDLE_FUNCTION ~Finish() {
      heddle::store_fence();
      for (Item k = plan.starts()[item]; k < plan.starts()[item + 1]; ++k)
        heddle::atomic_dec(plan.waiting() + plan.successors()[k]);
    }
    Dependent<GraphPlan, Policy> plan;
    Item item;
  };

  HEDDLE_FUNCTION void operator()(Item /*iteration*/) const {
    const Item place = heddle::atomic_fetch_inc(plan.ticket());
    if (place == plan.items - 1) heddle::atomic_store(plan.ticket(), 0);
    const Item item = plan.order()[place];
    HEDDLE_DETAIL_ITERATION(item, run_when_ready(item));  // So Check reports an item by its own number.
    heddle::atomic_store(plan.waiting() + item, plan.needs()[item]);
  }

  HEDDLE_FUNCTION void run_when_ready(Item item) const {
    detail::keep_trying([&] {
      if (heddle::atomic_load(plan.waiting() + item) != 0) return simt::pause(), false;
      heddle::load_fence();
      const Finish finish{plan, item};
      detail::invoke_tagged<typename Policy::work_tag>(functor, static_cast<typename Policy::index_type>(item));
      return true;
    });
  }

  Functor functor;
  Dependent<GraphPlan, Policy> plan;
};

}  // namespace heddle::detail::work_graph
