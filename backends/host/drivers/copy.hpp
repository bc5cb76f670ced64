// Copying, filling and zeroing on the host.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/call.hpp>
#include <heddle/space/copy_plan.hpp>

namespace heddle::detail::host {

struct Instance;

/// Assigns `outer.extent` rows of `inner.extent` elements.
using CopyTile = void (*)(void* to, const void* from, CopyPlan::Dimension inner, CopyPlan::Dimension outer);

template <class To, class From>
void assign_tile(void* to, const void* from, CopyPlan::Dimension inner, CopyPlan::Dimension outer) {
  for (std::size_t row = 0; row < outer.extent; ++row) {
    To* const out = static_cast<To*>(to) + row * outer.to;
    const From* const in = static_cast<const From*>(from) + row * outer.from;
    for (std::size_t i = 0; i < inner.extent; ++i) detail::assign_element(out[i * inner.to], in[i * inner.from]);
  }
}

/// Null where copying the bytes will do, which the compiled library has tuned loops for.
template <class To, class From>
constexpr CopyTile tile_copier() {
  if constexpr (std::is_same_v<To, From> && std::is_trivially_copyable_v<To>)
    return nullptr;
  else
    return assign_tile<To, From>;
}

struct CopyEnds {
  void* to;
  std::size_t to_bytes;  ///< Of one element.
  const void* from;
  std::size_t from_bytes;
  CopyTile copy_tile;
};

void drive_copy(const Call& call, Instance& instance, const CopyEnds& ends, const CopyPlan& plan);

/// Each thread zeroes the part that a static kernel would give it, so new pages are placed near that thread.
void drive_zero(const Call& call, Instance& instance, void* data, std::size_t bytes, bool untouched);

}  // namespace heddle::detail::host
