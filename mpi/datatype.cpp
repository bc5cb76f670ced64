#include <heddle/mpi/datatype.hpp>

#include <climits>

namespace heddle::detail::wire {

Datatype::Datatype(const Site& site, std::size_t bytes) {
  if (bytes <= INT_MAX) {
    site.check(MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &type_));
  } else {
    constexpr std::size_t block_bytes = 1 << 30;
    const Datatype block(site, block_bytes);
    const std::size_t rest = bytes % block_bytes;
    const int counts[] = {static_cast<int>(bytes / block_bytes), static_cast<int>(rest)};
    const MPI_Aint offsets[] = {0, static_cast<MPI_Aint>(bytes - rest)};
    const MPI_Datatype types[] = {block.get(), MPI_BYTE};
    site.check(MPI_Type_create_struct(2, counts, offsets, types, &type_));
  }
  site.check(MPI_Type_commit(&type_));
}

Datatype::Datatype(const Site& site, void* data, std::size_t bytes) {
  static char spill[spill_bytes + 1];  // Never read, so all receives share it.
  const Datatype run(site, bytes);
  const int counts[] = {1, 1, spill_bytes - 1};
  const MPI_Datatype types[] = {run.get(), MPI_BYTE, MPI_BYTE};
  const void* const starts[] = {bytes > 0 ? data : spill, spill, spill + 2};
  MPI_Aint addresses[3];
  for (int i = 0; i < 3; ++i) site.check(MPI_Get_address(starts[i], &addresses[i]));
  site.check(MPI_Type_create_struct(3, counts, addresses, types, &type_));
  site.check(MPI_Type_commit(&type_));
}

}  // namespace heddle::detail::wire
