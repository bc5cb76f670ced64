// A graph of work in the form that launches use, and how host threads share its items.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/base/label.hpp>
#include <heddle/base/macros.hpp>

namespace heddle::detail::work_graph {

using Item = std::int32_t;

/// Arrays that follow each other in one block of words, so that one copy takes them to a device.
struct GraphPlan {
  /// Where the successors of each item start, and one more.
  HEDDLE_FUNCTION Item* starts() const { return words; }
  HEDDLE_FUNCTION Item* successors() const { return starts() + items + 1; }
  /// The items, each after all that it waits for.
  HEDDLE_FUNCTION Item* order() const { return successors() + edges; }
  /// How many edges lead to each item.
  HEDDLE_FUNCTION Item* needs() const { return order() + items; }
  /// A kernel on a device counts these copies of `needs` down, and draws places in `order` from the ticket. It leaves
  /// both as it found them.
  HEDDLE_FUNCTION Item* waiting() const { return needs() + items; }
  HEDDLE_FUNCTION Item* ticket() const { return waiting() + items; }

  std::size_t word_count() const { return 4 * static_cast<std::size_t>(items) + static_cast<std::size_t>(edges) + 2; }

  Item* words = nullptr;
  Item items = 0, edges = 0;
};

/// Fills the rest of a plan on the host, which has its starts and successors and is otherwise 0. A cycle is an error.
void complete(const GraphPlan& plan, Label graph);

/// The items of one launch on the host that are ready to run.
class ReadyItems {
 public:
  static constexpr Item none = -1;

  ReadyItems(const GraphPlan& plan, int workers);
  ReadyItems(const ReadyItems&) = delete;
  ReadyItems& operator=(const ReadyItems&) = delete;
  ~ReadyItems();

  /// One thread's part in the launch. It waits only for threads that are running an item, so workers may also come
  /// one after the other.
  class Worker {
   public:
    explicit Worker(ReadyItems& ready) : ready_(ready) {}
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    /// If its item has thrown, the other workers stop too.
    ~Worker();

    /// Marks the item that it last returned as finished, and returns another, or `none` once all are finished.
    Item next();

   private:
    Item take_from_queue();

    ReadyItems& ready_;
    Item running_ = none;
    Item finished_ = 0;  ///< Those that the other workers have not been told of.
  };

 private:
  struct Queue;
  GraphPlan plan_;
  Queue* queue_ = nullptr;  ///< Owned. A lone worker has none, and follows the plan's order.
};

}  // namespace heddle::detail::work_graph
