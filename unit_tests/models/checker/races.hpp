// Finds two accesses to a byte that the simulator's clocks do not order. Relacy does so only for variables of its
// types.
#pragma once

#include <cstddef>

#include "simulator.hpp"

namespace models {

struct Access {
  bool writes, atomic;
  Site site;
};

/// A race is a fault.
void note_access(const void* address, std::size_t bytes, Access access);
/// A free is a write, after which the memory has no past.
void note_free(const void* address, std::size_t bytes, Site site);
void forget_all_accesses();

}  // namespace models
