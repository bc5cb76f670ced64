#include <heddle/machine/cpus.hpp>

#include <algorithm>
#include <iterator>

#include <heddle/machine/environment.hpp>

namespace heddle::detail {

bool contains(const Cpus& cpus, int cpu) { return std::binary_search(cpus.begin(), cpus.end(), cpu); }

Cpus in_both(const Cpus& a, const Cpus& b) {
  Cpus both;
  std::copy_if(a.begin(), a.end(), std::back_inserter(both), [&](int cpu) { return contains(b, cpu); });
  return both;
}

Cpus in_either(const Cpus& a, const Cpus& b) {
  Cpus either;
  std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(either));
  return either;
}

Cpus parse_cpus(std::string_view list) {
  constexpr int most_cpus = 1 << 16;
  Cpus cpus;
  for (const std::string_view run : split(list, ',')) {
    const auto ends = split(run, '-');
    const auto first = to_integer(ends.front()), last = to_integer(ends.back());
    if (!first || !last || *last >= most_cpus || (!cpus.empty() && *first <= cpus.back())) return {};
    for (int cpu = *first; cpu <= *last; ++cpu) cpus.push_back(cpu);
  }
  return cpus;
}

std::string cpus_in_words(const Cpus& cpus) {
  std::string list;
  for (std::size_t first = 0, last = 0; first < cpus.size(); first = ++last) {
    while (last + 1 < cpus.size() && cpus[last + 1] == cpus[last] + 1) ++last;
    list.append(first == 0 ? "" : ",").append(std::to_string(cpus[first]));
    if (last > first) list.append("-").append(std::to_string(cpus[last]));
  }
  return list;
}

}  // namespace heddle::detail
