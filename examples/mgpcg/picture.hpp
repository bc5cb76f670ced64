// Draws the middle slice of a field, as a PNG file.
#pragma once

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <stdexcept>
#include <string>

#include "problem.hpp"

namespace mgpcg {

/// Colours 0 to 254 run from blue for -1, through white, to red for 1.
inline constexpr int zero_colour = 127, inactive_colour = 255;

inline std::string big_endian(std::uint32_t word) {
  return {static_cast<char>(word >> 24), static_cast<char>(word >> 16), static_cast<char>(word >> 8),
          static_cast<char>(word)};
}

inline std::string png_chunk(const std::string& type, const std::string& data) {
  std::uint32_t crc = ~0U;
  for (const unsigned char byte : type + data) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) != 0 ? 0xEDB88320U : 0);
  }
  return big_endian(static_cast<std::uint32_t>(data.size())) + type + data + big_endian(~crc);
}

/// A zlib stream that stores its data uncompressed.
inline std::string zlib_stored(const std::string& data) {
  std::string stream = "\x78\x01";
  for (std::size_t at = 0, size = 0; at < data.size(); at += size) {
    size = std::min<std::size_t>(data.size() - at, 65535);
    stream += {static_cast<char>(at + size == data.size()), static_cast<char>(size), static_cast<char>(size >> 8),
               static_cast<char>(~size), static_cast<char>(~size >> 8)};
    stream.append(data, at, size);
  }
  std::uint32_t low = 1, high = 0;
  for (const unsigned char byte : data) {
    low = (low + byte) % 65521;
    high = (high + low) % 65521;
  }
  return stream + big_endian(high << 16 | low);
}

inline std::string palette() {
  constexpr double blue[] = {20, 70, 160}, red[] = {180, 25, 35};
  std::string colours;
  for (int colour = 0; colour < inactive_colour; ++colour) {
    const double strength = std::abs(colour - zero_colour) / double{zero_colour};
    for (const double full : colour < zero_colour ? blue : red) {
      colours += static_cast<char>(std::lround(250 + strength * (full - 250)));
    }
  }
  return colours.append(3, 60);
}

/// One pixel for each cell, dark where the blocks are inactive.
inline void write_slice(const Field& u, const std::string& path) {
  const auto n = static_cast<int>(u.extent(0));
  // Each row of a PNG begins with a 0, which says that it is not filtered.
  const heddle::View<unsigned char**, heddle::LayoutRight> rows("slice", n, n + 1);
  heddle::parallel_for(
      "slice", heddle::MDRangePolicy<heddle::Rank<2>>({0, 0}, {n, n}), HEDDLE_LAMBDA(int row, int column) {
        const Cell cell = u.find(column, n - 1 - row, n / 2);
        const double shade = zero_colour * (1 + heddle::fmin(1.0, heddle::fmax(-1.0, u(cell)))) + 0.5;
        rows(row, column + 1) = static_cast<unsigned char>(cell ? shade : double{inactive_colour});
      });
  const auto pixels = heddle::create_mirror_view_and_copy(heddle::HostSpace(), rows);

  const std::string size = big_endian(static_cast<std::uint32_t>(n));
  std::ofstream file(path, std::ios::binary);
  file << "\x89PNG\r\n\x1A\n"
       << png_chunk("IHDR", size + size + std::string{8, 3, 0, 0, 0}) << png_chunk("PLTE", palette())
       << png_chunk("IDAT", zlib_stored({pixels.data(), pixels.data() + pixels.size()})) << png_chunk("IEND", "");
  file.close();
  if (!file) throw std::runtime_error("cannot write \"" + path + "\": " + std::strerror(errno));
}

}  // namespace mgpcg
