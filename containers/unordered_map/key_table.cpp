#include <heddle/containers/unordered_map/key_table.hpp>

#include <algorithm>
#include <atomic>

namespace heddle::detail {

std::uint32_t map_capacity(Label label, std::int64_t hint) {
  constexpr std::int64_t unit = 128, most_slots = (std::int64_t{1} << 32) - unit;
  if (hint < 0 || hint > most_slots)
    fail({"UnorderedMap ", label, " cannot have a capacity of ", hint, ": the most is ", most_slots});
  return static_cast<std::uint32_t>(std::clamp((hint * 7 / 6 + unit - 1) / unit * unit, unit, most_slots));
}

std::uint32_t remembered_count(unsigned& unchanged, unsigned& counted, FunctionRef<std::uint32_t&> count) {
  // `counted` is 1 more than the count. It is also a lock, or one thread could store a stale count after another has
  // set `unchanged`. A thread that finds it locked counts the keys and stores nothing.
  constexpr unsigned taken = ~0U;
  const unsigned before = std::atomic_ref(counted).exchange(taken);
  std::uint32_t keys = before - 1;
  if (before == taken) return count(keys), keys;
  if (before == 0 || std::atomic_ref(unchanged).load() == 0) {
    std::atomic_ref(unchanged).store(1);
    count(keys);
  }
  std::atomic_ref(counted).store(keys + 1, std::memory_order_release);
  return keys;
}

}  // namespace heddle::detail
