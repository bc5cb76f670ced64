// The interpreter computes what the host computes from the same source, or what a plain reference does.
#include <gtest/gtest.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "interpreter/device_array.hpp"

namespace heddle::test::arithmetic_test {

template <class T>
using Results = std::array<T, 24>;

template <class Compute, class T, class Out>
__global__ void compute_all(const T* values, Out* results) {
  results[blockIdx.x * blockDim.x + threadIdx.x] = Compute()(values[blockIdx.x], values[threadIdx.x]);
}

/// Calls check(a, b, what the device made of them) for every pair of the values.
template <class Compute, class T, class Check>
void for_all_pairs(const std::vector<T>& values, const Check& check) {
  const auto n = static_cast<unsigned>(values.size());
  const DeviceArray<T> inputs(values);
  const DeviceArray<typename Compute::Out> outputs(n * n);
  compute_all<Compute><<<n, n>>>(inputs.data(), outputs.data());
  const auto results = outputs.read();
  for (unsigned k = 0; k < n * n && !testing::Test::HasFailure(); ++k) {
    SCOPED_TRACE(testing::Message() << +values[k / n] << " and " << +values[k % n]);
    check(values[k / n], values[k % n], results[k]);
  }
}

template <class T>
std::vector<T> integers() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = {
      0, 1, 2, 7, 31, 32, 63, 64, static_cast<T>(-1), static_cast<T>(-2), Limits::min(), Limits::max()};
  std::mt19937_64 random(1);
  while (values.size() < 40) values.push_back(static_cast<T>(random() >> random() % 64));
  return values;
}

template <class T>
std::vector<T> reals() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> values = {0,
                           -T{0},
                           1,
                           -1,
                           0.5,
                           1.5,
                           2.5,
                           -2.5,
                           3e9,
                           Limits::denorm_min(),
                           Limits::max(),
                           Limits::infinity(),
                           Limits::quiet_NaN()};
  std::mt19937_64 random(2);
  while (values.size() < 40)
    values.push_back(std::ldexp(std::uniform_real_distribution<T>(-1, 1)(random), random() % 40 - 10));
  return values;
}

template <class T>
struct OnIntegers {
  using Out = Results<std::uint64_t>;
  __host__ __device__ Out operator()(T a, T b) const {
    using U = std::uint64_t;
    __extension__ using Wide = unsigned __int128;
    const bool divides = b != 0 && b != static_cast<T>(-1);
    const unsigned count = static_cast<unsigned>(b) % (8 * sizeof(T));
    const Wide wide = (Wide{U(a)} << 64 | U(b)) * (Wide{U(b)} << 61 | U(a)) + Wide{U(b)} - (Wide{U(a)} << 3);
    const auto own = [](auto value) { return U(static_cast<T>(value)); };
    return {own(U(a) + U(b)),
            own(U(a) - U(b)),
            own(U(a) * U(b)),
            own(divides ? a / b : 0),
            own(divides ? a % b : 0),
            own(a / 7),
            own(a % 10),
            own(a < b ? a : b),
            own(a > b ? a : b),
            own(a >> count),
            own(U(a) << count),
            own((a & b) ^ (~a | 5)),
            U(a) * U(b),
            U(a <= b),
            U(a != b),
            U(static_cast<std::int8_t>(a)),
            U(static_cast<std::uint16_t>(a >> 3)),
            U(wide),
            U(wide >> 64),
            U(wide >> 64 != 0 ? wide / (Wide{U(b)} + 1) : 0),
            U(static_cast<float>(a) / 4 < 1e9F),
            std::bit_cast<U>(static_cast<double>(a)),
            std::bit_cast<std::uint32_t>(static_cast<float>(a))};
  }
};

template <class T>
class InterpretedIntegers : public testing::Test {};
using IntegerTypes =
    testing::Types<std::int8_t, std::uint16_t, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>;
TYPED_TEST_SUITE(InterpretedIntegers, IntegerTypes);

