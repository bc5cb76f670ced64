// Sums by label, in bounded memory.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include <heddle/tools/timed_event.hpp>

namespace heddle::detail::tools {

inline constexpr const char* other_labels = "(other labels)";

/// A row for each group and label. Once the table is full, new labels share one row for each group.
template <class Row>
class LabelTable {
 public:
  static constexpr std::size_t most_rows = 4096, longest_label = 1024;
  using Key = std::pair<std::string, std::string>;

  Row& row(std::string_view group, std::string_view label) {
    key_.first = group;
    key_.second = label.substr(0, longest_label);
    if (label.size() > longest_label) key_.second += "...";
    if (const auto found = rows_.find(key_); found != rows_.end()) return found->second;
    if (rows_.size() >= most_rows) key_.second = other_labels;
    if (rows_.size() >= 2 * most_rows && !rows_.contains(key_)) key_.first.clear();
    return rows_[key_];
  }

  void copy_row(const Key& key, const LabelTable& from) { rows_[key] = from.rows_.at(key); }

  const std::map<Key, Row>& rows() const { return rows_; }

 private:
  std::map<Key, Row> rows_;
  Key key_;  ///< Kept so that a look-up does not allocate.
};

struct MemoryUse {
  std::uint64_t bytes = 0, peak = 0, allocations = 0;

  void add(const MemoryChange& change) {
    bytes = change.allocated ? bytes + change.bytes : bytes - std::min(bytes, change.bytes);
    peak = std::max(peak, bytes);
    allocations += change.allocated ? 1 : 0;
  }
};

}  // namespace heddle::detail::tools
