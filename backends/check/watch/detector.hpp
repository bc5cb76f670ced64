// Checks each access of a kernel against the cells that it touches.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <heddle/backends/check/report/reporter.hpp>
#include <heddle/backends/check/watch/heap.hpp>
#include <heddle/backends/check/watch/host_side.hpp>
#include <heddle/backends/check/watch/order.hpp>

namespace heddle::detail::check {

inline constexpr std::size_t resident_blocks = 4, most_shared_bytes = 64 << 10;

class Detector {
 public:
  Detector(Heap& heap, History& history, HostSide& host, Reporter& reporter);

  /// The arena's size, or 0 to turn the quick path off: it cannot tell another device's memory from this one's.
  std::size_t quick_limit() const {
    return heap_.has_memory_beside(order_.operation().device) ? 0 : arena.memory.bytes;
  }

  // What the machine does. The arguments are the kernel's body and functor.
  void begin(DeviceOperation& operation, Extent arguments);
  void end();
  char* shared_memory(std::size_t slot) const { return shared_[slot]; }
  RunningBlock& admit(std::size_t slot, unsigned block);
  void next_team(RunningBlock& running_block, unsigned tick);
  void dismiss(RunningBlock& running_block);
  /// From here on, accesses are this thread's.
  void follow(Strand& strand) {
    settle();
    carries_unwritten_ = false;
    strand_ = &strand;
    kernel_state.now = strand.stamp << stamp_shift;
  }
  Order& order() { return order_; }

  // What the running thread does.
  void access(Extent extent, Use use, std::uintptr_t code) { access(extent, use, code, !writes(use)); }
  /// A shortcut for a read of a cell that many threads of teams read. False if it does not apply.
  bool joins_readers(ShadowCell& cell, std::uintptr_t code) const;
  /// `memory_order` is one of the __ATOMIC_ constants.
  void atomic(Extent extent, bool reads, bool writes, int memory_order, std::uintptr_t code);
  void fence(int memory_order);
  Purpose purpose() const { return strand_->purpose; }
  void set_purpose(Purpose purpose) { strand_->purpose = purpose; }
  /// The thread is about to compare and exchange here, so its plain reads of these bytes were guesses.
  void note_guesses(Extent extent);
  void note_scratch_padding(std::uintptr_t end, std::size_t padding);
  void note_refused_scratch(std::size_t wanted, std::size_t left);
  /// Describes the team's last request for scratch that did not fit. Empty if there was none.
  std::string refused_scratch() const;
  /// Memory from `new` or `malloc` in a kernel is the device's. It is not checked.
  void note_device_heap(Extent extent) { device_heap_[extent.start] = extent.bytes; }
  void forget_device_heap(std::uintptr_t start) { device_heap_.erase(start); }

  std::string name_of_memory(std::uintptr_t address) const;
  /// After this the launch's results mean nothing, so it gives no more reports.
  void mute() { is_muted_ = true; }

 private:
  /// A lower address is taken for a null pointer plus an offset.
  static constexpr std::uintptr_t lowest_address = 1 << 16;

  struct Access {
    Extent extent;
    Use use;
    std::uintptr_t code;
    Stamp stamp;
    bool in_engine;
  };
  struct Race {
    Record other = nothing;
    std::uintptr_t address = 0;
    Distance distance = Distance::ordered;
  };
  /// A race in words.
  struct Finding {
    const Bug* bug;
    std::string memory;
    std::vector<ReportedAccess> accesses;
  };

  void access(Extent extent, Use use, std::uintptr_t code, bool needs_value);
  void check_cell(ShadowCell& cell, Extent bytes, const Access& access, Race& race, Race& race_if_changed);
  void check_unwritten(const Region& region, const Access& access);
  void check_host_memory(Extent extent, Use use, std::uintptr_t code);
  void update_finished();

  // In detector_guesses.cpp.
  void suspect(const Access& access, const Race& race);
  void report_suspects();

  // In detector_scratch.cpp.
  void open_scratch(RunningBlock& running_block);
  bool strays_from_scratch(Extent extent, Use use) const;

  /// A hook runs before its store, so what depends on the value waits for the thread's next write or pause.
  void settle() {
    if (kernel_state.write_limit == 0) settle_write();
  }
  void settle_write();

  // In detector_reports.cpp.
  ReportedAccess own_access(Use use, Trace trace) const;
  void report(const Bug& bug, std::uintptr_t address, Use use, std::uintptr_t code);
  const DeviceOperation& operation_of(const Race& race) const;
  const Bug& bug_of(const Access& access, const Race& race) const;
  bool hides(const Access& access, const Race& race) const;
  Finding describe(const Access& access, const Race& race, bool is_on_stack) const;
  void report_race(const Access& access, const Race& race, bool is_on_stack);

  Heap& heap_;
  History& history_;
  HostSide& host_;
  Reporter& reporter_;
  Order order_;
  std::array<char*, resident_blocks> shared_{};
  std::array<RunningBlock, resident_blocks> running_blocks_{};
  Strand* strand_ = nullptr;
  bool is_muted_ = false, saw_canary_ = false, has_fresh_constants_ = false;
  std::set<const KernelEntry*> unchecked_;

  Access last_write_{};
  Race race_if_changed_;
  std::vector<char> bytes_before_;
  /// The library's own copies may read what was never written, and their destinations are then unwritten too.
  bool is_copy_ = false, carries_unwritten_ = false;

  std::set<unsigned> guess_sites_;  ///< Plain reads that some thread has followed with a compare-and-exchange.
  /// The launch's races of a plain read with an atomic write, by the sites of the two.
  std::map<std::pair<unsigned, unsigned>, Finding> suspects_;

  std::vector<Extent> constants_;
  std::map<std::uintptr_t, std::size_t> device_heap_;
};

/// Null unless accesses are watched.
extern constinit Detector* detector;
/// Whether any of the program was compiled with the instrumentation.
extern constinit bool has_instrumented_code;

}  // namespace heddle::detail::check
