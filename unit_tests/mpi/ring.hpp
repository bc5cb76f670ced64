// The ranks as a ring, which may have one member.
#pragma once

#include <heddle/mpi.hpp>

namespace heddle::test {

inline int next_rank() { return (mpi::rank() + 1) % mpi::size(); }
inline int previous_rank() { return (mpi::rank() + mpi::size() - 1) % mpi::size(); }

}  // namespace heddle::test
