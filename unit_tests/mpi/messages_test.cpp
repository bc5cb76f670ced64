// Each rank sends to the next. The Views are in the default space, unless a test names another.
#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include <heddle/containers/dyn_rank_view.hpp>

#include "mpi/ring.hpp"
#include "support/errors.hpp"
#include "support/spaces.hpp"

namespace heddle::test::messages_test {
namespace {

using Line = View<int*>;
using Ints = std::vector<int>;

/// What a rank sends.
Ints numbers_of(int rank, std::size_t count) {
  Ints numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1 + (rank << 24));
  return numbers;
}

template <class V>
auto in_index_order(Ints& numbers, const V& view) {
  LayoutRight layout;
  for (std::size_t r = 0; r != V::rank(); ++r) layout.dimension[r] = view.extent(r);
  return View<typename V::non_const_data_type, LayoutRight, HostSpace>(numbers.data(), layout);
}

template <class V>
V numbered(const V& view) {
  Ints numbers = numbers_of(mpi::rank(), view.size());
  deep_copy(view, in_index_order(numbers, view));
  return view;
}

template <class V>
Ints contents(const V& view) {
  Ints numbers(view.size());
  deep_copy(in_index_order(numbers, view), view);
  return numbers;
}

/// Once by each kind of receive.
template <class From, class To>
void expect_arrival(const From& from, const To& to) {
  const Ints expected = numbers_of(previous_rank(), from.size());
  mpi::Request sending = mpi::isend(typename From::const_type(numbered(from)), next_rank());
  mpi::recv(to, previous_rank());
  sending.wait();
  EXPECT_EQ(contents(to), expected);

  deep_copy(to, 0);
  mpi::Request receiving = mpi::irecv(to, previous_rank());
  MPI_Barrier(MPI_COMM_WORLD);
  mpi::send(from, next_rank());
  MPI_Barrier(MPI_COMM_WORLD);  // The receive must go on without a call of Heddle's.
  receiving.wait();
  EXPECT_EQ(contents(to), expected);
}

TEST(Messages, CarryAnyCount) {
  for (const int n : {0, 1, 1000, 100'000}) expect_arrival(Line("from", n), Line("to", n));
  expect_arrival(View<int>("from"), View<int>("to"));
}

TEST(Messages, KeepIndicesAcrossLayoutsAndSpaces) {
  const View<int** [3], LayoutLeft> left("left", 5, 4);
  const View<int***, LayoutRight, HostSpace> right("right", 5, 4, 3);
  expect_arrival(left, right);
  expect_arrival(right, left);
  expect_arrival(View<int*, SharedSpace>("shared", 50), View<int*, SharedHostPinnedSpace>("pinned", 50));
}

TEST(Messages, TouchOnlyTheElementsOfAStridedView) {
  const View<int***> from("from", 6, 7, 8), to("to", 9, 6, 5);
  const auto face = subview(to, std::pair(2, 8), 3, ALL);
  expect_arrival(subview(from, ALL, 2, std::pair(1, 6)), face);
  EXPECT_EQ(std::ranges::count(contents(to), 0), 9 * 6 * 5 - 6 * 5);
}

TEST(Messages, AreWhatPlainMpiSendsAndReceives) {
  const View<int**, LayoutLeft> matrix = numbered(View<int**, LayoutLeft>("matrix", 3, 4));
  Ints plain(12);
  mpi::Request request = mpi::isend(matrix, next_rank(), 5);
  MPI_Recv(plain.data(), 48, MPI_BYTE, previous_rank(), 5, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  request.wait();
  EXPECT_EQ(plain, numbers_of(previous_rank(), 12));

  const DynRankView<int> back("back", 3, 4);
  request = mpi::irecv(back, next_rank(), 6);
  MPI_Send(plain.data(), 48, MPI_BYTE, previous_rank(), 6, MPI_COMM_WORLD);
  request.wait();
  EXPECT_EQ(contents(View<int**>(back.data(), 3, 4)), numbers_of(mpi::rank(), 12));
}

struct AddOne {
  HEDDLE_FUNCTION void operator()(int i) const { ++line(i); }
  Line line;
};

TEST(Messages, WaitForEarlierKernels) {
  const auto instance = Experimental::partition_space(DefaultExecutionSpace(), 1)[0];
  const Line from("from", 100), to("to", 100);
  parallel_for(RangePolicy(instance, 0, 100), AddOne{from});
  parallel_for(RangePolicy(instance, 0, 100), AddOne{to});
  mpi::Request request = mpi::irecv(to, previous_rank());
  mpi::send(from, next_rank());
  request.wait();
  EXPECT_EQ(contents(to), Ints(100, 1));

  parallel_for(RangePolicy(instance, 0, 100), AddOne{from});
  request = mpi::isend(instance, from, next_rank());
  parallel_for(RangePolicy(instance, 0, 100), AddOne{to});
  mpi::recv(instance, to, previous_rank());
  EXPECT_EQ(contents(to), Ints(100, 2));
}

TEST(Messages, GoNowhereForTheNullRank) {
  const Line line = numbered(Line("line", 4));
  mpi::send(line, MPI_PROC_NULL);
  EXPECT_EQ(mpi::recv(line, MPI_PROC_NULL).source, MPI_PROC_NULL);
  EXPECT_TRUE(mpi::irecv(line, MPI_PROC_NULL).test());
  EXPECT_EQ(contents(line), numbers_of(mpi::rank(), 4));
}

TEST(Requests, KeepTheirViewsAlive) {
  constexpr int n = 100'000;
  const Line to("to", n);
  std::vector<mpi::Request> requests;
  requests.push_back(mpi::isend(numbered(Line("short-lived", n)), next_rank()));
  deep_copy(Line("in its place", n), -1);
  MPI_Barrier(MPI_COMM_WORLD);
  requests.push_back(mpi::irecv(to, previous_rank()));
  EXPECT_EQ(to.use_count(), 2);
  mpi::wait_all(requests);
  EXPECT_EQ(to.use_count(), 1);
  EXPECT_EQ(contents(to), numbers_of(previous_rank(), n));
}

TEST(Requests, CanBePolledAndNameTheSender) {
  const Line to("to", 3);
  mpi::Request request = mpi::irecv(to, MPI_ANY_SOURCE, MPI_ANY_TAG);
  EXPECT_FALSE(request.test());
  MPI_Barrier(MPI_COMM_WORLD);
  mpi::send(numbered(Line("from", 3)), next_rank(), 42);
  while (!request.test()) continue;
  EXPECT_EQ(contents(to), numbers_of(previous_rank(), 3));
  EXPECT_EQ(request.wait().source, previous_rank());
  EXPECT_EQ(request.wait().tag, 42);
  MPI_Barrier(MPI_COMM_WORLD);
}

TEST(Requests, AreCompletedWhenDroppedAndCancelledByAnException) {
  const Line to("to", 3);
  const auto interrupted = [&] {
    const mpi::Request never = mpi::irecv(to, previous_rank());
    throw std::runtime_error("interrupted");
  };
  EXPECT_TRUE(fails_with(interrupted, {"interrupted"}));
  MPI_Barrier(MPI_COMM_WORLD);
  {
    const mpi::Request dropped = mpi::irecv(to, previous_rank());
    mpi::send(numbered(Line("from", 3)), next_rank());
  }
  EXPECT_EQ(contents(to), numbers_of(previous_rank(), 3));
}

std::string size_in_words(int count) {
  return std::to_string(4 * count) + " bytes (" + std::to_string(count) + " elements)";
}

/// Only Open MPI tells the size of a message that it had to cut.
#ifdef OPEN_MPI
constexpr bool knows_size_of_cut_message = true;
#else
constexpr bool knows_size_of_cut_message = false;
#endif

void expect_fatal_handler(MPI_Comm comm) {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  MPI_Comm_get_errhandler(comm, &handler);
  EXPECT_EQ(handler, MPI_ERRORS_ARE_FATAL);
  MPI_Errhandler_free(&handler);
}

void expect_refusal(int sent, int room, MPI_Comm comm) {
  const Line from = numbered(Line("from", sent)), all("halo", 100'000);
  const Line to = subview(all, std::pair(0, room));
  const auto has = [&](const std::string& size) {
    return "from rank " + std::to_string(previous_rank()) + " with tag 7 has " + size + ", but the View has " +
           size_in_words(room);
  };
  const std::string exact = has(size_in_words(sent));
  mpi::Request sending = mpi::isend(from, next_rank(), 7, comm);
  EXPECT_TRUE(fails_with([&] { mpi::recv(to, previous_rank(), 7, comm); }, {"recv into \"halo\"", exact.c_str()}));
  EXPECT_EQ(contents(all), Ints(100'000));
  sending.wait();

  const std::string known = sent < room || knows_size_of_cut_message ? exact : has("more than " + size_in_words(room));
  mpi::Request requests[] = {mpi::irecv(to, previous_rank(), 7, comm), mpi::isend(from, next_rank(), 7, comm)};
  EXPECT_TRUE(fails_with([&] { mpi::wait_all(requests); }, {"irecv into \"halo\"", known.c_str()}));
  EXPECT_EQ(from.use_count(), 1);
  const Ints after = contents(all);
  EXPECT_EQ(std::count(after.begin() + room, after.end(), 0), 100'000 - room);
  expect_fatal_handler(comm);
}

/// The sizes are on both sides of those at which MPI changes its protocol.
TEST(WrongSize, IsAnErrorThatSparesOtherMemoryAndTheSender) {
  for (const auto& [sent, room] : {std::pair(5, 4),
                                   {4, 5},
                                   {0, 3},
                                   {3, 0},
                                   {200, 100},
                                   {3000, 0},
                                   {3000, 2999},
                                   {100'000, 10},
                                   {100'000, 50'000},
                                   {50'000, 100'000}}) {
    expect_refusal(sent, room, MPI_COMM_WORLD);
  }
}

TEST(WrongSize, IsAnErrorOnTheProgramsOwnCommunicator) {
  MPI_Comm comm = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  expect_refusal(5, 4, comm);
  expect_refusal(100'000, 10, comm);
  expect_fatal_handler(MPI_COMM_WORLD);
  MPI_Comm_free(&comm);
}

TEST(BadArguments, AreNamed) {
  const Line line("halo", 4);
  const std::string beyond = "no rank " + std::to_string(mpi::size());
  EXPECT_TRUE(fails_with([&] { mpi::send(line, mpi::size()); }, {"send of \"halo\" (4)", beyond.c_str()}));
  EXPECT_TRUE(fails_with([&] { mpi::recv(line, -77); }, {"halo", "no rank -77"}));
  EXPECT_TRUE(fails_with([&] { mpi::send(line, MPI_ANY_SOURCE); }, {"no rank"}));
  EXPECT_TRUE(fails_with([&] { mpi::send(line, 0, MPI_ANY_TAG); }, {"the tag"}));
  EXPECT_TRUE(fails_with([&] { mpi::recv(line, 0, -9); }, {"the tag -9"}));
  EXPECT_TRUE(fails_with([&] { mpi::send(line, 0, 0, MPI_COMM_NULL); }, {"halo", "MPI_COMM_NULL"}));
  EXPECT_TRUE(fails_with([&] { mpi::recv(View<int>(), 0); }, {"not allocated"}));
}

/// It needs 2 ranks and 5 GiB, so only `scripts/test-mpi large` runs it.
TEST(Messages, DISABLED_CarryMoreThanTwoToTheThirtyOneElements) {
  constexpr std::size_t n = (std::size_t{1} << 31) + 12345;
  const View<unsigned char*, HostSpace> bytes("bytes", n);
  const RangePolicy<DefaultHostExecutionSpace> all(0, n);
  const auto byte = [](std::size_t i) { return static_cast<unsigned char>(i ^ i >> 11 ^ i >> 27 ^ 1); };
  if (mpi::rank() == 0) {
    parallel_for(all, [&](std::size_t i) { bytes(i) = byte(i); });
    for (int copy = 0; copy < 4; ++copy) mpi::send(bytes, 1);
    return;
  }
  for (const bool blocking : {true, false}) {
    const auto receive = [&](std::size_t count) {
      const auto room = subview(bytes, std::pair(std::size_t{0}, count));
      blocking ? mpi::recv(room, 0) : mpi::irecv(room, 0).wait();
    };
    const char* const size = blocking || knows_size_of_cut_message ? "has 2147495993" : "has more than 2147495992";
    EXPECT_TRUE(fails_with([&] { receive(n - 1); }, {size, "View has 2147495992 bytes"}));
    deep_copy(bytes, 0);
    receive(n);
    std::size_t right = 0;
    parallel_reduce(
        all, [&](std::size_t i, std::size_t& count) { count += bytes(i) == byte(i); }, right);
    EXPECT_EQ(right, n);
  }
}

}  // namespace
}  // namespace heddle::test::messages_test
