// Moves the borders between the threads' runs, for a kernel whose iterations differ in cost. Pure functions of times.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace heddle::detail::host {

/// What is remembered of a kernel that kept its threads unevenly busy. Each thread still takes one run, in the order of
/// their ranks. The runs are equal until three launches in a row were uneven, and again as soon as a launch gains
/// nothing from their being unequal.
class Shares {
 public:
  /// The ticks that each thread worked for.
  using Times = std::span<const std::uint64_t>;

  /// Whether the slowest thread held the others up for much longer than a `fork` takes.
  static bool are_uneven(Times times, std::uint64_t fork);

  explicit Shares(int threads) : threads_(threads) {}

  /// Where each thread's run of `granules` starts, and where the last ends; or null for equal runs. There must be a
  /// granule for each thread, and each gets one.
  const std::uint64_t* borders(std::uint64_t granules);

  /// Takes the times of a launch in the runs that `borders` last gave. False if there is nothing left to remember.
  bool learn(Times times, std::uint64_t fork);

 private:
  static constexpr int patience = 3;

  int threads_, uneven_launches_ = 0;
  std::vector<double> fractions_;  ///< The borders from 0 to 1, or none.
  std::vector<std::uint64_t> borders_;
};

/// An instance's Shares, by the address of each kernel's history. The history cannot own them: a plugin's may be
/// unloaded.
struct UnevenKernels {
  std::unordered_map<const void*, Shares> shares;
};

}  // namespace heddle::detail::host
