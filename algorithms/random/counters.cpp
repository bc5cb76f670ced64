#include <heddle/algorithms/random/counters.hpp>

#include <heddle/base/worker.hpp>

namespace heddle::detail::random {

std::uint64_t own_place() noexcept {
  this_worker.keeps_place = true;
  if (this_worker.family == 0) return UINT64_MAX;
  return static_cast<std::uint64_t>(this_worker.id) * host_pitch + this_worker.family;
}

int shared_stream(int streams) {
  check_stream(0, streams);
  return this_worker.id % streams;
}

}  // namespace heddle::detail::random
