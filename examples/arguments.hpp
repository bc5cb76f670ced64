// The first argument of every example: the size of its problem, or --quick for one that takes a moment.
#pragma once

#include <charconv>
#include <stdexcept>
#include <string>

namespace examples {

struct Sizes {
  int usual, quick, least, most;
  int step = 1;  ///< A size is a multiple of this.
};

/// Throws, with the usage, if the size is not one of `sizes` or there are too many arguments.
inline int read_size(int argc, char** argv, const Sizes& sizes, const std::string& usage, int most_arguments = 1) {
  if (argc - 1 > most_arguments) throw std::invalid_argument("too many arguments\nusage: " + usage);
  std::string text = argc > 1 ? argv[1] : std::to_string(sizes.usual);
  if (text == "--quick") text = std::to_string(sizes.quick);

  int size = 0;
  const char* const end = text.data() + text.size();
  const bool is_number = std::from_chars(text.data(), end, size).ptr == end;
  if (is_number && size >= sizes.least && size <= sizes.most && size % sizes.step == 0) return size;
  const std::string kind = sizes.step == 1 ? "a whole number" : "a multiple of " + std::to_string(sizes.step);
  throw std::invalid_argument("the size \"" + text + "\" is not " + kind + " from " + std::to_string(sizes.least) +
                              " to " + std::to_string(sizes.most) + "\nusage: " + usage);
}

}  // namespace examples
