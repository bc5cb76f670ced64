// The paths that read the worker's thread-local state for each element. An initialisation guard or a
// call of __tls_get_addr would show in their counts.
#include <cstdlib>

#include <heddle/containers/scatter_view.hpp>

#include "cases.hpp"

namespace heddle::gate {
namespace {

/// A copy of a View asks whether it must count a reference.
struct ViewCopies {
  static double plain(const Data& d) {
    double* const out = d.out.data();
    const double* const x = d.x.data();
    for (int i = 0, n = d.n; i < n; ++i) out[i] = 2 * x[i];
    return 0;
  }
  static double twice(On<const double*> x, int i) { return 2 * x(i); }
  template <class Space>
  static double on(const Data& d) {
    parallel_for(RangePolicy<Space>(0, d.n), [out = d.out, x = d.x](int i) {
      const auto copy = out;
      copy(i) = twice(x, i);
    });
    return 0;
  }
};

/// subview refuses an index that is out of range, so the plain loop does too.
struct SubviewForEachElement {
  static double plain(const Data& d) {
    double* const out = d.out.data();
    const double* const table = d.square.data();
    const int* const bins = d.bins.data();
    for (Index i = 0, n = d.n, side = d.side; i < n; ++i) {
      if (static_cast<std::size_t>(bins[i]) >= static_cast<std::size_t>(side)) std::abort();
      const double* const row = table + bins[i] * side;
      out[i] = row[0] + row[1];
    }
    return 0;
  }
  template <class Space>
  static double on(const Data& d) {
    parallel_for(RangePolicy<Space>(0, d.n), [out = d.out, table = d.square, bins = d.bins](int i) {
      const auto row = subview(table, bins(i), ALL);
      out(i) = row(0) + row(1);
    });
    return 0;
  }
};

/// The plain loop of each case that keeps a histogram for each thread.
struct OwnHistogram {
  static double plain(const Data& d) {
    double* const counts = d.square_out.data();
    const double* const x = d.x.data();
    const int* const bins = d.bins.data();
    for (Index i = 0, n = d.n, side = d.side; i < n; ++i) counts[plain_thread * side + bins[i]] += x[i];
    return 0;
  }
};

struct Scatter : OwnHistogram {
  template <class Space>
  static double on(const Data& d) {
    const View<double*, LayoutRight, Space> counts(d.square_out.data(), d.side);
    const auto scatter = Experimental::create_scatter_view(counts);
    parallel_for(RangePolicy<Space>(0, d.n),
                 [scatter, bins = d.bins, x = d.x](int i) { scatter.access()(bins(i)) += x(i); });
    Experimental::contribute(counts, scatter);
    return 0;
  }
};

struct ScatterAtomically : SharedHistogram {
  template <class Space>
  static double on(const Data& d) {
    using namespace Experimental;
    const View<Index*, LayoutRight, Space> counts(d.index_out.data(), d.side);
    const auto scatter = create_scatter_view<ScatterSum, ScatterNonDuplicated, ScatterAtomic>(counts);
    parallel_for(RangePolicy<Space>(0, d.n), [scatter, bins = d.bins](int i) { scatter.access()(bins(i)) += 2; });
    contribute(counts, scatter);
    return 0;
  }
};

/// A small nest of updates, which must still be unrolled.
struct ScatterNest {
  template <class Add>
  HEDDLE_FORCEINLINE_FUNCTION static void spread(int bin, double value, const Add& add) {
    for (int row = 0; row < 3; ++row) {
      for (int column = 0; column < 3; ++column) add(bin + row, column, value * (row + column + 2));
    }
  }
  static double plain(const Data& d) {
    const double* const x = d.x.data();
    const int* const bins = d.bins.data();
    const Index width = d.slab.extent_int(0);
    for (int i = 0, n = d.n; i < n; ++i) {
      double* const own = d.square_out.data() + plain_thread * (d.side + 2) * width;
      spread(bins[i], x[i], [=](Index row, Index column, double value) { own[width * row + column] += value; });
    }
    return 0;
  }
  template <class Space>
  static double on(const Data& d) {
    const View<double**, LayoutRight, Space> nodes(d.square_out.data(), d.side + 2, d.slab.extent(0));
    const auto scatter = Experimental::create_scatter_view(nodes);
    parallel_for(RangePolicy<Space>(0, d.n), [scatter, bins = d.bins, x = d.x](int i) {
      const auto own = scatter.access();
      spread(bins(i), x(i), [&](Index row, Index column, double value) { own(row, column) += value; });
    });
    Experimental::contribute(nodes, scatter);
    return 0;
  }
};

/// Forces on a list of neighbours, as molecular dynamics adds them. Each iteration takes its own copy of the
/// ScatterView, and the updates are in a loop of unknown length.
struct ScatterPairs {
  template <class Add>
  HEDDLE_FORCEINLINE_FUNCTION static void pull(int atom, int near, const int* bins, const double* x, const Add& add) {
    for (int k = atom * near; k < (atom + 1) * near; ++k) {
      if (x[k] > 5) continue;
      for (int axis = 0; axis < 3; ++axis) add(bins[k], axis, x[k] * (axis + 2));
    }
  }
  static double plain(const Data& d) {
    for (int atom = 0, side = d.side; atom < side; ++atom) {
      double* const own = d.square_out.data() + Index{plain_thread} * side * 3;
      pull(atom, side, d.bins.data(), d.x.data(), [=](Index j, int axis, double value) { own[3 * j + axis] += value; });
    }
    return 0;
  }
  template <class Space>
  static double on(const Data& d) {
    const View<double* [3], LayoutRight, Space> forces(d.square_out.data(), d.side);
    const auto scatter = Experimental::create_scatter_view(forces);
    parallel_for(RangePolicy<Space>(0, d.side), [scatter, bins = d.bins, x = d.x, near = d.side](int atom) {
      const auto copy = scatter;
      const auto own = copy.access();
      pull(atom, near, bins.data(), x.data(), [&](Index j, int axis, double value) { own(j, axis) += value; });
    });
    Experimental::contribute(forces, scatter);
    return 0;
  }
};

struct Tokens : OwnHistogram {
  template <class Space>
  static double on(const Data& d) {
    const Experimental::UniqueToken<Space> tokens;
    parallel_for(RangePolicy<Space>(0, d.n), [tokens, counts = d.square_out, bins = d.bins, x = d.x](int i) {
      const int own = tokens.acquire();
      counts(own, bins(i)) += x(i);
      tokens.release(own);
    });
    return 0;
  }
};

/// In a function of its own, a lookup cannot be hoisted out of the loop.
struct ThreadNumberInACall {
  [[gnu::noinline]] static void add_plainly(double* totals, double value) { totals[plain_thread] += value; }
  [[gnu::noinline]] static void add(double* totals, double value) {
    totals[OpenMP::impl_hardware_thread_id()] += value;
  }

