// A scan goes through its range in tiles that fit in cache: it sums a tile's leaves, takes the carry from the tile
// before, passes it on, and makes the final pass while the data is still near. Leaves fix the bits; tiles do not.
#include <algorithm>
#include <atomic>

#include <heddle/backends/host/block_sizes.hpp>
#include <heddle/backends/host/cost.hpp>
#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/leaves.hpp>
#include <heddle/space/tools/events.hpp>

namespace heddle::detail::host {
namespace {

class Scan {
 public:
  Scan(const Launch& launch, const Kernel& sum, PieceFunction emit, const Values& values,
       const ScanOperations& operations)
      : sum_(sum),
        emit_{emit, sum.functor, sum.walker},
        values_(values),
        operations_(operations),
        size_(launch.size),
        leaf_(std::min(leaf_size(launch), longest_leaf)),
        shared_(values, 1) {
    operations.start(values.reduction, carry());
  }

  Units leaves() const { return {0, divide_up(size_, leaf_)}; }

  /// The join of everything so far; at the end, the last value that the functor saw.
  char* carry() const { return shared_[0]; }

  void alone(Units leaves) const {
    if (values_.operations.exact) return emit_(piece(leaves, carry()));  // No sums are needed: one pass will do.
    Chain chain;
    work(leaves, chain, 0, 1);
  }

  void together(const Session& session, Units leaves, Stopwatches watches) const {
    Chain chain;
    session.fork(session.threads(), [this, leaves, watches, &chain](int worker, int workers) {
      try {
        watches.time(worker, workers,
                     [&] { work(leaves, chain, static_cast<unsigned>(worker), static_cast<unsigned>(workers)); });
      } catch (...) {
        chain.broken = true;
        throw;
      }
    });
  }

 private:
  static constexpr std::uint64_t longest_leaf = 1024;

  struct alignas(64) Chain {
    std::atomic<std::uint64_t> turn{0};  ///< The tile that may use the carry.
    std::atomic<bool> broken{false};
  };

  /// Where any grouping gives the same bits, the leaves are taken as one, with one slot.
  Piece piece(Units leaves, char* slots) const {
    const bool as_one = values_.operations.exact;
    const std::uint64_t first = leaves.first * leaf_;
    return {.first = first,
            .last = first + std::min(leaves.size() * leaf_, size_ - first),
            .leaf = as_one ? longest_run : leaf_,
            .slots = slots,
            .slot_step = as_one ? 0 : values_.slot_bytes,
            .reduction = values_.reduction};
  }

  void work(Units leaves, Chain& chain, unsigned worker, unsigned workers) const {
    const BlockSizes& sizes = block_sizes();
    // Every worker gets as many tiles, of one length.
    const std::uint64_t longest = std::max<std::uint64_t>(
        1, std::min<std::uint64_t>(sizes.scan_iterations / leaf_, sizes.scan_slot_bytes / values_.slot_bytes));
    const std::uint64_t length = divide_up(leaves.size(), round_up(divide_up(leaves.size(), longest), workers));
    const Slots slots(values_, length + 1);
    for (std::uint64_t tile = worker; tile * length < leaves.size(); tile += workers) {
      const std::uint64_t first = leaves.first + tile * length;
      const Units mine{first, std::min(first + length, leaves.last)};
      const std::uint64_t count = values_.operations.exact ? 1 : mine.size();
      sum_(piece(mine, slots[1]));

      wait_until([&] { return chain.turn.load(std::memory_order_acquire) == tile || chain.broken; });
      if (chain.broken) return;
      operations_.prefixes(values_.reduction, carry(), slots[0], count, values_.slot_bytes);
      chain.turn.store(tile + 1, std::memory_order_release);

      emit_(piece(mine, slots[0]));
      if (mine.last == this->leaves().last) operations_.assign(values_.reduction, carry(), slots[count - 1]);
    }
  }

  Kernel sum_, emit_;
  const Values& values_;
  const ScanOperations& operations_;
  std::uint64_t size_, leaf_;
  Slots shared_;
};

}  // namespace

void drive_scan(const Launch& launch, const Kernel& sum, PieceFunction emit, History& history, const Values& values,
                const ScanOperations& scan) {
  if (tools::awaits(launch.call))
    return tools::report_kernel(launch.call, device_word(launch.instance),
                                [&] { drive_scan(launch, sum, emit, history, values, scan); });
  const Session session(launch.instance, launch.call);
  if (launch.size == 0) return values.finish(Slots(values, 1)[0], true);
  const Scan run(launch, sum, emit, values, scan);
  run_by_cost(
      session, history, launch.size, run.leaves(), [&](Units leaves) { run.alone(leaves); },
      [&](Units leaves, Stopwatches watches) { run.together(session, leaves, watches); });
  values.finish(run.carry(), false);
}

}  // namespace heddle::detail::host
