#include <heddle/containers/scatter_view/copies.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <functional>

#include <heddle/base/rounding.hpp>
#include <heddle/machine/quota.hpp>
#include <heddle/memory/pages.hpp>

namespace heddle {
namespace {

std::atomic<std::size_t>& scatter_budget() {
  static std::atomic<std::size_t> budget{
      std::max(detail::memory_share(detail::physical_memory_bytes()) / 2, std::size_t{1} << 30)};
  return budget;
}

}  // namespace

std::size_t Experimental::set_scatter_budget(std::size_t bytes) { return scatter_budget().exchange(bytes); }

detail::ScatterCopies detail::plan_scatter_copies(std::size_t elements, std::size_t element_bytes, int threads) {
  if (threads <= 1) return {1, threads, elements};
  // Processors fetch lines in pairs, and read ahead: a gap keeps one thread out of the next one's copy.
  constexpr std::size_t gap_bytes = 256;
  const std::size_t gap = divide_up(gap_bytes, element_bytes);
  const std::size_t stride = round_up(elements + gap, gap);
  const std::size_t room =
      std::min<std::size_t>(scatter_budget(), PTRDIFF_MAX) / element_bytes / static_cast<std::size_t>(threads);
  if (elements > room || stride > room) return {1, -1, elements};
  return {threads, threads, stride};
}

std::size_t detail::scatter_run(std::size_t elements, int copies, int threads) {
  constexpr std::size_t unit = 8, longest = 512, least_joins = 1024;
  const std::size_t share = divide_up(elements, static_cast<unsigned>(threads));
  return std::min(round_up(std::max({share, least_joins / static_cast<unsigned>(copies), unit}), unit), longest);
}

void detail::check_contribution(const StridedArray& to, const StridedArray& from) {
  if (std::equal(to.extent, to.extent + to.rank, from.extent, std::greater_equal())) return;
  fail({"contribute from ScatterView ", from.label, " (", Shape{from.extent, from.rank}, ") to ", to.label, " (",
        Shape{to.extent, to.rank}, "): the View is too small"});
}

}  // namespace heddle
