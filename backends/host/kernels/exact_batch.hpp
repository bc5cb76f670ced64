// An exact sum on the host. The loop over a user's functor only lists its terms, and so can vectorise; compiled code
// then adds a batch of them at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <heddle/backends/host/kernels/accumulate.hpp>
#include <heddle/reduce/exact_value.hpp>
#include <heddle/reduce/reduction.hpp>

namespace heddle::detail::host {

inline constexpr int batch_size = 64;

template <class T>
inline constexpr bool is_batched = false;
template <class T>
inline constexpr bool is_batched<ExactValue<T>> = true;
template <class Indices, class... T>
inline constexpr bool is_batched<Pack<Indices, T...>> = (is_batched<T> || ...);

template <class T>
class Batch<ExactValue<T>> {
 public:
  HEDDLE_DETAIL_INLINE void start(ExactValue<T>& sum) { sum.deposit(sum.held_); }
  /// Before each iteration. It also tells the compiler that the functor's first += has nothing to deposit.
  HEDDLE_DETAIL_INLINE void clear(ExactValue<T>& sum) { sum.held_ = sum.nothing; }
  HEDDLE_DETAIL_INLINE void take(const ExactValue<T>& sum, int place) { terms_[place] = sum.held_; }
  /// Adds a full batch to the sum.
  void add(ExactValue<T>& sum);
  /// Adds all that the batch still holds, including its first `taken` terms.
  void finish(ExactValue<T>& sum, int taken);

 private:
  struct Window;
  struct Bins;
  static void add_word(ExactValue<T>& sum, std::uint64_t word, int shift, bool negative);

  alignas(64) typename ExactValue<T>::Term terms_[batch_size];
  alignas(64) unsigned char bins_[1040 * sizeof(T)];  ///< Not touched by a sum too short to repay clearing them.
  int batches_ = 0;                                   ///< In the bins.
  int in_window_ = 0, base_ = 0;                      ///< The batches in the window, and its least exponent.
  std::uint64_t digits_[2] = {};
};

/// Calls action(batch, value) for each exact sum in a value.
template <class T, class Action>
HEDDLE_DETAIL_INLINE inline void for_each_batch(Batch<T>& batch, T& value, const Action& action) {
  action(batch, value);
}

template <class T>
using BatchOrNothing = std::conditional_t<is_batched<T>, Batch<T>, char>;
template <class Indices, class... T>
class Batch<Pack<Indices, T...>> : public Pack<Indices, BatchOrNothing<T>...> {};

template <std::size_t... I, class... T, class Action>
HEDDLE_DETAIL_INLINE inline void for_each_batch(Batch<Pack<std::index_sequence<I...>, T...>>& batches,
                                                Pack<std::index_sequence<I...>, T...>& values, const Action& action) {
  const auto visit = [&]<class V>([[maybe_unused]] auto& batch, [[maybe_unused]] V& value) HEDDLE_DETAIL_INLINE {
    if constexpr (is_batched<V>) action(batch, value);
  };
  (visit(detail::part<I>(batches), detail::part<I>(values)), ...);
}

/// Calls walk(row), where row(count, at) feeds at(0) to at(count - 1) into the value.
template <class Reduction, class T, class Walk>
HEDDLE_DETAIL_INLINE inline void accumulate_in_batches(const Reduction& reduction, T* value, const Walk& walk) {
  Batch<T> batches;
  int taken = 0;
  const auto each = [&](const auto& action) HEDDLE_DETAIL_INLINE { host::for_each_batch(batches, *value, action); };
  const auto clear = [](auto& batch, auto& sum) HEDDLE_DETAIL_INLINE { batch.clear(sum); };
  each([](auto& batch, auto& sum) { batch.start(sum); });
  walk([&]<class Counter>(Counter count, const auto& at) HEDDLE_DETAIL_INLINE {
    for (Counter k = 0; k < count;) {
      const int room = batch_size - taken;
      const int run = count - k < static_cast<Counter>(room) ? static_cast<int>(count - k) : room;
      HEDDLE_DETAIL_UNROLL_AT_MOST(4)
      for (int j = 0; j < run; ++j) {
        each(clear);
        reduction.feed(at, k + static_cast<Counter>(j), value);
        each([&](auto& batch, auto& sum) HEDDLE_DETAIL_INLINE { batch.take(sum, taken + j); });
      }
      k += static_cast<Counter>(run);
      taken = (taken + run) % batch_size;
      if (taken == 0) each([](auto& batch, auto& sum) { batch.add(sum); });
    }
  });
  each(clear);
  each([taken](auto& batch, auto& sum) { batch.finish(sum, taken); });
}

}  // namespace heddle::detail::host
