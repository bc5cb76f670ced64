// References that a worker has finished with, and keeps for its next copy of the same View.
#pragma once

#include <cstdint>

namespace heddle::detail {

/// A per-thread cache of references. While one exists, its thread releases references into it and takes new ones from
/// it, so workers that keep copying the same elements of a View of Views do not touch the shared counts. The destructor
/// releases what is left. The functions are in allocation.cpp, beside the counts.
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

  static constexpr int slot_bits = 6;
  static int slot_of(std::uintptr_t bits);

  struct Spare {
    std::uintptr_t bits;
    int count;
  };
  SpareReferences* outer_;
  std::uint64_t in_use_ = 0;      ///< A bit for each slot.
  Spare spares_[1 << slot_bits];  ///< Not initialised, since most kernels use none.
};

}  // namespace heddle::detail