  static double plain(const Data& d) {
    double* const totals = d.out.data();
    const double* const x = d.x.data();
    for (int i = 0, n = d.n; i < n; ++i) add_plainly(totals, x[i]);
    return 0;
  }
  template <class Space>
  static double on(const Data& d) {
    parallel_for(RangePolicy<Space>(0, d.n), [totals = d.out, x = d.x](int i) { add(totals.data(), x(i)); });
    return 0;
  }
};

}  // namespace

std::vector<Case> worker_cases() {
#if defined(__PIC__) && !defined(__PIE__)
  constexpr int lookup_cost = 25;
#else
  constexpr int lookup_cost = 0;
#endif
  return {allowing(case_of<ViewCopies>("view_copies"), 18, 17),
          allowing(case_of<SubviewForEachElement>("subview_for_each_element"), 10, 9),
          case_of<Scatter>("scatter_view"),
          allowing(case_of<ScatterNest>("scatter_view_nest"), 0, 4),
          case_of<ScatterPairs>("scatter_view_pairs"),
          allowing(case_of<ScatterAtomically>("scatter_view_atomic"), 2, 3),
          allowing(case_of<Tokens>("unique_token"), 12, 14),
          allowing(case_of<ThreadNumberInACall>("thread_number_in_a_call"), lookup_cost, lookup_cost + 1)};
}

}  // namespace heddle::gate
