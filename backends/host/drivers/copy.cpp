#include <heddle/backends/host/drivers/copy.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include <heddle/backends/host/drivers/copy_bytes.hpp>
#include <heddle/backends/host/drivers/distribute.hpp>
#include <heddle/backends/host/memory/block_sizes.hpp>
#include <heddle/memory/resource.hpp>
#include <heddle/tools/events.hpp>

namespace heddle::detail::host {
namespace {

using Dimension = CopyPlan::Dimension;

/// Cuts a plan into two-dimensional tiles, numbered with the destination's rows running fastest.
class Tiling {
 public:
  Tiling(const CopyEnds& ends, const CopyPlan& plan, const BlockSizes& sizes, unsigned threads)
      : ends_(ends), uncached_(plan.size * ends.to_bytes >= sizes.uncached_copy_bytes) {
    std::ranges::copy(plan.dimension, dimensions_.begin());
    while (rank_ > 2 && dimensions_[rank_ - 1].extent == 1) --rank_;

    // If the source runs fastest along another dimension, a tile spans both, so that it uses cache lines whole.
    std::size_t fastest = 0;
    for (std::size_t r = 1; r < rank_; ++r) {
      if (dimensions_[r].extent > 1 && dimensions_[r].from < dimensions_[fastest].from) fastest = r;
    }
    if (fastest > 1) std::rotate(&dimensions_[1], &dimensions_[fastest], &dimensions_[fastest] + 1);
    const std::size_t element = std::max(ends.to_bytes, ends.from_bytes);
    const auto elements_in = [element](std::size_t bytes) { return std::max<std::size_t>(1, bytes / element); };
    const bool buffered = fastest != 0 && ends.copy_tile == nullptr;
    std::size_t area = elements_in(buffered ? sizes.transposed_tile_bytes : sizes.copy_tile_bytes);
    // Tiles that are too few for the threads shrink, as far as they stay efficient.
    if (plan.size > area && plan.size < area * threads)
      area = std::max(std::bit_floor(plan.size / threads), elements_in(fastest == 0 ? 4 << 10 : 16 << 10));
    const std::size_t row =
        fastest == 0 ? area : std::max(elements_in(transposed_row_bytes), std::bit_floor(area / dimensions_[1].extent));
    step_.fill(1);
    step_[0] = std::min(row, dimensions_[0].extent);
    step_[1] = std::min(area / step_[0], dimensions_[1].extent);
    is_flat_ = rank_ == 2 && dimensions_[1].extent == 1;
    for (std::size_t r = 0; r < rank_; ++r) tiles_[r] = divide_up(dimensions_[r].extent, step_[r]);
  }

  std::uint64_t count() const {
    std::uint64_t product = 1;
    for (std::size_t r = 0; r < rank_; ++r) product *= tiles_[r];
    return product;
  }

  /// The bytes in a tile, if the copy is of one run of plain bytes, and else 0.
  std::size_t contiguous_tile() const {
    const bool contiguous = is_flat_ && dimensions_[0].to == 1 && dimensions_[0].from == 1;
    return contiguous && ends_.copy_tile == nullptr ? step_[0] * ends_.to_bytes : 0;
  }
  bool uncached() const { return uncached_; }

  void copy(std::uint64_t first, std::uint64_t last) const {
    // Neighbouring tiles of a flat run go in one call.
    const std::uint64_t at_once = is_flat_ ? last - first : 1;
    for (std::uint64_t tile = first; tile < last; tile += at_once) {
      std::array<std::size_t, max_rank> start{};
      std::size_t to = 0, from = 0, rest = tile;
      for (std::size_t r = 0; r < rank_; rest /= tiles_[r], ++r) {
        start[r] = rest % tiles_[r] * step_[r];
        to += start[r] * dimensions_[r].to;
        from += start[r] * dimensions_[r].from;
      }
      Dimension inner = dimensions_[0], outer = dimensions_[1];
      inner.extent = std::min<std::uint64_t>(step_[0] * at_once, inner.extent - start[0]);
      outer.extent = std::min(step_[1], outer.extent - start[1]);
      char* const out = static_cast<char*>(ends_.to) + to * ends_.to_bytes;
      const char* const in = static_cast<const char*>(ends_.from) + from * ends_.from_bytes;
      if (ends_.copy_tile != nullptr) {
        ends_.copy_tile(out, in, inner, outer);
      } else {
        copy_tile_bytes(out, in, ends_.to_bytes, inner, outer, uncached_);
      }
    }
  }

 private:
  CopyEnds ends_;
  std::array<Dimension, max_rank> dimensions_;
  std::array<std::size_t, max_rank> step_{}, tiles_{};
  std::size_t rank_ = max_rank;
  bool is_flat_ = false, uncached_;
};

constinit CostHistory copy_history = {}, zero_history = {};

}  // namespace

void drive_copy(const Call& call, Instance& instance, const CopyEnds& ends, const CopyPlan& plan) {
  const Session session(instance, call);
  if (plan.size == 0) return;
  const Tiling tiling(ends, plan, block_sizes(), static_cast<unsigned>(session.threads()));
  const Launch launch{call, &instance, plan.size * ends.to_bytes / 8};
  const Units tiles{0, tiling.count()};
  if (const std::size_t tile = tiling.contiguous_tile(); tile > 0) {
    // A worker then fetches one cache line of description, where the tiling would be six.
    return distribute(session, launch, copy_history, tiles,
                      [to = static_cast<char*>(ends.to), from = static_cast<const char*>(ends.from), tile,
                       all = plan.size * ends.to_bytes, uncached = tiling.uncached()](
                          std::uint64_t first, std::uint64_t last, const MemberState* /*member*/) {
                        const std::size_t start = first * tile,
                                          bytes = std::min<std::uint64_t>(last * tile, all) - start;
                        copy_tile_bytes(to + start, from + start, 1, {bytes, 1, 1}, {}, uncached);
                      });
  }
  distribute(
      session, launch, copy_history, tiles,
      [&tiling](std::uint64_t first, std::uint64_t last, const MemberState* /*member*/) { tiling.copy(first, last); });
}

void drive_zero(const Call& call, Instance& instance, void* data, std::size_t bytes, bool untouched) {
  if (tools::awaits(call) && bytes != 0)
    return tools::report_kernel(call, device_word(instance),
                                [&] { drive_zero(call, instance, data, bytes, untouched); });
  constexpr std::size_t page = 4096;  // No system has smaller pages.
  char* const start = static_cast<char*>(data);
  if (bytes <= 8 * page) {
    std::memset(start, 0, bytes);
    return;
  }
  Memory{data, untouched}.will_fill(bytes);
  const Session session(instance, call);
  distribute(session, {call, &instance, bytes / 8}, zero_history, Units{0, bytes, page},
             [start, untouched](std::uint64_t first, std::uint64_t last, const MemberState* /*member*/) {
               if (untouched) {
                 for (std::uint64_t at = first; at < last; at += page) start[at] = 0;
               } else {
                 std::memset(start + first, 0, last - first);
               }
             });
}

}  // namespace heddle::detail::host
