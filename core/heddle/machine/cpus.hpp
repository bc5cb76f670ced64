// Sets of hardware threads. Only the compiled library includes the headers of this folder, apart from resources.hpp.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace heddle::detail {

/// The system's numbers of some hardware threads, in ascending order.
using Cpus = std::vector<int>;

bool contains(const Cpus& cpus, int cpu);
Cpus in_both(const Cpus& a, const Cpus& b);
Cpus in_either(const Cpus& a, const Cpus& b);

/// These two read and write the form "0-3,8". Text in any other form gives the empty set.
Cpus parse_cpus(std::string_view list);
std::string cpus_in_words(const Cpus& cpus);

}  // namespace heddle::detail
