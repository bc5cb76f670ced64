#include <heddle/algorithms/random/counters.hpp>

#include <heddle/base/atomic.hpp>
#include <heddle/base/worker.hpp>

namespace heddle::detail::random {

std::uint64_t* own_counter(std::uint64_t* counters, int streams) noexcept {
  this_worker.keeps_place = true;
  if (this_worker.family == 0 || this_worker.id >= streams) return nullptr;
  return counters + static_cast<std::uint64_t>(this_worker.id) * host_pitch + this_worker.family;
}

Ticket shared_ticket(std::uint64_t* counters, int streams, std::uint64_t first_stream) {
  check_stream(0, streams);
  const auto stream = static_cast<std::uint64_t>(this_worker.id % streams);
  return {heddle::atomic_fetch_add(counters + stream * host_pitch, golden_step), first_stream + stream};
}

}  // namespace heddle::detail::random
