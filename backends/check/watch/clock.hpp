// A small vector clock.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace heddle::detail::check {

/// A set of a launch's releases, which are numbered from 1 as they happen. It lists the latest four. When it drops
/// one, it counts all up to that one as members. So its size is fixed, and it may miss a race but never invents one.
class Clock {
 public:
  bool is_empty() const { return latest_[0] == 0; }
  bool has(std::uint64_t release) const {
    return release <= all_until_ || std::ranges::find(latest_, release) != latest_.end();
  }

  void add(std::uint64_t release) {
    if (has(release)) return;
    for (std::uint64_t& kept : latest_) {
      if (release > kept) std::swap(release, kept);
    }
    all_until_ = std::max(all_until_, release);
  }

  void join(const Clock& other) {
    if (other.is_empty()) return;
    for (const std::uint64_t release : other.latest_) add(release);
    all_until_ = std::max(all_until_, other.all_until_);
  }

 private:
  std::array<std::uint64_t, 4> latest_{};  ///< The highest first.
  std::uint64_t all_until_ = 0;
};

}  // namespace heddle::detail::check
