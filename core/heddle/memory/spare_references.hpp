// References that a worker has finished with, and keeps for its next copy of the same View.
#pragma once

#include <cstdint>

namespace heddle::detail {

/// While one lives, its thread gives up references to it, and takes them from it. Workers that keep copying the same
/// elements of a View of Views so leave the shared counts alone. It gives them all back when it ends, so an allocation
/// whose other owners go meanwhile is freed by then. allocation.cpp has its functions, beside the counts.
class SpareReferences {
 public:
  SpareReferences() noexcept;
  SpareReferences(const SpareReferences&) = delete;
  SpareReferences& operator=(const SpareReferences&) = delete;
  ~SpareReferences();

 private:
  friend class Allocation;

  /// How many are held for that allocation.
  int held(std::uintptr_t bits) const;
  /// Hands one out, if there is one.
  bool take(std::uintptr_t bits);
  /// Takes one in. It frees the allocation at once if no owner is left outside this table.
  void put(std::uintptr_t bits);

  static constexpr int place_bits = 6;
  static int place_of(std::uintptr_t bits);

  struct Spare {
    std::uintptr_t bits;
    int count;
  };
  SpareReferences* outer_;
  std::uint64_t in_use_ = 0;       ///< A bit for each place.
  Spare spares_[1 << place_bits];  ///< Not initialised, since most kernels use none.
};

}  // namespace heddle::detail
