// The threads of one block: their turns, and their meetings at barriers and in collectives.
#pragma once

#include <driver_types.h>
#include <vector_types.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "machine/thread.hpp"

namespace heddle::interpreter {

/// Decides every order that a GPU leaves open.
using SeededRandom = std::mt19937;

inline Word volume(const dim3& size) { return Word{size.x} * size.y * size.z; }

struct Launch {
  int device;
  Function* kernel;
  dim3 grid, block;
  Word shared_bytes;
  std::vector<std::byte> parameters;
};

class Block {
 public:
  /// Makes this the block with that number, counted along x first.
  void start(Launch& launch, Word number, SeededRandom& random);
  /// Gives each thread that can run a turn of random length. It faults if all of them wait for each other.
  void run_round(SeededRandom& random);
  bool has_ended() const { return live_ == 0; }

 private:
  /// Masks of lanes.
  struct Warp {
    std::uint32_t live, waiting;
  };

  void note_stop(unsigned index);
  void finish_barrier();
  void finish_collective(unsigned index);
  [[noreturn]] void blame(unsigned index, cudaError_t code, const std::string& explanation) const;

  const Launch* launch_ = nullptr;
  Word number_ = 0;
  BlockMemory memory_;
  std::vector<Thread> threads_;  ///< Kept from larger blocks too, so that their memory is reused.
  std::vector<unsigned> order_;
  std::vector<Warp> warps_;
  unsigned live_ = 0, at_barrier_ = 0;
};

}  // namespace heddle::interpreter
