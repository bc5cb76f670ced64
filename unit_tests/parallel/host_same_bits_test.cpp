// Floating-point reductions and scans on the host give the same bits however they are run.
#include <gtest/gtest.h>

#include <chrono>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <thread>
#include <vector>

#include <heddle/core.hpp>

#include "parallel/ranges.hpp"

namespace heddle::test::host_same_bits_test {
namespace {

template <class T>
bool same_bits(const std::vector<T>& a, const std::vector<T>& b) {
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0;
}

/// Expects compute(policy) to give one vector for [0, count) on every host space, thread count and schedule. Each way
/// runs twice, since a kernel that proved cheap is run differently the next time.
template <class Compute>
void expect_same_bits(int count, const Compute& compute) {
  const auto expected = compute(RangePolicy<DefaultHostExecutionSpace>(0, count));
  const auto check = [&]<class Space>(const Space& space) {
    bool same = true;
    for (const int chunk : {0, 37}) {
      same &= same_bits(expected, compute(RangePolicy<Space>(space, 0, count, ChunkSize(chunk))));
      same &= same_bits(expected, compute(RangePolicy<Space, Schedule<Dynamic>>(space, 0, count, ChunkSize(chunk))));
    }
    EXPECT_TRUE(same) << count << " on " << Space::name() << " with " << Space::concurrency(space) << " threads";
  };
#ifdef HEDDLE_ENABLE_SERIAL
  check(Serial());
#endif
#ifdef HEDDLE_ENABLE_OPENMP
  for (const int threads : {1, 2, 3, 7}) check(OpenMP(threads));
#endif
}

constexpr int sizes[] = {1, 2, 17, 63, 65, 1000, 1025, 4099, 16385, 70001};

float harmonic(int i) { return 1.0F / static_cast<float>(i + 1); }

/// Given `stalls`, the first iteration of each launch is slow.
struct Harmonic {
  float* prefixes = nullptr;
  bool stalls = false;

  void operator()(int i, float& sum) const {
    if (stalls && i == 0) std::this_thread::sleep_for(std::chrono::microseconds(200));
    sum += harmonic(i);
  }
  void operator()(int i, float& sum, bool final) const {
    (*this)(i, sum);
    if (final) prefixes[i] = sum;
  }
};

constexpr auto harmonic_sum = [](const auto& policy, bool stalls = false) {
  std::vector<float> sum(1);
  parallel_reduce(policy, Harmonic{nullptr, stalls}, sum[0]);
  return sum;
};

/// The prefixes, and then the total.
constexpr auto harmonic_scan = [](const auto& policy, bool stalls = false) {
  std::vector<float> out(policy.end() + 1);
  parallel_scan(policy, Harmonic{out.data(), stalls}, out.back());
  return out;
};

/// A compiler may fuse these multiplications and additions, and in more than one way.
struct Products {
  const double* x;
  double* prefixes = nullptr;

  void operator()(int i, double& dot, double& product) const {
    dot += x[i] * x[i + 1] + x[i + 2] * x[i];
    product *= 1 + x[i] * 1e-3;
  }
  void operator()(int i, double& dot, bool final) const {
    dot += x[i] * x[i + 1] - x[i + 2] * 0.1;
    if (final) prefixes[i] = dot;
  }
};

std::vector<double> irregular_numbers(int count) {
  std::vector<double> x(static_cast<std::size_t>(count) + 2);
  for (int i = 0; i < count + 2; ++i) x[i] = scrambled(i) / 977.0;
  return x;
}

struct Bins {
  using value_type = float[];
  int value_count;
  void operator()(int i, float* bins) const { bins[i % 3 * (value_count - 1) / 2] += harmonic(i); }
};

struct OwnJoin {
  void operator()(int i, complex<float>& sum) const { sum += complex<float>(harmonic(i), harmonic(2 * i)); }
  void join(complex<float>& into, const complex<float>& from) const { into += from; }
};

TEST(SameBits, ForASum) {
  for (const int count : sizes) expect_same_bits(count, harmonic_sum);
  expect_same_bits(1000003, harmonic_sum);
}

TEST(SameBits, ForEachPrefixOfAScanAndItsTotal) {
  for (const int count : sizes) expect_same_bits(count, harmonic_scan);
  expect_same_bits(1000003, harmonic_scan);
}

TEST(SameBits, AreCloseToTheExactSum) {
  const RangePolicy<DefaultHostExecutionSpace> policy(0, 1000003);
  const double exact = std::log(1000003.5) + 0.5772156649;
  EXPECT_NEAR(harmonic_sum(policy)[0], exact, 1e-4);
}

TEST(SameBits, ForMultiplyAdds) {
  for (const int count : sizes) {
    const std::vector<double> x = irregular_numbers(count);
    expect_same_bits(count, [&](const auto& policy) {
      std::vector<double> out(x.size());
      parallel_reduce(policy, Products{x.data()}, out[count], Prod<double>(out[count + 1]));
      double total = 0;
      parallel_scan(policy, Products{x.data(), out.data()}, total);
      out.push_back(total);
      return out;
    });
  }
}

TEST(SameBits, ForAFunctorsOwnJoin) {
  for (const int count : {65, 4099, 70001}) {
    expect_same_bits(count, [](const auto& policy) {
      std::vector<complex<float>> sum(1);
      parallel_reduce(policy, OwnJoin(), sum[0]);
      return sum;
    });
  }
}

TEST(SameBits, ForNarrowAndWideArrays) {
  for (const int width : {3, 200, 50000, 600000}) {
    expect_same_bits(20011, [width](const auto& policy) {
      std::vector<float> bins(static_cast<std::size_t>(width));
      parallel_reduce(policy, Bins{width}, bins.data());
      return bins;
    });
  }
}

/// Composes maps x -> a x + b, which do not commute, in a value that is wide enough to be folded as a tree.
struct WideComposition {
  using value_type = unsigned[];
  int value_count = 100;
  void operator()(int i, unsigned* map) const {
    const unsigned next[] = {2U * static_cast<unsigned>(i) + 3, static_cast<unsigned>(scrambled(i))};
    join(map, next);
  }
  void init(unsigned* map) const {
    for (int k = 0; k < value_count; ++k) map[k] = k == 0 ? 1 : 0;
  }
  void join(unsigned* into, const unsigned* from) const { into[0] *= from[0], into[1] = into[1] * from[0] + from[1]; }
};

TEST(SameBits, AsAPlainLoopForAWideJoinThatDoesNotCommute) {
  for (const int count : {1, 5, 6, 7, 11, 13, 31, 100, 4099, 300007}) {
    std::vector<unsigned> plain = {1, 0};
    for (int i = 0; i < count; ++i) WideComposition()(i, plain.data());
    expect_same_bits(count, [&](const auto& policy) {
      std::vector<unsigned> map(100);
      parallel_reduce(policy, WideComposition(), map.data());
      map.resize(2);
      EXPECT_EQ(map, plain) << count;
      return map;
    });
  }
}

TEST(SameBits, WhenACheapKernelTurnsSlow) {
  const RangePolicy<DefaultHostExecutionSpace> policy(0, 200);
  const auto sum = harmonic_sum(policy), prefixes = harmonic_scan(policy);
  bool same = true;
  for (int launch = 1; launch <= 1500; ++launch) {
    const bool stalls = launch % 500 == 0;
    same &= same_bits(sum, harmonic_sum(policy, stalls)) && same_bits(prefixes, harmonic_scan(policy, stalls));
  }
  EXPECT_TRUE(same);
}

}  // namespace
}  // namespace heddle::test::host_same_bits_test