TYPED_TEST(InterpretedIntegers, AreTheHosts) {
  using Compute = OnIntegers<TypeParam>;
  for_all_pairs<Compute>(integers<TypeParam>(),
                         [](auto a, auto b, const auto& seen) { EXPECT_EQ(seen, Compute()(a, b)); });
}

template <class T>
struct OnReals {
  using Out = Results<double>;
  __host__ __device__ Out operator()(T a, T b) const {
    const bool small = std::fabs(a) < 2e9;
    return {a + b,
            a - b,
            a * b,
            a / b,
            std::fma(a, b, a),
            std::sqrt(a),
            -a,
            std::fabs(a),
            std::copysign(a, T{-1} < b ? T{1} : T{-1}),
            std::floor(a),
            std::ceil(a),
            std::trunc(a),
            std::rint(a),
            std::round(a),
            std::fmod(a, b),
            static_cast<float>(a),
            static_cast<double>(small ? static_cast<int>(a) : 0),
            static_cast<double>(small && a > 0 ? static_cast<std::uint64_t>(a) : 0),
            1.0 * (a < b),
            1.0 * !(a >= b),
            1.0 * (a == b),
            1.0 * (a != b),
            1.0 * std::isinf(a),
            1.0 * std::isnan(a)};
  }
};

template <class T>
struct LibraryFunctions {
  using Out = std::array<T, 8>;
  __host__ __device__ Out operator()(T a, T b) const {
    return {std::sin(a),  std::cos(a), std::exp(a / 1000), std::log(a), std::atan2(a, b), std::hypot(a / 2, b / 2),
            std::cbrt(a), std::tanh(a)};
  }
};

template <class T>
class InterpretedReals : public testing::Test {};
using RealTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(InterpretedReals, RealTypes);

TYPED_TEST(InterpretedReals, HaveTheHostsBits) {
  using Compute = OnReals<TypeParam>;
  for_all_pairs<Compute>(reals<TypeParam>(), [](auto a, auto b, const auto& seen) {
    const auto wanted = Compute()(a, b);
    for (std::size_t k = 0; k < seen.size(); ++k) {
      EXPECT_TRUE(std::isnan(wanted[k]) ? std::isnan(seen[k])
                                        : seen[k] == wanted[k] && std::signbit(seen[k]) == std::signbit(wanted[k]))
          << "result " << k << " is " << seen[k] << ", not " << wanted[k];
    }
  });
}

TYPED_TEST(InterpretedReals, RunTheDevicesMathLibrary) {
  using Compute = LibraryFunctions<TypeParam>;
  using Limits = std::numeric_limits<TypeParam>;
  for_all_pairs<Compute>(reals<TypeParam>(), [](auto a, auto b, const auto& seen) {
    const auto wanted = Compute()(a, b);
    for (std::size_t k = 0; k < seen.size(); ++k) {
      const bool near =
          std::fabs(seen[k] - wanted[k]) <= 4 * (Limits::epsilon() * std::fabs(wanted[k]) + Limits::denorm_min());
      EXPECT_TRUE(std::isnan(wanted[k]) ? std::isnan(seen[k]) : seen[k] == wanted[k] || near)
          << "result " << k << " is " << seen[k] << ", not " << wanted[k];
    }
  });
}

struct Roundings {
  using Out = std::array<double, 8>;
  __device__ Out operator()(float a, float /*b*/) const {
    return {__fadd_rd(a, 1e-20F),
            __fadd_ru(a, 1e-20F),
            __fmul_rz(a, 1.0F / 3),
            __saturatef(a),
            1.0 * __float2int_rz(a * 1e20F),
            1.0 * __float2uint_rz(-a),
            fminf(a, __int_as_float(0x7FFFFFFF)),
            __int2float_rd(static_cast<int>(a) * 0x2AAAAAAA)};
  }
};

