// Each pattern on a flat range.
#include <limits>

#include "cases.hpp"

namespace heddle::gate {

constinit thread_local int plain_thread __attribute__((tls_model("initial-exec"))) = 0;

namespace {

template <class Schedule>
struct Triad {
  static double plain(const Data& d) {
    double* const out = d.out.data();
    const double *const x = d.x.data(), *const y = d.y.data();
    for (Index i = 0, n = d.n; i < n; ++i) out[i] = x[i] + 3 * y[i];
    return 0;
  }
  template <class Space>
  static double on(const Data& d) {
    parallel_for(RangePolicy<Space, Schedule>(0, d.n),
                 [out = d.out, x = d.x, y = d.y](Index i) { out(i) = x(i) + 3 * y(i); });
    return 0;
  }
};

/// The functor narrows the policy's index.
struct SaxpyByInt {
  static double plain(const Data& d) {
    float* const y = d.float_out.data();
    const float* const x = d.floats.data();
    for (int i = 0, n = d.n; i < n; ++i) y[i] += 2 * x[i];
    return 0;
  }
  template <class Space>
  static double on(const Data& d) {
    parallel_for(RangePolicy<Space>(0, d.n), [y = d.float_out, x = d.floats](int i) { y(i) += 2 * x(i); });
    return 0;
  }
};

/// Stores 64-bit integers, which the compiler must not suspect of aliasing the functor's Views.
struct GatherIntegers {
  static double plain(const Data& d) {
    Index* const out = d.index_out.data();
    const int* const bins = d.bins.data();
    for (int i = 0, n = d.n; i < n; ++i) out[i] = bins[bins[i]];
    return 0;
  }
  template <class Space>
  static double on(const Data& d) {
    parallel_for(RangePolicy<Space>(0, d.n), [out = d.index_out, bins = d.bins](int i) { out(i) = bins(bins(i)); });
    return 0;
  }
};

struct Fill {
  static double plain(const Data& d) {
    double* const out = d.out.data();
    const double value = d.side;
    for (int i = 0, n = d.n; i < n; ++i) out[i] = value;
    return 0;
  }
  template <class Space>
  static double on(const Data& d) {
    deep_copy(Space(), d.out, d.side);
    return 0;
  }
};

struct Atomics : SharedHistogram {
  template <class Space>
  static double on(const Data& d) {
    parallel_for(RangePolicy<Space>(0, d.n),
                 [counts = d.index_out, bins = d.bins](int i) { atomic_add(&counts(bins(i)), 2); });
    return 0;
  }
};

struct Dot {
  static double plain(const Data& d) {
    const double *const x = d.x.data(), *const y = d.y.data();
    double sum = 0;
    for (int i = 0, n = d.n; i < n; ++i) sum += x[i] * y[i];
    return sum;
  }
  template <class Space>
  static double on(const Data& d) {
    double sum = 0;
    parallel_reduce(
        RangePolicy<Space>(0, d.n), [x = d.x, y = d.y](int i, double& s) { s += x(i) * y(i); }, sum);
    return sum;
  }
};

struct SumIntegers {
  static double plain(const Data& d) {
    const int* const bins = d.bins.data();
    Index sum = 0;
    for (int i = 0, n = d.n; i < n; ++i) sum += bins[i];
    return static_cast<double>(sum);
  }
  template <class Space>
  static double on(const Data& d) {
    Index sum = 0;
    parallel_reduce(
        RangePolicy<Space>(0, d.n), [bins = d.bins](int i, Index& s) { s += bins(i); }, sum);
    return static_cast<double>(sum);
  }
};

struct Maximum {
  static double plain(const Data& d) {
    const double* const x = d.x.data();
    double most = std::numeric_limits<double>::lowest();
    for (int i = 0, n = d.n; i < n; ++i) most = x[i] > most ? x[i] : most;
    return most;
  }
  template <class Space>
  static double on(const Data& d) {
    double most = 0;
    parallel_reduce(
        RangePolicy<Space>(0, d.n), [x = d.x](int i, double& m) { m = x(i) > m ? x(i) : m; }, Max<double>(most));
    return most;
  }
};

/// The body does not vectorise, and divides its index.
struct SumOfShortRows {
  static double row(const double* x, int i) {
    double sum = 0;
    for (int k = 0; k < i % 8; ++k) sum += x[i - k];
    return sum;
  }
  static double plain(const Data& d) {
    const double* const x = d.x.data();
    double sum = 0;
    for (int i = 0, n = d.n; i < n; ++i) sum += row(x, i);
    return sum;
  }
  template <class Space>
  static double on(const Data& d) {
    double sum = 0;
    parallel_reduce(
        RangePolicy<Space>(0, d.n), [x = d.x](int i, double& s) { s += row(x.data(), i); }, sum);
    return sum;
  }
};

struct LeastAndWhere {
  static double plain(const Data& d) {
    const double* const x = d.x.data();
    double least = std::numeric_limits<double>::max();
    int where = 0;
    for (int i = 3, n = d.n; i < n; ++i) {
      if (x[i] < least) least = x[i], where = i;
    }
    return least + where;
  }
  template <class Space>
  static double on(const Data& d) {
    ValLocScalar<double, int> found{};
    parallel_reduce(
        RangePolicy<Space>(3, d.n),
        [x = d.x](int i, ValLocScalar<double, int>& least) {
          if (x(i) < least.val) least = {x(i), i};
        },
        MinLoc<double, int>(found));
    return found.val + found.loc;
  }
};

/// A functor's own init and join, whose order is kept.
struct OwnJoin {
  struct Moments {
    double first = 0, second = 0;
  };
  struct Functor {
    using value_type = Moments;
    void operator()(int i, Moments& m) const { m = {m.first + x(i), m.second + x(i) * y(i)}; }
    void init(Moments& m) const { m = {}; }
    void join(Moments& m, const Moments& more) const { m = {m.first + more.first, m.second + more.second}; }
    On<double*> x, y;
  };

