#include <heddle/backends/host/threads/shares.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

namespace heddle::detail::host {
namespace {

/// The line through the points (xs, ys), which rise, at as many values of x, evenly spaced from 0 to the last.
std::vector<double> resample(const std::vector<double>& xs, const std::vector<double>& ys) {
  std::vector<double> found(ys);
  const std::size_t last = xs.size() - 1;
  for (std::size_t i = 1, above = 1; i < last; ++i) {
    const double x = xs[last] * static_cast<double>(i) / static_cast<double>(last);
    while (above < last && xs[above] < x) ++above;
    found[i] = ys[above - 1] + (ys[above] - ys[above - 1]) * (x - xs[above - 1]) / (xs[above] - xs[above - 1]);
  }
  return found;
}

}  // namespace

bool Shares::are_uneven(Times times, std::uint64_t fork) {
  const std::uint64_t mean = std::accumulate(times.begin(), times.end(), std::uint64_t{0}) / times.size();
  return *std::ranges::max_element(times) - mean > std::max(mean / 5, 4 * fork);
}

const std::uint64_t* Shares::borders(std::uint64_t granules) {
  if (fractions_.empty()) return nullptr;
  const auto count = static_cast<std::size_t>(threads_);
  borders_.assign(count + 1, 0);
  for (std::size_t i = 1; i < count; ++i) {
    const auto wanted = static_cast<std::uint64_t>(std::round(fractions_[i] * static_cast<double>(granules)));
    borders_[i] = std::clamp(wanted, borders_[i - 1] + 1, granules - (count - i));
  }
  borders_[count] = granules;
  return borders_.data();
}

bool Shares::learn(Times times, std::uint64_t fork) {
  const bool moved = !fractions_.empty();
  if (!moved && !are_uneven(times, fork)) return false;
  if (!moved && ++uneven_launches_ < patience) return true;

  std::vector<double> places(times.size() + 1), costs(times.size() + 1);
  for (std::size_t i = 1; i <= times.size(); ++i) {
    places[i] = static_cast<double>(moved ? borders_[i] : i);
    costs[i] = costs[i - 1] + static_cast<double>(times[i - 1] + 1);
  }
  if (moved) {
    std::vector<double> in_equal_runs = resample(places, costs);
    std::adjacent_difference(in_equal_runs.begin(), in_equal_runs.end(), in_equal_runs.begin());
    if (static_cast<double>(*std::ranges::max_element(times)) > 0.9 * *std::ranges::max_element(in_equal_runs))
      return false;
  }
  fractions_ = resample(costs, places);
  for (double& fraction : fractions_) fraction /= places.back();
  return true;
}

}  // namespace heddle::detail::host
