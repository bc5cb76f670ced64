// The 16-bit floating-point instructions give what the toolkit's headers compute on the host.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>
#include <vector>

#include "interpreter/device_array.hpp"

#if CUDART_VERSION >= 12020  // Before that, the host lacks the arithmetic.
namespace heddle::test::halves_test {

using Results = std::array<double, 24>;

__host__ __device__ Results convert(__half a, float wide) {
  return {__half2float(__float2half_rz(wide)),      __half2float(__float2half_rd(wide)),
          __half2float(__float2half_ru(wide)),      static_cast<double>(__half2int_rz(a)),
          static_cast<double>(__half2ushort_rz(a)), __high2float(__floats2half2_rn(0, wide))};
}
__host__ __device__ Results convert(__nv_bfloat16 a, float wide) {
  return {__bfloat162float(__float2bfloat16_rz(wide)),  __bfloat162float(__float2bfloat16_rd(wide)),
          __bfloat162float(__float2bfloat16_ru(wide)),  static_cast<double>(__bfloat162int_rz(a)),
          static_cast<double>(__bfloat162ushort_rz(a)), __high2float(__floats2bfloat162_rn(0, wide))};
}

template <class Half, class Pair>
__host__ __device__ Results compute(Half a, Half b) {
  const float wide = static_cast<float>(a) * static_cast<float>(b);
  const auto whole = static_cast<long long>(static_cast<short>(b)) * 77;
  const Pair sums = __hadd2(Pair(a, b), Pair(b, b)), less = __hlt2(Pair(a, b), Pair(b, a));
  Results results = convert(a, wide);
  int next = 6;
  for (const Half x : {__hadd(a, b), __hsub(a, b), __hmul(a, b), __hmin(a, b), __hmax_nan(a, b), __hneg(a), __habs(a),
                       __hadd_sat(a, b), Half(wide), Half(whole), sums.x, sums.y, less.x, less.y})
    results[next++] = static_cast<float>(x);
  for (const bool x : {__hlt(a, b), __hgeu(a, b), __heq(a, b), __hisnan(a)}) results[next++] = x;
  return results;
}

template <class Half, class Pair>
__global__ void compute_all(const Half* values, Results* results) {
  results[blockIdx.x * blockDim.x + threadIdx.x] = compute<Half, Pair>(values[blockIdx.x], values[threadIdx.x]);
}

template <class Half, class Pair>
void expect_the_hosts_results() {
  std::vector<Half> values;
  for (const float x : {0.0F, -0.0F, 1.0F, -1.5F, 6e-8F, 1e-39F, 65504.0F, -3e38F, INFINITY, NAN})
    values.emplace_back(x);
  std::mt19937 random(1);
  while (values.size() < 48)
    values.emplace_back(std::ldexp(static_cast<int>(random() % 4096) - 2048.0F, random() % 30 - 25.0));
  const auto n = static_cast<unsigned>(values.size());
  const DeviceArray<Half> inputs(values);
  const DeviceArray<Results> outputs(n * n);
  compute_all<Half, Pair><<<n, n>>>(inputs.data(), outputs.data());
  const std::vector<Results> results = outputs.read();
  for (unsigned k = 0; k < n * n; ++k) {
    const Results expected = compute<Half, Pair>(values[k / n], values[k % n]);
    for (std::size_t r = 0; r < expected.size(); ++r) {
      ASSERT_TRUE(results[k][r] == expected[r] || (std::isnan(results[k][r]) && std::isnan(expected[r])))
          << "result " << r << " of " << static_cast<float>(values[k / n]) << " and "
          << static_cast<float>(values[k % n]) << " is " << results[k][r] << ", not " << expected[r];
    }
  }
}

TEST(InterpretedHalves, Half) { expect_the_hosts_results<__half, __half2>(); }
TEST(InterpretedHalves, BrainHalf) { expect_the_hosts_results<__nv_bfloat16, __nv_bfloat162>(); }

/// 3 times 87 lies halfway between two bfloat16 values, so the tiny term decides.
__global__ void fuse_and_count(const __nv_bfloat16* tiny, float* fused, __half2* counts) {
  fused[threadIdx.x] = __hfma(__nv_bfloat16(3), __nv_bfloat16(87), tiny[threadIdx.x]);
  atomicAdd(&counts[0].y, __half(1));
  atomicAdd(&counts[1], __half2(__half(2), __half(3)));
}

TEST(InterpretedHalves, AFusedSumRoundsOnceAndAtomicsKeepToTheirHalves) {
  const DeviceArray<__nv_bfloat16> tiny({__nv_bfloat16(-1e-30F), __nv_bfloat16(1e-30F)});
  const DeviceArray<float> fused(2);
  const DeviceArray<__half2> counts(std::vector(2, __floats2half2_rn(0, 0)));
  fuse_and_count<<<1, 2>>>(tiny.data(), fused.data(), counts.data());
  EXPECT_EQ(fused.read(), (std::vector{260.0F, 262.0F}));
  const std::vector<__half2> read = counts.read();
  EXPECT_EQ((std::vector<float>{read[0].x, read[0].y, read[1].x, read[1].y}), (std::vector<float>{0, 2, 4, 6}));
}

}  // namespace heddle::test::halves_test
#endif