  static double plain(const Data& d) {
    const double *const x = d.x.data(), *const y = d.y.data();
    Moments m;
    for (int i = 0, n = d.n; i < n; ++i) m = {m.first + x[i], m.second + x[i] * y[i]};
    return m.first + m.second;
  }
  template <class Space>
  static double on(const Data& d) {
    Moments m;
    parallel_reduce(RangePolicy<Space>(0, d.n), Functor{d.x, d.y}, m);
    return m.first + m.second;
  }
};

struct ScanIntegers {
  static double plain(const Data& d) {
    Index* const out = d.index_out.data();
    const int* const bins = d.bins.data();
    Index sum = 0;
    for (int i = 0, n = d.n; i < n; ++i) {
      out[i] = sum;
      sum += bins[i];
    }
    return static_cast<double>(sum);
  }
  template <class Space>
  static double on(const Data& d) {
    Index total = 0;
    parallel_scan(
        RangePolicy<Space>(0, d.n),
        [out = d.index_out, bins = d.bins](int i, Index& sum, bool final) {
          if (final) out(i) = sum;
          sum += bins(i);
        },
        total);
    return static_cast<double>(total);
  }
};

struct ScanDoubles {
  static double plain(const Data& d) {
    double* const out = d.out.data();
    const double* const x = d.x.data();
    double sum = 0;
    for (int i = 0, n = d.n; i < n; ++i) {
      out[i] = sum;
      sum += x[i];
    }
    return sum;
  }
  template <class Space>
  static double on(const Data& d) {
    double total = 0;
    parallel_scan(
        RangePolicy<Space>(0, d.n),
        [out = d.out, x = d.x](int i, double& sum, bool final) {
          if (final) out(i) = sum;
          sum += x(i);
        },
        total);
    return total;
  }
};

/// A launch for each row, on 4 of its elements, beside as many OpenMP regions.
struct Launches {
  static double plain(const Data& d) {
    for (int row = 0; row < d.side; ++row) {
      double* const out = &d.square_out(row, 0);
#pragma omp parallel for num_threads(1)
      for (int j = 0; j < 4; ++j) out[j] = j;
    }
    return 0;
  }
  template <class Space>
  static double on(const Data& d) {
    for (int row = 0; row < d.side; ++row) {
      parallel_for("row", RangePolicy<Space>(0, 4), [out = d.square_out, row](int j) { out(row, j) = j; });
    }
    return 0;
  }
};

}  // namespace

std::vector<Case> range_cases() {
  return {case_of<Triad<Schedule<Static>>>("triad"),
          case_of<Triad<Schedule<Dynamic>>>("triad_dynamic"),
          case_of<SaxpyByInt>("saxpy_by_int"),
          case_of<GatherIntegers>("gather_integers"),
          case_of<Fill>("fill"),
          allowing(case_of<Atomics>("atomics"), 2, 3),
          case_of<Dot>("dot"),
          case_of<SumIntegers>("sum_integers"),
          case_of<Maximum>("maximum"),
          allowing(case_of<SumOfShortRows>("sum_of_short_rows"), 5, 7),
          case_of<LeastAndWhere>("min_loc"),
          case_of<OwnJoin>("own_join"),
          case_of<ScanIntegers>("scan_integers"),
          allowing(case_of<ScanDoubles>("scan_doubles"), 3, 6),
          case_of<Launches>("launch", &Data::side)};
}

}  // namespace heddle::gate
