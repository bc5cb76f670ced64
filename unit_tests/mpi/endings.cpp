// Programs that go wrong as a whole, one for each argument. Each must end, and ctest looks for its message.
#include <cstdio>
#include <exception>
#include <string_view>

#include <heddle/mpi.hpp>

namespace {

namespace mpi = heddle::mpi;
using Line = heddle::View<int*, heddle::HostSpace>;

void send_outside_mpi(int argc, char** argv, bool after) {
  const heddle::ScopeGuard guard(argc, argv);
  if (after) {
    MPI_Init(nullptr, nullptr);
    MPI_Finalize();
  }
  mpi::send(Line("halo", 4), 0);
}

/// Rank 0 waits for an answer that never comes, and rank 1 has messages that are never matched.
void fail_on_one_rank(int argc, char** argv, bool dropped) {
  const mpi::ScopeGuard guard(argc, argv);
  if (mpi::rank() == 0) {
    mpi::send(Line("five", 5), 1);
    mpi::recv(Line("answer", 1), 1);
    return;
  }
  const mpi::Request unmatched[] = {mpi::isend(Line("large", 1 << 20), 0, 1), mpi::irecv(Line("small", 1), 0, 1)};
  mpi::Request request = mpi::irecv(Line("halo", 4), 0);
  if (!dropped) request.wait();
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string_view ending = argc > 1 ? argv[1] : "";
  if (ending == "before" || ending == "after")
    send_outside_mpi(argc, argv, ending == "after");
  else
    fail_on_one_rank(argc, argv, ending == "dropped");
} catch (const std::exception& error) {
  std::fprintf(stderr, "caught %s\n", error.what());
  return 1;
}
