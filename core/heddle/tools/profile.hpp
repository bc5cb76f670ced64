// The tables that `--heddle-profile` prints.
#pragma once

#include <cstdint>
#include <optional>

#include <heddle/tools/label_table.hpp>
#include <heddle/tools/timed_event.hpp>

namespace heddle::detail::tools {

struct Times {
  std::uint64_t calls = 0, bytes = 0;
  Nanoseconds total = 0, longest = 0;

  void add(const TimedEvent& event);
};

class Profile {
 public:
  /// A rank goes before every line, since a launcher mixes the output of all.
  explicit Profile(std::optional<int> rank) : rank_(rank) {}

  void add(const TimedEvent& event);
  void add(const MemoryChange& change);
  /// To standard output, in one write.
  void print(Nanoseconds elapsed, const char* ending) const;

 private:
  std::optional<int> rank_;
  LabelTable<Times> kernels_, regions_, fences_, copies_, routes_;
  LabelTable<MemoryUse> labels_, spaces_;
  std::uint64_t unfinished_ = 0;
  std::string first_unfinished_;
};

}  // namespace heddle::detail::tools