TEST(InterpretedReals, RoundAndSaturateAsAsked) {
  for_all_pairs<Roundings>(std::vector{3.0F}, [](float, float, const auto& seen) {
    EXPECT_EQ(seen, (Roundings::Out{3, std::nextafter(3.0F, 4.0F), 1, 1, 2147483647, 0, 3, 2147483520}));
  });
}

struct OnBits {
  using Out = std::array<std::uint32_t, 12>;
  __device__ Out operator()(std::uint32_t a, std::uint32_t b) const {
    Out out = {static_cast<unsigned>(__popc(a)), static_cast<unsigned>(__clz(a)),
               static_cast<unsigned>(__ffs(a)),  __brev(a),
               __byte_perm(a, b, 0x7140),        __funnelshift_l(a, b, b),
               __funnelshift_rc(a, b, b),        __umulhi(a, b)};
    asm("bfe.s32 %0, %1, 4, 9;" : "=r"(out[8]) : "r"(a));
    asm("bfi.b32 %0, %1, %2, 28, 8;" : "=r"(out[9]) : "r"(a), "r"(b));
    asm("lop3.b32 %0, %1, %2, 0xFF, 0xCA;" : "=r"(out[10]) : "r"(a), "r"(b));
    asm("bmsk.clamp.b32 %0, 3, %1;" : "=r"(out[11]) : "r"(b));
    return out;
  }
};

TEST(InterpretedBits, MatchPlainReferences) {
  for_all_pairs<OnBits>(integers<std::uint32_t>(), [](std::uint32_t a, std::uint32_t b, const auto& seen) {
    const std::uint64_t both = std::uint64_t{b} << 32 | a;
    const auto low = [](auto value) { return static_cast<std::uint32_t>(value); };
    std::uint32_t reversed = 0;
    for (int k = 0; k < 32; ++k) reversed |= (a >> k & 1) << (31 - k);
    EXPECT_EQ(seen,
              (OnBits::Out{low(std::popcount(a)), low(std::countl_zero(a)), low(a == 0 ? 0 : std::countr_zero(a) + 1),
                           reversed, (a & 0xFF) | (b & 0xFF) << 8 | (a & 0xFF00) << 8 | (b & 0xFF000000),
                           low(both << b % 32 >> 32), low(both >> std::min(b, 32U)), low(std::uint64_t{a} * b >> 32),
                           low(static_cast<int>(a << 19) >> 23), (b & 0x0FFFFFFF) | a << 28, (a & b) | (~a & 0xFF),
                           low(((1ULL << std::min(b, 32U)) - 1) << 3)}));
  });
}

struct Shape {
  __device__ virtual int sides() const { return 0; }
};
struct Square : Shape {
  __device__ int sides() const override { return 4; }
};
__device__ __noinline__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ int sides_of(const Shape& shape) { return shape.sides(); }
__constant__ int primes[4] = {2, 3, 5, 7};
__device__ const int* third_prime = primes + 2;

struct Calls {
  using Out = std::array<int, 4>;
  __device__ Out operator()(int a, int /*b*/) const {
    auto* const kept = new int(a);
    const Out out = {fibonacci(*kept), sides_of(Square()) + sides_of(Shape()), primes[a % 4], *third_prime};
    delete kept;
    return out;
  }
};

TEST(InterpretedCalls, RecurseDispatchAndReadVariables) {
  for_all_pairs<Calls>(std::vector{11}, [](int, int, const auto& seen) { EXPECT_EQ(seen, (Calls::Out{89, 4, 7, 5})); });
}

__global__ void print_some(long large) { printf("%d%% %5.2f %-3s|%lx %c %*d\n", -4, 0.5F, "ab", large, 'z', 3, 7); }

TEST(InterpretedCalls, Print) {
  testing::internal::CaptureStdout();
  print_some<<<1, 1>>>(1L << 40);
  cudaDeviceSynchronize();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "-4%  0.50 ab |10000000000 z   7\n");
}

}  // namespace heddle::test::arithmetic_test
