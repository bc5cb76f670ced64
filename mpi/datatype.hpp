// Runs of bytes as MPI datatypes, since MPI's counts are ints. Only the compiled library includes this.
#pragma once

#include <cstddef>

#include <heddle/mpi/checks.hpp>

namespace heddle::detail::wire {

/// Owns a committed datatype. It may be a temporary, since MPI lets a datatype be freed while a message still uses it.
class Datatype {
 public:
  /// One item of this type is `bytes` consecutive bytes.
  Datatype(const Site& site, std::size_t bytes);

  /// For a receive at MPI_BOTTOM whose message may be too long: the bytes at `data`, and then `spill_bytes` elsewhere.
  ///
  /// MPI must cut such a message short and say so. Open MPI 4.1 does that only if the type has a gap: otherwise a
  /// large message overruns the buffer. It also reports no error for a small message that a rank sends to itself. The
  /// spill takes the excess, so that the count shows it.
  Datatype(const Site& site, void* data, std::size_t bytes);
  static constexpr std::size_t spill_bytes = 8192;

  Datatype(const Datatype&) = delete;
  Datatype& operator=(const Datatype&) = delete;
  ~Datatype() { MPI_Type_free(&type_); }

  MPI_Datatype get() const { return type_; }

 private:
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
};

}  // namespace heddle::detail::wire
