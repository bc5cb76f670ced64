#include <heddle/containers/unordered_map/key_table.hpp>

#include <algorithm>

namespace heddle::detail {

std::uint32_t map_capacity(Label label, std::int64_t hint) {
  constexpr std::int64_t unit = 128, most_slots = (std::int64_t{1} << 32) - unit;
  if (hint < 0 || hint > most_slots)
    fail({"UnorderedMap ", label, " cannot have a capacity of ", hint, ": the most is ", most_slots});
  return static_cast<std::uint32_t>(std::clamp((hint * 7 / 6 + unit - 1) / unit * unit, unit, most_slots));
}

void wait_for_extension(const Link& link) noexcept {
  for (unsigned tries = 0; heddle::atomic_load(&link) == being_extended;) back_off(++tries);
}

}  // namespace heddle::detail
