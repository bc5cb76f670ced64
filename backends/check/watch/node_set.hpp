// A set of a graph's nodes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace heddle::detail::check {

class NodeSet {
 public:
  /// Empty, with room for the numbers below `limit`.
  explicit NodeSet(std::size_t limit) : words_((limit + 63) / 64) {}

  bool has(std::size_t node) const { return node / 64 < words_.size() && (words_[node / 64] >> node % 64 & 1) != 0; }
  /// Adds a node, and a set of lower ones.
  void add(std::size_t node, const NodeSet& lower) {
    words_[node / 64] |= std::uint64_t{1} << node % 64;
    for (std::size_t w = 0; w < lower.words_.size(); ++w) words_[w] |= lower.words_[w];
  }

 private:
  std::vector<std::uint64_t> words_;
};

}  // namespace heddle::detail::check
