// One pass through memory scatters the rows into buckets of about equal size, and each is then sorted in cache.
#include <heddle/algorithms/sorting/radix.hpp>

#include <memory>
#include <vector>

#include <heddle/algorithms/sorting/radix_loops.hpp>
#include <heddle/base/rounding.hpp>
#include <heddle/memory/allocation.hpp>
#include <heddle/memory/host_space.hpp>

namespace heddle::detail::sorting {
namespace {

constexpr std::size_t rows_in_cache = 1 << 16, rows_worth_sharing = 1 << 13, rows_in_bucket = 1 << 12;
constexpr std::size_t most_buckets = 1024, samples_per_bucket = 8, blocks_summed_alone = 16;

/// RadixLoops without its types, so that the rest is compiled once.
struct Loops {
  std::uint64_t (*rank)(Ranking, RawRows, std::size_t);
  void (*move)(RawRows, RawRows, std::size_t);
  void (*reverse)(RawRows, std::size_t, std::size_t);
  std::size_t (*ascends_until)(Ranking, RawRows, std::size_t);
  bool (*descends)(Ranking, RawRows, std::size_t);
  Bounds (*bounds)(Ranking, RawRows, std::size_t);
  void (*histogram)(Ranking, RawRows, std::size_t, Buckets, std::size_t*);
  void (*scatter)(Ranking, RawRows, std::size_t, Buckets, std::size_t*, RawRows);
  void (*sort_cached)(Ranking, RawRows, RawRows, std::size_t, bool);
};

template <class Key, std::size_t ValueBytes, class L = RadixLoops<Key, ValueBytes>>
constexpr Loops loops_of{
    [](Ranking ranking, RawRows rows, std::size_t i) -> std::uint64_t { return L::rank(ranking, rows, i); },
    L::move,
    L::reverse,
    L::ascends_until,
    L::descends,
    L::bounds,
    L::histogram,
    L::scatter,
    L::sort_cached};

template <class Key>
const Loops& loops_with_values(std::size_t bytes) {
  return bytes == 0 ? loops_of<Key, 0> : bytes == 4 ? loops_of<Key, 4> : loops_of<Key, 8>;
}

const Loops& loops_for(RowFormat format) {
  if (format.key_bytes == 1) return loops_of<std::uint8_t, 0>;
  if (format.key_bytes == 2) return loops_of<std::uint16_t, 0>;
  return format.key_bytes == 4 ? loops_with_values<std::uint32_t>(format.value_bytes)
                               : loops_with_values<std::uint64_t>(format.value_bytes);
}

Ranking ranking_for(RowFormat format) {
  const std::uint64_t sign = std::uint64_t{1} << (8 * format.key_bytes - 1);
  return {format.kind == KeyKind::unsigned_integer ? 0 : sign, format.kind == KeyKind::floating_point ? sign - 1 : 0};
}

/// Sorts `count` rows with the help of as many spare ones.
struct Sorter {
  const Loops& loops;
  Ranking ranking;
  Workers workers;
  RawRows rows, spare;
  std::size_t count;
  bool into_spare;

  void sort() const {
    if (count == 0) return;
    if (count <= (workers.count > 1 ? rows_worth_sharing : rows_in_cache))
      return loops.sort_cached(ranking, rows, spare, count, into_spare);
    if (!sort_if_monotonic()) sort_buckets(scatter());
  }

 private:
  std::size_t blocks() const { return workers.count == 1 ? 1 : std::min(4 * workers.count, count / rows_in_bucket); }

  void share(std::size_t tasks, Task task) const {
    if (workers.count > 1) return workers.share(workers.space, tasks, task);
    for (std::size_t i = 0; i < tasks; ++i) task(i);
  }

  /// Calls work(block, first, length) for blocks that cover [0, total).
  template <class Work>
  void for_blocks(std::size_t total, const Work& work) const {
    const std::size_t parts = blocks();
    share(parts, [&](std::size_t b) { work(b, total * b / parts, total * (b + 1) / parts - total * b / parts); });
  }

  bool sort_if_monotonic() const {
    constexpr char up = 1, down = 2;
    std::vector<char> trends(blocks());
    for_blocks(count - 1, [&](std::size_t b, std::size_t first, std::size_t pairs) {
      trends[b] = static_cast<char>((loops.ascends_until(ranking, rows + first, pairs + 1) > pairs ? up : 0) |
                                    (loops.descends(ranking, rows + first, pairs + 1) ? down : 0));
    });
    int trend = up | down;
    for (const char own : trends) trend &= own;
    if (trend == 0) return false;
    if (trend == down) {
      for_blocks(count / 2, [&](std::size_t, std::size_t first, std::size_t pairs) {
        loops.reverse(rows + first, count - 2 * first, pairs);
      });
    }
    if (into_spare) {
      for_blocks(count, [&](std::size_t, std::size_t first, std::size_t length) {
        loops.move(rows + first, spare + first, length);
      });
    }
    return true;
  }

