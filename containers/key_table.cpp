#include <heddle/containers/key_table.hpp>

#include <algorithm>
#include <thread>

namespace heddle::detail {

std::uint32_t map_capacity(Label label, std::int64_t hint) {
  constexpr std::int64_t unit = 128, most_slots = (std::int64_t{1} << 32) - unit;
  if (hint < 0 || hint > most_slots)
    fail({"UnorderedMap ", label, " cannot have a capacity of ", hint, ": the most is ", most_slots});
  return static_cast<std::uint32_t>(std::clamp((hint * 7 / 6 + unit - 1) / unit * unit, unit, most_slots));
}

void wait_for_extension(const Link& link) noexcept {
  for (unsigned looks = 1; __atomic_load_n(&link, __ATOMIC_RELAXED) == being_extended; ++looks) {
    if (looks % 1024 == 0) std::this_thread::yield();
  }
}

}  // namespace heddle::detail
