// Configure scripts declare these functions themselves, with no header, and test whether a call links. So here the
// namespace really is Kokkos.
#undef Kokkos

#include <heddle/runtime/runtime.hpp>

namespace Kokkos {

void initialize(int& argc, char* argv[]) { heddle::initialize(argc, argv); }
void finalize() { heddle::finalize(); }
bool is_initialized() noexcept { return heddle::is_initialized(); }
bool is_finalized() noexcept { return heddle::is_finalized(); }

}  // namespace Kokkos
