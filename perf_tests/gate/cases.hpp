// The hot paths whose instructions are counted. Each is a struct with the loop that a person would write, `plain`, and
// the same work through Heddle, `on<Space>`. Both return a number and write the same outputs.
#pragma once

#include <cstdint>
#include <vector>

#include <heddle/containers/sparse_grid.hpp>
#include <heddle/core.hpp>

namespace heddle::gate {

using Index = std::int64_t;
template <class T>
using On = View<T, HostSpace>;
using Grid = SparseGrid<float, 2, HostSpace>;

/// The inputs and outputs. They are made in main.cpp, so that the compiler of the loops knows no size.
struct Data {
  int n, side;          ///< n is side * side.
  On<double*> x, y;     ///< n small whole numbers each, so that every sum is exact.
  On<float*> floats;    ///< Likewise.
  On<int*> bins;        ///< n numbers below `side`.
  On<double**> square;  ///< side x side.
  On<double***> slab;   ///< 32 x (side / 32) x side.
  Grid grid;            ///< side x side, all active.
  On<double*> out;      ///< n elements, as is each of the other outputs.
  On<float*> float_out;
  On<Index*> index_out;
  On<double**> square_out;
  On<double***> slab_out;
};

using Run = double (*)(const Data&);

struct Case {
  const char* name;
  Run plain, serial, openmp;
  int Data::*elements;  ///< What the count is divided by.
  int allowance = 0;    ///< Instructions for each element that Heddle is known to add.
};

template <class Path>
Case case_of(const char* name, int Data::*elements = &Data::n) {
  return {name, Path::plain, Path::template on<Serial>, Path::template on<OpenMP>, elements};
}

/// For a path on which Heddle is known to add instructions. docs/benchmarks.md gives the reasons.
inline Case allowing(Case path, [[maybe_unused]] int with_gcc, [[maybe_unused]] int with_clang) {
#ifdef __clang__
  path.allowance = with_clang;
#else
  path.allowance = with_gcc;
#endif
  return path;
}

/// The plain loop of the cases that count with atomics.
struct SharedHistogram {
  static double plain(const Data& d) {
    Index* const counts = d.index_out.data();
    const int* const bins = d.bins.data();
    for (int i = 0, n = d.n; i < n; ++i) __atomic_fetch_add(&counts[bins[i]], 2, __ATOMIC_RELAXED);
    return 0;
  }
};

std::vector<Case> range_cases();
std::vector<Case> nest_cases();
std::vector<Case> worker_cases();
std::vector<Case> physics_cases();

/// The cheapest way in which a plain program can know its thread.
extern constinit thread_local int plain_thread __attribute__((tls_model("initial-exec")));

}  // namespace heddle::gate
