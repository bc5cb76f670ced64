// A point in the work of each stream.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

namespace heddle::detail::check {

/// For each stream's number, how many of its operations are done at that point: a vector clock over streams.
class Frontier {
 public:
  std::uint64_t end_of(unsigned stream) const {
    const auto found = ends_.find(stream);
    return found != ends_.end() ? found->second : 0;
  }
  void extend(unsigned stream, std::uint64_t end) { ends_[stream] = std::max(ends_[stream], end); }
  void join(const Frontier& other) {
    for (const auto& [stream, end] : other.ends_) extend(stream, end);
  }

 private:
  std::map<unsigned, std::uint64_t> ends_;
};

}  // namespace heddle::detail::check