  Bounds bounds() const {
    std::vector<Bounds> parts(blocks());
    for_blocks(count, [&](std::size_t b, std::size_t first, std::size_t length) {
      parts[b] = loops.bounds(ranking, rows + first, length);
    });
    Bounds all = parts[0];
    for (const Bounds& part : parts) all = {std::min(all.least, part.least), std::max(all.most, part.most)};
    return all;
  }

  /// Groups cells by a sample, since the top bits of real numbers are far from even. However bad the sample, no bucket
  /// spans more than a 16th of the cells, which bounds the depth of the recursion.
  Buckets choose_buckets(std::vector<std::uint16_t>& of_cell) const {
    const Bounds range = bounds();
    const int cell_bits = std::min({range.bits(), static_cast<int>(std::bit_width(count)) - 4, 16});
    of_cell.assign(std::size_t{1} << cell_bits, 0);
    const Buckets buckets{range.least, range.bits() - cell_bits, of_cell.data()};

    const std::size_t wanted = std::min(std::max(count / rows_in_bucket, 4 * blocks()), most_buckets);
    const std::size_t samples = samples_per_bucket * wanted, gap = count / samples;
    for (std::size_t s = 0; s < samples; ++s)
      ++of_cell[buckets.cell(loops.rank(ranking, rows, s * gap + (s * 0x9e3779b97f4a7c15U >> 32) % gap))];

    const std::size_t widest = of_cell.size() / 16;
    std::uint16_t bucket = 0;
    std::size_t cells = 0, held = 0;
    for (std::uint16_t& cell : of_cell) {
      if (cells > 0 && (cells >= widest || held >= samples_per_bucket || cell >= samples_per_bucket)) {
        ++bucket;
        cells = held = 0;
      }
      ++cells;
      held += std::exchange(cell, bucket);
    }
    return buckets;
  }

  /// Moves the rows to their buckets in `spare`. Gives where each bucket starts, and then the count.
  std::vector<std::size_t> scatter() const {
    std::vector<std::uint16_t> of_cell;
    const Buckets buckets = choose_buckets(of_cell);
    const std::size_t used = of_cell.back() + 1U, pitch = used + 8;  // no two blocks count on one cache line
    const std::unique_ptr<std::size_t[]> next(new std::size_t[blocks() * pitch]);
    for_blocks(count, [&](std::size_t b, std::size_t first, std::size_t length) {
      std::fill_n(&next[b * pitch], used, 0);
      loops.histogram(ranking, rows + first, length, buckets, &next[b * pitch]);
    });

    // Each block's place within each bucket. The table grows with the workers, so many of them share it out.
    std::vector<std::size_t> starts(used + 1);
    const std::size_t stripe = blocks() > blocks_summed_alone ? 8 : used;
    const auto sum_stripe = [&](std::size_t s) {
      const std::size_t first = s * stripe, last = std::min(first + stripe, used);
      for (std::size_t b = 0, parts = blocks(); b < parts; ++b) {
        for (std::size_t k = first; k < last; ++k) starts[k] += std::exchange(next[b * pitch + k], starts[k]);
      }
    };
    stripe == used ? sum_stripe(0) : share(divide_up(used, stripe), sum_stripe);
    std::size_t sum = 0;
    for (std::size_t& start : starts) sum += std::exchange(start, sum);

    for_blocks(count, [&](std::size_t b, std::size_t first, std::size_t length) {
      for (std::size_t k = 0; k < used; ++k) next[b * pitch + k] += starts[k];
      loops.scatter(ranking, rows + first, length, buckets, &next[b * pitch], spare);
    });
    return starts;
  }

  /// Sorts each large bucket with all the workers, and then shares out the small ones.
  void sort_buckets(const std::vector<std::size_t>& starts) const {
    const std::size_t fair = std::max(count / (2 * workers.count), rows_worth_sharing);
    const auto sort_if = [&](std::size_t b, bool large) {
      const std::size_t first = starts[b], length = starts[b + 1] - first;
      if ((length > fair) != large) return;
      Sorter{loops, ranking, large ? workers : Workers(), spare + first, rows + first, length, !into_spare}.sort();
    };
    for (std::size_t b = 0; b + 1 < starts.size(); ++b) sort_if(b, true);
    share(starts.size() - 1, [&](std::size_t b) { sort_if(b, false); });
  }
};

}  // namespace

void radix_sort(const Workers& workers, RowFormat format, RawRows rows, std::size_t count) {
  alignas(memory_alignment) char few[2048];
  const std::size_t bytes = count * (format.key_bytes + format.value_bytes);
  Memory memory{few, false};
  const Allocation owner = bytes <= sizeof few
                               ? Allocation()
                               : Allocation(HostSpace::resource(), "sort: spare rows", bytes, memory_alignment, memory);
  memory.will_fill(bytes);
  char* const data = static_cast<char*>(memory.data);
  const RawRows spare{data, format.key_bytes, data + count * format.key_bytes, format.value_bytes};
  Sorter{loops_for(format), ranking_for(format), workers, rows, spare, count, false}.sort();
}

}  // namespace heddle::detail::sorting
