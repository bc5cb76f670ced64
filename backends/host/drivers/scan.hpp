// A scan that is under way, and the two methods of running it. Both go through the range in tiles that fit in cache,
// which the workers take in rotation, so that the final pass finds its data near.
#pragma once

#include <algorithm>
#include <cstdint>

#include <heddle/backends/host/launch.hpp>
#include <heddle/backends/host/memory/block_sizes.hpp>
#include <heddle/backends/host/threads/schedule.hpp>
#include <heddle/backends/host/threads/session.hpp>

namespace heddle::detail::host {

struct Scan {
  const Session& session;
  const Launch& launch;
  const Kernel& kernel;
  const Values& values;
  const ScanOperations& operations;
  char* carry;  ///< The join of everything so far. At the end, the last value that the functor left.

  /// A piece that goes on from what `value` holds.
  WorkPiece piece(Units iterations, char* value, bool final) const {
    return {.first = iterations.first,
            .last = iterations.last,
            .leaf = longest_run,
            .slots = value,
            .reduction = values.reduction,
            .resumes = true,
            .final = final};
  }
  void final_pass(Units iterations, char* value) const { kernel(piece(iterations, value, true)); }
  void assign(char* to, const char* from) const { operations.assign(values.reduction, to, from); }
};

/// Some iterations, cut so that every worker gets as many tiles: at least `each`, of at most `longest` iterations.
class Tiles {
 public:
  Tiles(Units all, int workers, unsigned each, std::uint64_t longest = block_sizes().scan_iterations) : all_(all) {
    const auto threads = static_cast<unsigned>(workers);
    const std::uint64_t least = std::max<std::uint64_t>(divide_up(all.size(), longest), std::uint64_t{each} * threads);
    length_ = divide_up(all.size(), round_up(least, threads));
  }

  std::uint64_t count() const { return divide_up(all_.size(), length_); }
  std::uint64_t length() const { return length_; }
  Units operator[](std::uint64_t tile) const {
    const std::uint64_t first = all_.first + tile * length_;
    return {first, first + std::min(length_, all_.last - first)};
  }

 private:
  Units all_;
  std::uint64_t length_;
};

/// For values that any grouping joins alike.
void scan_by_sums(const Scan& scan, CostHistory& history);
/// For values that round. It gives the bits of a plain loop.
void scan_in_order(const Scan& scan, CostHistory& history);

}  // namespace heddle::detail::host
