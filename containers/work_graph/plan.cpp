#include <heddle/containers/work_graph/plan.hpp>

#include <algorithm>
#include <atomic>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <heddle/base/error.hpp>
#include <heddle/containers/hand_off.hpp>

namespace heddle::detail::work_graph {
namespace {

std::span<const Item> successors_of(const GraphPlan& plan, Item item) {
  return {plan.successors() + plan.starts()[item], plan.successors() + plan.starts()[item + 1]};
}

/// Each item that still waits does so for another such item, so going back from any of them leads into a cycle.
[[noreturn]] void refuse_cycle(const GraphPlan& plan, Label graph) {
  std::vector<Item> before(plan.items);
  Item first = 0;
  for (Item item = 0; item < plan.items; ++item) {
    if (plan.waiting()[item] == 0) continue;
    first = item;
    for (const Item after : successors_of(plan, item)) before[after] = item;
  }
  for (Item step = 0; step < plan.items; ++step) first = before[first];
  std::vector<Item> cycle{first};
  while (before[cycle.back()] != first) cycle.push_back(before[cycle.back()]);
  std::ranges::reverse(cycle);
  std::rotate(cycle.begin(), std::ranges::min_element(cycle), cycle.end());

  constexpr std::size_t most_shown = 8;
  std::string path;
  for (std::size_t k = 0; k < std::min(cycle.size(), most_shown); ++k) path += std::to_string(cycle[k]) + " -> ";
  if (cycle.size() > most_shown) path += "... -> ";
  fail({"WorkGraphPolicy of the graph ", graph, ": the items ", path.c_str(), cycle[0], " form a cycle of length ",
        cycle.size(), ", so none of them could start"});
}

}  // namespace

void complete(const GraphPlan& plan, Label graph) {
  for (Item item = 0; item < plan.items; ++item) {
    for (const Item after : successors_of(plan, item)) ++plan.needs()[after];
  }
  std::copy_n(plan.needs(), plan.items, plan.waiting());
  Item listed = 0;
  for (Item item = 0; item < plan.items; ++item) {
    if (plan.needs()[item] == 0) plan.order()[listed++] = item;
  }
  for (Item place = 0; place < listed; ++place) {
    for (const Item after : successors_of(plan, plan.order()[place])) {
      if (--plan.waiting()[after] == 0) plan.order()[listed++] = after;
    }
  }
  if (listed < plan.items) refuse_cycle(plan, graph);
  std::copy_n(plan.needs(), plan.items, plan.waiting());
}

/// Each slot is written once and read once. A worker draws the number of a slot, and waits until that is filled.
struct ReadyItems::Queue {
  Queue(const GraphPlan& plan, int workers)
      : waiting(plan.items), slots(static_cast<std::size_t>(plan.items) + workers), unfinished(plan.items) {
    std::size_t roots = 0;
    for (std::atomic<Item>& slot : slots) slot.store(none, std::memory_order_relaxed);
    for (Item item = 0; item < plan.items; ++item) {
      waiting[item].store(plan.needs()[item], std::memory_order_relaxed);
      if (plan.needs()[item] == 0) slots[roots++].store(item, std::memory_order_relaxed);
    }
    filled = roots;
  }

  std::vector<std::atomic<Item>> waiting, slots;
  std::atomic<bool> is_abandoned{false};
  alignas(64) std::atomic<std::size_t> drawn{0};
  alignas(64) std::atomic<std::size_t> filled{0};
  alignas(64) std::atomic<Item> unfinished;
};

ReadyItems::ReadyItems(const GraphPlan& plan, int workers)
    : plan_(plan), queue_(workers > 1 ? new Queue(plan, workers) : nullptr) {}
ReadyItems::~ReadyItems() { delete queue_; }

ReadyItems::Worker::~Worker() {
  if (running_ != none && ready_.queue_ != nullptr) ready_.queue_->is_abandoned = true;
}

Item ReadyItems::Worker::next() {
  const GraphPlan& plan = ready_.plan_;
  if (ready_.queue_ == nullptr) return finished_ < plan.items ? plan.order()[finished_++] : none;

  Queue& queue = *ready_.queue_;
  Item kept = none;  // The worker keeps one of the items that it makes ready, whose inputs are in its cache.
  if (running_ != none) {
    ++finished_;
    for (const Item after : successors_of(plan, running_)) {
      if (queue.waiting[after].fetch_sub(1, std::memory_order_acq_rel) != 1) continue;
      if (kept == none)
        kept = after;
      else
        queue.slots[queue.filled.fetch_add(1, std::memory_order_relaxed)].store(after, std::memory_order_release);
    }
  }
  if (queue.is_abandoned) return running_ = none;
  return running_ = kept != none ? kept : take_from_queue();
}

Item ReadyItems::Worker::take_from_queue() {
  Queue& queue = *ready_.queue_;
  const std::atomic<Item>& slot = queue.slots[queue.drawn.fetch_add(1, std::memory_order_relaxed)];
  for (unsigned tries = 0;; ++tries) {
    if (const Item item = slot.load(std::memory_order_acquire); item != none) return item;
    if (finished_ != 0) queue.unfinished -= std::exchange(finished_, 0);
    if (queue.unfinished == 0 || queue.is_abandoned) return none;
    back_off(tries);
  }
}

}  // namespace heddle::detail::work_graph
