// A reducer's join across the ranks of a communicator.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/core.hpp>
#include <heddle/mpi/runtime.hpp>

namespace heddle {
namespace detail::wire {

/// A Reduction without its types.
struct Joiner {
  std::size_t count, element_bytes, alignment;
  bool is_array;
  const void* reduction;
  void (*join)(const void* reduction, void* into, const void* from) noexcept;
};

/// Replaces each rank's value by the join of all, in the order of ranks.
void join_ranks(const Joiner& joiner, void* value, MPI_Comm comm);

/// Room on the host for the `count()` parts of one value.
template <class T, bool IsArray>
struct HostValue {
  explicit HostValue(std::size_t /*count*/) {}
  T* data() { return &value; }
  T value = T();
};
template <class T>
struct HostValue<T, true> : View<T*, HostSpace> {
  explicit HostValue(std::size_t count) : View<T*, HostSpace>("mpi buffer", count) {}
};

/// Copies between `count()` parts on the host and a Reduction's result, wherever that is.
template <bool Store, class Reduction, class T>
void copy_result(const Reduction& reduction, T* result, T* parts) {
  std::size_t stride = 1;
  if constexpr (Reduction::is_array) stride = reduction.result_stride;
  if constexpr (has_device) {
    if (reduction.on_device) {
      const View<T*, LayoutStride, DeviceMemory> there(result, LayoutStride(reduction.count(), stride));
      const View<T*, HostSpace> here(parts, reduction.count());
      return Store ? heddle::deep_copy(there, here) : heddle::deep_copy(here, there);
    }
  }
  for (std::size_t i = 0; i < reduction.count(); ++i) {
    if constexpr (Store)
      result[i * stride] = parts[i];
    else
      parts[i] = result[i * stride];
  }
}

/// The same for an ExactSum whose result is rounded.
template <bool Store, class Reduction, class T>
void copy_result(const Reduction& reduction, T* result, ExactValue<T>* whole) {
  T rounded = Store ? whole->value() : T();
  wire::copy_result<Store>(reduction, result, &rounded);
  if constexpr (!Store) *whole = rounded;
}

/// Joins `mine` across the ranks into `result`. If `mine` is null, this rank contributes what `result` holds.
template <class Reduction, class Result, class T = typename Reduction::value_type>
void reduce_into(Result* result, const Reduction& reduction, const T* mine, MPI_Comm comm) {
  const std::size_t count = reduction.count();
  HostValue<T, Reduction::is_array> value(count);
  if (mine == nullptr) wire::copy_result<false>(reduction, result, value.data());
  for (std::size_t i = 0; mine != nullptr && i < count; ++i) value.data()[i] = mine[i];

  const auto join = [](const void* erased, void* into, const void* from) noexcept {
    static_cast<const Reduction*>(erased)->join(static_cast<T*>(into), static_cast<const T*>(from));
  };
  wire::join_ranks({count, sizeof(T), alignof(T), Reduction::is_array, &reduction, join}, value.data(), comm);

  if (mine != nullptr) reduction.conclude(value.data());
  wire::copy_result<true>(reduction, result, value.data());
}

template <class Reducer>
using PartOf = std::remove_extent_t<typename Reducer::value_type>;

template <class Reducer>
void all_reduce(const PartOf<Reducer>* mine, const Reducer& reducer, MPI_Comm comm) {
  constexpr bool plain = std::is_trivially_destructible_v<PartOf<Reducer>>;
  static_assert(plain, "heddle: MPI copies a reducer's value as bytes, so it cannot have a destructor");
  if constexpr (plain) {
    const auto reduction = detail::reduce_by_reducer<false>({"mpi::all_reduce with", "reducer"}, reducer);
    bool into_variable = false;
    if constexpr (requires { reducer.references_scalar(); }) into_variable = reducer.references_scalar();
    if (!into_variable) fence();
    if constexpr (!requires { reduction.result.whole; })
      wire::reduce_into(reduction.result, reduction, mine, comm);
    else if (reduction.result.whole != nullptr)
      wire::reduce_into(reduction.result.whole, reduction, mine, comm);
    else
      wire::reduce_into(reduction.result.rounded, reduction, mine, comm);
  }
}

template <class Reducer>
concept AnyReducer = is_reducer_v<Reducer>;

}  // namespace detail::wire

namespace mpi {

/// Joins what the reducer's result holds on each rank, in the order of ranks, and gives all of them the total. It does
/// not run `final`.
template <detail::wire::AnyReducer Reducer>
void all_reduce(const Reducer& reducer, MPI_Comm comm = MPI_COMM_WORLD) {
  detail::wire::all_reduce(nullptr, reducer, comm);
}

/// Joins each rank's `mine` instead, and runs `final`. For an array reducer, `mine` points at its values on the host.
template <detail::wire::AnyReducer Reducer>
void all_reduce(std::conditional_t<detail::DeclaresArray<Reducer>, const detail::wire::PartOf<Reducer>*,
                                   const typename Reducer::value_type&>
                    mine,
                const Reducer& reducer, MPI_Comm comm = MPI_COMM_WORLD) {
  if constexpr (detail::DeclaresArray<Reducer>)
    detail::wire::all_reduce(mine, reducer, comm);
  else
    detail::wire::all_reduce(&mine, reducer, comm);
}

}  // namespace mpi
}  // namespace heddle
