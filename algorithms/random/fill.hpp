// Fills a View with random values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/algorithms/launch.hpp>
#include <heddle/algorithms/random/generators.hpp>
#include <heddle/algorithms/random/philox.hpp>
#include <heddle/algorithms/random/rand.hpp>
#include <heddle/base/plain_view.hpp>
#include <heddle/base/rounding.hpp>

namespace heddle {
namespace detail::random {

// A source gives the generator for each run of `run_length` elements.

template <class Generator>
struct RunsOfPool {
  /// A larger state takes longer to make, so it serves more elements.
  static constexpr std::size_t run_length = 2 * (sizeof(Generator) - sizeof(StreamTag));
  std::uint64_t stream;
  HEDDLE_FUNCTION Generator take(std::uint64_t run) const {
    return Generator(StreamPosition{stream + run * golden_step, stream});
  }
  HEDDLE_FUNCTION void give_back(const Generator& /*generator*/) const {}
};

struct RunsOfPhilox {
  static constexpr std::size_t run_length = 1;
  Random_Philox first;
  HEDDLE_FUNCTION Random_Philox take(std::uint64_t run) const {
    return Random_Philox(first.seed(), first.index() + run);
  }
  HEDDLE_FUNCTION void give_back(const Random_Philox& /*generator*/) const {}
};

template <class UserPool>
struct RunsOfUserPool {
  static constexpr std::size_t run_length = 64;
  UserPool pool;
  HEDDLE_FUNCTION auto take(std::uint64_t /*run*/) const { return pool.get_state(); }
  HEDDLE_FUNCTION void give_back(typename UserPool::generator_type& generator) const { pool.free_state(generator); }
};

template <class Source>
auto runs_of(const Source& source) {
  if constexpr (std::is_same_v<Source, Random_Philox>)
    return RunsOfPhilox{source};
  else if constexpr (requires { source.impl_next_fill(); })
    return RunsOfPool<typename Source::generator_type>{source.impl_next_fill()};
  else
    return RunsOfUserPool<Source>{source};
}

/// Finds elements by their number, counted with the last index running fastest, whatever the layout.
struct Numbering {
  template <class V>
  explicit Numbering(const V& view) {
    for (std::size_t r = view.rank(); r-- > 0;) {
      if (view.extent(r) == 1) continue;
      if (rank == 0 || view.stride(r) != stride[rank - 1] * extent[rank - 1]) {
        extent[rank] = 1;
        stride[rank++] = view.stride(r);
      }
      extent[rank - 1] *= view.extent(r);
    }
  }

  /// An element's offset in memory, and the number of elements from it to the end of its row.
  struct Row {
    std::size_t offset, length;
  };
  HEDDLE_FUNCTION Row row_from(std::size_t number) const {
    if (rank <= 1) return {number * stride[0], extent[0] - number};
    Row row{0, extent[0] - number % extent[0]};
    for (int r = 0; r < rank; number /= extent[r++]) row.offset += number % extent[r] * stride[r];
    return row;
  }

  int rank = 0;  ///< Fastest first, and with dimensions that continue each other joined.
  std::size_t extent[max_rank] = {1}, stride[max_rank] = {};
};

template <class T, class Runs>
struct Fill {
  T* data;
  Numbering numbering;
  std::size_t count;
  Runs runs;
  T start, end;

  HEDDLE_FUNCTION void operator()(std::size_t run) const {
    auto generator = runs.take(run);
    const T low = start, high = end;
    const std::size_t last = heddle::min((run + 1) * Runs::run_length, count), stride = numbering.stride[0];
    for (std::size_t number = run * Runs::run_length; number < last;) {
      const Numbering::Row row = numbering.row_from(number);
      const std::size_t length = heddle::min(row.length, last - number);
      for (std::size_t i = 0; i < length; ++i)
        data[row.offset + i * stride] = rand<decltype(generator), T>::draw(generator, low, high);
      number += length;
    }
    runs.give_back(generator);
  }
};

}  // namespace detail::random

/// Gives each element a value in `[start, end)` or `[0, range)`. The values depend only on the seed, the extents and
/// the number of the pool's earlier fills. With a `Random_Philox` for the pool, element n is the first draw at its
/// `index() + n`.
template <detail::ExecutionSpace Space, class V, class Pool>
void fill_random(const Space& space, const V& view, const Pool& pool, typename V::const_value_type start,
                 typename V::const_value_type end) {
  using T = typename V::value_type;
  using Runs = decltype(detail::random::runs_of(pool));
  detail::check_reach<Space, V>();
  if constexpr (std::is_integral_v<T>) {
    if (end < start) detail::fail({"fill_random: the interval from ", start, " to ", end, " runs backwards"});
  }
  const std::size_t count = view.data() != nullptr ? view.size() : 0;
  const detail::random::Fill<T, Runs> kernel{
      detail::plain_data(view), detail::random::Numbering(view), count, detail::random::runs_of(pool), start, end};
  heddle::parallel_for("heddle::fill_random",
                       detail::LongRange<Space>(space, 0, detail::divide_up(count, Runs::run_length)), kernel);
}

template <detail::ExecutionSpace Space, class V, class Pool>
void fill_random(const Space& space, const V& view, const Pool& pool, typename V::const_value_type range) {
  heddle::fill_random(space, view, pool, typename V::value_type(), range);
}

/// With no instance, these wait for all earlier work, and are complete when they return.
template <class V, class Pool>
void fill_random(const V& view, const Pool& pool, typename V::const_value_type start,
                 typename V::const_value_type end) {
  detail::run_fenced<typename V::execution_space>(
      [&](const auto& space) { heddle::fill_random(space, view, pool, start, end); });
}

template <class V, class Pool>
void fill_random(const V& view, const Pool& pool, typename V::const_value_type range) {
  heddle::fill_random(view, pool, typename V::value_type(), range);
}

}  // namespace heddle
