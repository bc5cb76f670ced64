// What a kernel may use of CUDA itself.
#include <bit>
#include <random>

#include <Kokkos_Core.hpp>

#include "planted/planted.hpp"

#if !defined(KOKKOS_ENABLE_CUDA) || !defined(KOKKOS_ENABLE_CUDA_LAMBDA) || defined(__CUDA_ARCH__)
#error "these are not the macros of a CUDA build's host pass"
#endif

namespace heddle::test::kernels_test {
namespace {

static_assert(std::is_same_v<Kokkos::DefaultExecutionSpace, Kokkos::Cuda>);
static_assert(std::is_same_v<Kokkos::SharedSpace, Kokkos::CudaUVMSpace>);
static_assert(std::is_same_v<Kokkos::View<int**, Kokkos::CudaSpace>::array_layout, Kokkos::LayoutLeft>);
static_assert(!Kokkos::SpaceAccessibility<Kokkos::HostSpace, Kokkos::CudaSpace>::accessible);

constexpr unsigned long long all = ~0ULL;
using Ints = View<int*>;

__host__ __device__ __forceinline__ int own_lane() {
  return static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x) % warpSize;
}

/// What each thread of a block of 128 returns.
template <class Body>
auto of_each_thread(Body body) {
  const View<long long*> results("results", 128);
  parallel_for(TeamPolicy<>(1, 128), [=] __device__(const Team& team) { results(team.team_rank()) = body(); });
  return on_host(results);
}

TEST(AsCuda, ATeamIsABlockWithItsLanesInX) {
  int wrong = 0;
  parallel_reduce(
      TeamPolicy<>(3, 5, 4),
      [](const Team& team, int& own) {
        int here = 0;
        parallel_reduce(
            ThreadVectorRange(team, 4),
            [&](int lane, int& count) {
              const dim3 block = blockDim;
              count += int(threadIdx.x) != lane || int(threadIdx.y) != team.team_rank() || block.x != 4 ||
                       block.y != 5 || block.z != 1 || int(blockIdx.x) != team.league_rank() || gridDim.x != 3;
            },
            here);
        own += here;
      },
      wrong);
  EXPECT_EQ(wrong, 0);
}

TEST(AsCuda, ShufflesTakeTheValueOfTheLaneThatCudaNames) {
  std::mt19937 random(3);
  for (int round = 0; round < 12; ++round) {
    const int width = warpSize >> random() % 5, step = static_cast<int>(random() % width);
    const auto rank = [] { return static_cast<int>(threadIdx.y); };
    const auto at = of_each_thread([=] { return __shfl_sync(all, rank(), step + width, width); });
    const auto up = of_each_thread([=] { return __shfl_up_sync(all, rank(), step, width); });
    const auto down = of_each_thread([=] { return (long long)__shfl_down_sync(all, 1.0 * rank(), step, width); });
    const auto across = of_each_thread([=] { return __shfl_xor(rank(), step, width); });
    for (int t = 0; t < 128; ++t) {
      EXPECT_EQ(at(t), t - t % width + step);
      EXPECT_EQ(up(t), t % width >= step ? t - step : t);
      EXPECT_EQ(down(t), t % width + step < width ? t + step : t);
      EXPECT_EQ(across(t), t ^ step);
    }
  }
}

TEST(AsCuda, VotesCountTheirWarpOrBlock) {
  const auto thirds = of_each_thread([] { return __popcll(__ballot(own_lane() % 3 == 0)); });
  const auto any = of_each_thread([] { return __any_sync(all, threadIdx.y == 3); });
  const auto every = of_each_thread([] { return __all_sync(all, threadIdx.y != 3); });
  const auto count = of_each_thread([] { return __syncthreads_count(threadIdx.y < 77); });
  const auto both =
      of_each_thread([] { return __syncthreads_or(threadIdx.y == 5) + 2 * __syncthreads_and(threadIdx.y); });
  const auto active = of_each_thread([] { return own_lane() < 5 ? __activemask() : 0; });
  for (int t = 0; t < 128; ++t) {
    EXPECT_EQ(thirds(t), (warpSize + 2) / 3);
    EXPECT_EQ(any(t) != 0, t < warpSize);
    EXPECT_EQ(every(t) != 0, t >= warpSize);
    EXPECT_EQ(count(t), 77);
    EXPECT_EQ(both(t), 1);
    EXPECT_EQ(active(t), t % warpSize < 5 ? 31 : 0);
  }
}

TEST(AsCuda, AtomicsRaceWithNothing) {
  const View<unsigned*> words("words", 8);
  const Doubles sum("sum", 1);
  parallel_for(100, [=](unsigned i) {
    atomicAdd(&sum(0), 0.5);
    atomicSub(&words(0), 1);
    atomicMax(&words(1), i);
    atomicOr(&words(2), 1U << i % 7);
    atomicXor(&words(3), i + 1);
    atomicInc(&words(4), 6);
    atomicDec(&words(5), 6);
    atomicAdd_block(&words(7), atomicCAS(&words(6), 0, i + 1) == 0);
  });
  const auto got = on_host(words);
  EXPECT_EQ(on_host(sum)(0), 50);
  EXPECT_THAT(std::vector(got.data(), got.data() + 8),
              testing::ElementsAre(0U - 100, 99, 127, 100, 100 % 7, 7 - 100 % 7, testing::Gt(0U), 1));
}

TEST(AsCuda, FunctionsOfBits) {
  EXPECT_EQ(__ffs(12), 3);
  EXPECT_EQ(__clz(0), 32);
  EXPECT_EQ(__brev(6), 0x60000000U);
  EXPECT_EQ(__umul64hi(1ULL << 63, 6), 3U);
  EXPECT_EQ(__float_as_int(1), 0x3F800000);
  EXPECT_EQ(__hiloint2double(__double2hiint(-0.1), __double2loint(-0.1)), -0.1);
  EXPECT_EQ(::min(-1, 2U), 2U);
  EXPECT_EQ(::max(1.5F, 1.25), 1.5);
}

TEST(AsCuda, FunctionsOfFloats) {
  static_assert(std::is_same_v<decltype(::rsqrt(4.0F)), float> && std::is_same_v<decltype(::rsqrt(4)), double>);
  const auto got = of_each_thread([] {
    const auto x = static_cast<float>(threadIdx.y + 1);
    return std::lround(__fdividef(__expf(__logf(x)), ::rsqrt(__powf(x, 2))));
  });
  for (int t = 0; t < 128; ++t) EXPECT_EQ(got(t), (t + 1) * (t + 1));
}

// Lane 0 hears from lane 2 only through lane 1, and meets nobody else after that.
PLANTED_BUG(NoChainOfSyncwarps, "between threads of a team.*View \"a\"") {
  const Ints a("a", 1), b("b", 1);
  parallel_for(TeamPolicy<>(1, 3), [=](const Team&) {
    const int lane = own_lane();
    if (lane == 2) a(0) = 7;
    if (lane != 0 && fixed) __syncwarp(0b110);
    if (lane != 2) __syncwarp(0b011);
    __syncwarp(1U << lane);
    if (lane == 0) b(0) = a(0);
  });
  EXPECT_EQ(on_host(b)(0), 7);
}

PLANTED_BUG(AShuffleOfThreeLanes, "width of a shuffle must be a power of 2") {
  EXPECT_EQ(of_each_thread([=] { return __shfl_sync(all, own_lane(), 1, fixed ? 4 : 3); })(6), 5);
}

PLANTED_BUG(NoSyncthreads, "between threads of a team.*team scratch") {
  const Doubles out("out", 64);
  parallel_for(teams_with_scratch(1, 64, 64), [=](const Team& team) {
    const Scratch tile(team.team_scratch(0), 64);
    tile(threadIdx.y) = 0;
    __syncthreads();
    tile(threadIdx.y) = threadIdx.y + 1;
    if (fixed) __syncthreads();
    out(threadIdx.y) = tile(63 - threadIdx.y);
  });
  EXPECT_EQ(on_host(out)(0), 64);
}

PLANTED_BUG(AShuffleIsTakenForABarrier, "between threads of a team.*View \"a\"") {
  const Ints a("a", 2), b("b", 2);
  parallel_for(TeamPolicy<>(1, 2), [=](const Team&) {
    a(threadIdx.y) = 1;
    fixed ? __syncwarp() : void(__shfl_sync(all, 0, 0));
    b(threadIdx.y) = __ldg(&a(1 - threadIdx.y));
  });
  EXPECT_EQ(on_host(b)(0), 1);
}

PLANTED_BUG(SyncthreadsInABranch, "not every thread reaches") {
  parallel_for(TeamPolicy<>(1, 64), [=](const Team&) {
    if (fixed || threadIdx.y < 32) __syncthreads();
  });
}

PLANTED_BUG(AMaskThatLeavesOutItsCaller, "mask leaves out the caller.*lane 4 of its warp, is not in its mask 0xf") {
  parallel_for(TeamPolicy<>(1, 5), [=](const Team&) { __syncwarp(fixed ? 0x1F : 0xF); });
}

PLANTED_BUG(APlainAddBesideAtomicAdd, "between an atomic and a plain access") {
  const Ints sum("sum", 1);
  parallel_for(2, [=](int i) { i == 0 || fixed ? atomicAdd(&sum(0), 1) : sum(0)++; });
}

PLANTED_WARP_BUG(AFullMaskOf32Bits, "assumes warps of 32.*is not in its mask 0xffffffff") {
  const auto sums = of_each_thread([=] {
    int sum = 1;
    for (int step = warpSize / 2; step > 0; step /= 2) sum += __shfl_xor_sync(fixed ? all : 0xFFFFFFFF, sum, step);
    return sum;
  });
  EXPECT_EQ(sums(127), warpSize);
}

void race_after_a_mask_of_32_bits(bool /*fixed*/) {
  const Ints a("a", 1);
  const auto got = of_each_thread([] { return __shfl_xor_sync(0xFFFFFFFF, own_lane(), 1); });
  std::fprintf(stderr, "lane 40 got %lld\n", got(40));
  of_each_thread([=] { return a(0) = __shfl_xor_sync(0xFFFFFFFF, own_lane(), 1); });
}

TEST(AsCudaDeathTest, AMaskOf32BitsHidesNoOtherBugAndStandsForHalfAWarp) {
  const Variable wide("HEDDLE_CHECK_WARP", "64"), keep_going("HEDDLE_CHECK_KEEP_GOING", "1");
  EXPECT_EXIT(run_and_exit(race_after_a_mask_of_32_bits, false), testing::ExitedWithCode(reported),
              "lane 40 got 41.*data race");
}

PLANTED_WARP_BUG(ABallotOf32Bits, "assumes warps of 32.*keeps only 32 bits") {
  const auto counts = of_each_thread([=] { return fixed ? __popcll(__ballot(1)) : __popc(__ballot_sync(all, 1)); });
  EXPECT_EQ(counts(0), warpSize);
}

PLANTED_WARP_BUG(ALockOutsideALoopThatTheWarpLeavesTogether, "waits for another of its own warp") {
  const Ints lock("lock", 1), sum("sum", 1);
  parallel_for(TeamPolicy<>(2, 64), [=](const Team&) {
    for (bool is_done = false; fixed ? __any_sync(all, !is_done) != 0 : !is_done;) {
      if (is_done || atomicCAS(&lock(0), 0, 1) != 0) continue;
      __threadfence();
      ++sum(0);
      __threadfence();
      atomicExch(&lock(0), 0);
      is_done = true;
    }
  });
  EXPECT_EQ(on_host(sum)(0), 128);
}

}  // namespace
}  // namespace heddle::test::kernels_test
