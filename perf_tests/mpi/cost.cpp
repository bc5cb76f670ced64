// What Heddle's messages and reductions cost beside plain MPI. Run it on 2 ranks; it checks each result. With
// --quick a batch is one call.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <string_view>

#include <heddle/mpi.hpp>

namespace {

namespace mpi = heddle::mpi;
using Bytes = heddle::View<char*, heddle::HostSpace>;

/// The microseconds of one call, in the best of 7 batches.
double time_of(int calls, const std::function<void()>& work) {
  double best = HUGE_VAL;
  for (int batch = 0; batch < 7; ++batch) {
    MPI_Barrier(MPI_COMM_WORLD);
    const heddle::Timer timer;
    for (int call = 0; call < calls; ++call) work();
    best = std::min(best, timer.seconds());
  }
  return best / calls * 1e6;
}

bool compare_exchanges(int bytes, int calls) {
  const int other = 1 - mpi::rank();
  const Bytes sent("sent", bytes), received("received", bytes), plain("plain", bytes);
  heddle::deep_copy(sent, static_cast<char>(1 + mpi::rank()));
  const double with_heddle = time_of(calls, [&] {
    mpi::Request requests[] = {mpi::irecv(received, other), mpi::isend(sent, other)};
    mpi::wait_all(requests);
  });
  const double without = time_of(calls, [&] {
    MPI_Request requests[2];
    MPI_Irecv(plain.data(), bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(sent.data(), bytes, MPI_BYTE, other, 0, MPI_COMM_WORLD, &requests[1]);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  });
  if (mpi::rank() == 0) std::printf("exchange of %d bytes: %.2f us, plain %.2f us\n", bytes, with_heddle, without);
  return received(bytes - 1) == 1 + other && plain(bytes - 1) == 1 + other;
}

bool compare_sums(int calls) {
  const double mine = 1.5;
  heddle::ExactSum<double>::value_type exact_mine;
  exact_mine += mine;
  double sum = 0, exact = 0, plain = 0;
  const double with_sum = time_of(calls, [&] { mpi::all_reduce(mine, heddle::Sum(sum)); });
  const double with_exact = time_of(calls, [&] { mpi::all_reduce(exact_mine, heddle::ExactSum(exact)); });
  const double without = time_of(calls, [&] { MPI_Allreduce(&mine, &plain, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); });
  if (mpi::rank() == 0) std::printf("Sum %.2f us, ExactSum %.2f us, plain %.2f us\n", with_sum, with_exact, without);
  return sum == 3 && exact == 3 && plain == 3;
}

}  // namespace

int main(int argc, char** argv) {
  const mpi::ScopeGuard guard(argc, argv);
  if (mpi::size() != 2) {
    std::fputs("heddle_mpi_cost needs exactly 2 ranks\n", stderr);
    return 2;
  }
  const bool quick = argc > 1 && std::string_view(argv[1]) == "--quick";
  bool right = compare_sums(quick ? 1 : 2000);
  for (const int bytes : {8, 8 << 10}) right &= compare_exchanges(bytes, quick ? 1 : 2000);
  for (const int bytes : {1 << 20, 16 << 20}) right &= compare_exchanges(bytes, quick ? 1 : 10);
  return right ? 0 : 1;
}
