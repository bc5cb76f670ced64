// Finds data races on plain memory: conflicting accesses to a byte that the simulator's vector clocks do not order.
// Relacy itself checks only variables of its own types.
#pragma once

#include <cstddef>

#include "simulator.hpp"

namespace models {

struct Access {
  bool writes, atomic;
  Site site;
};

/// Records an access by the running thread, and reports a fault if it races with an earlier one.
void note_access(const void* address, std::size_t bytes, Access access);
/// Counts a free as a write, and then forgets all accesses to the memory, which may be reused.
void note_free(const void* address, std::size_t bytes, Site site);
void forget_all_accesses();

}  // namespace models
