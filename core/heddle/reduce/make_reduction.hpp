// Turns a functor and the result arguments of a call into one Reduction.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/base/call.hpp>
#include <heddle/base/error.hpp>
#include <heddle/base/forward.hpp>
#include <heddle/base/plain_view.hpp>
#include <heddle/policy/signature.hpp>
#include <heddle/reduce/join_into.hpp>
#include <heddle/reduce/reduction.hpp>
#include <heddle/space/concepts.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail {

/// Stands for a reduction that could not be made, once a static_assert has said why.
struct NoReduction {};

template <class Owner>
concept DeclaresArray = std::is_array_v<typename Owner::value_type>;

/// Whether Owner reduces into `value_count` values at once.
template <class Owner, class Result>
concept ReducesArray = DeclaresArray<Owner> ||(
    requires(const Owner& owner) { owner.value_count; } && !requires { typename Owner::value_type; } &&
    (std::is_pointer_v<std::decay_t<Result>> || Result::rank == 1));

/// Where a result goes, and how many values fit there.
template <class T>
struct Destination {
  T* data;
  std::size_t room = ~std::size_t{0}, stride = 1;
  Label label = {};
  bool on_device = false;
};

template <class Result>
HEDDLE_FORCEINLINE_FUNCTION auto destination_of(Result& result) {
  if constexpr (is_view_v<Result>) {
    return Destination<typename Result::value_type>{detail::plain_data(result),
                                                    result.data() != nullptr ? result.size() : 0,
                                                    Result::rank == 1 ? static_cast<std::size_t>(result.stride(0)) : 1,
                                                    result.impl_label(), device_can_write<Result>};
  } else if constexpr (std::is_array_v<Result>) {
    return Destination<std::remove_extent_t<Result>>{result, std::extent_v<Result>};
  } else if constexpr (std::is_pointer_v<Result>) {
    return Destination<std::remove_pointer_t<Result>>{result};
  } else {
    return Destination<Result>{&result};
  }
}

/// The Reduction that uses the `init`, `join` and `final` of a functor or a user's reducer, or else a plain sum.
template <class Tag, bool Scan, bool IsArray, class Owner, class T>
HEDDLE_FORCEINLINE_FUNCTION auto reduce_by_members(const Call& call, const Owner& owner, const Destination<T>& to) {
  Number count = 1;
  if constexpr (IsArray) {
    static_assert(
        requires { owner.value_count; }, "heddle: a functor whose value_type is an array needs a value_count");
    if constexpr (requires { owner.value_count; }) count = owner.value_count;
    if (!count.fits<unsigned>())
      fail({call.name, " ", label_of(call), ": value_count is ", count, ", not from 0 to ", ~0U});
  }
  if (to.room < count.as()) {
    fail({call.name, " ", label_of(call), ": the result ", to.label, " holds ", to.room, " values, but needs ", count});
  }
  using Has = Hooks<Owner, Tag, T, IsArray>;
  constexpr bool runs_final = Has::final && !Scan;
  static_assert(!Has::join_is_not_const, "heddle: join must be a const or static member function");
  if constexpr (Has::join_is_not_const) {
    return NoReduction{};
  } else if constexpr (IsArray || Has::init || Has::join || runs_final) {
    return UserReduction<Owner, Tag, T, IsArray, runs_final>{&owner, to.data, to.on_device, count.as(), to.stride};
  } else {
    return BuiltInReduction<PlainSum<T>>{to.data, to.on_device};
  }
}

template <bool Scan, class Reducer>
HEDDLE_FORCEINLINE_FUNCTION auto reduce_by_reducer(const Call& call, const Reducer& reducer) {
  if constexpr (requires { requires std::is_same_v<typename Reducer::built_in_reducer, Reducer>; }) {
    if (reducer.impl_result() == nullptr)
      fail({call.name, " ", label_of(call), ": the reducer's View is not allocated"});
    return BuiltInReduction<typename Reducer::operation>{reducer.impl_result(), reducer.impl_on_device()};
  } else if constexpr (
      !DeclaresArray<Reducer> && requires { &reducer.reference(); } &&
      !requires { requires device_can_write<decltype(reducer.view())>; }) {
    return detail::reduce_by_members<void, Scan, false>(
        call, reducer, Destination<typename Reducer::value_type>{&reducer.reference()});
  } else {
    const auto view = reducer.view();
    auto to = detail::destination_of(view);
    if constexpr (requires { reducer.references_scalar(); })
      to.on_device = to.on_device && !reducer.references_scalar();
    return detail::reduce_by_members<void, Scan, DeclaresArray<Reducer>>(call, reducer, to);
  }
}

template <class Reduction>
HEDDLE_FORCEINLINE_FUNCTION auto joining([[maybe_unused]] const Call& call, const Reduction& reduction) {
  if constexpr (requires { requires Reduction::is_array; }) {
    if (reduction.result_stride != 1 && reduction.count() > 1)
      fail({call.name, " ", label_of(call), ": join_into needs a contiguous array, not stride ",
            reduction.result_stride});
  }
  if constexpr (std::is_same_v<Reduction, NoReduction>)
    return reduction;
  else
    return Joining<Reduction>{reduction};
}

/// A reducer brings its own operation. Any other result takes the functor's, and is a sum if that has none.
template <class Tag, bool Scan, class Functor, class Result>
HEDDLE_FORCEINLINE_FUNCTION auto make_reduction(const Call& call, const Functor& functor, Result&& result) {
  using Plain = std::remove_cvref_t<Result>;
  if constexpr (is_reducer_v<Plain>) {
    return detail::reduce_by_reducer<Scan>(call, result);
  } else if constexpr (IsJoinInto<Plain>) {
    using Joined = std::conditional_t<std::is_reference_v<typename Plain::joined_type>, typename Plain::joined_type,
                                      const typename Plain::joined_type&&>;
    return detail::joining(call, detail::make_reduction<Tag, Scan>(call, functor, static_cast<Joined>(result.result)));
  } else {
    constexpr bool writable = !std::is_const_v<std::remove_pointer_t<decltype(destination_of(result).data)>> &&
                              (std::is_lvalue_reference_v<Result> || is_view_v<Plain> || std::is_pointer_v<Plain>);
    static_assert(writable, "heddle: a result must be a variable that can be changed, a View or a reducer");
    constexpr bool flat = !requires { requires is_view_v<Plain> &&(Plain::rank > 1); };
    static_assert(!writable || flat, "heddle: a View that takes a result has rank 0 or 1");
    if constexpr (writable && flat) {
      return detail::reduce_by_members<Tag, Scan, ReducesArray<Functor, Plain>>(call, functor,
                                                                                detail::destination_of(result));
    } else {
      return NoReduction{};
    }
  }
}

template <std::size_t... I, class... Parts>
HEDDLE_FORCEINLINE_FUNCTION auto combine(std::index_sequence<I...> indices, const Parts&... parts) {
  if constexpr ((std::is_same_v<Parts, NoReduction> || ...))
    return NoReduction{};
  else
    return CombinedReduction<decltype(indices), Parts...>{{{parts}...}};
}

/// With several results the functor's own init and join do not apply, since they could not tell them apart.
template <class Tag, bool Scan, class Functor, class... Results>
requires(sizeof...(Results) > 1)
    HEDDLE_FORCEINLINE_FUNCTION auto make_reduction(const Call& call, const Functor& /*functor*/,
                                                    Results&&... results) {
  return detail::combine(std::index_sequence_for<Results...>(),
                         detail::make_reduction<void, Scan>(call, NoReduction{}, std::forward<Results>(results))...);
}

/// Finds the accumulator's type in a call operator, or in the one overload that fits a reduction or a scan.
template <bool Scan, class Tag>
struct Accumulator {
  template <class R, class C, class Index, class T>
  requires(!Scan && std::is_void_v<Tag>) static T* of(R (C::*)(Index, T&) const);
  template <class R, class C, class Index, class T, class Final>
  requires(Scan&& std::is_void_v<Tag>) static T* of(R (C::*)(Index, T&, Final) const);

  template <class TagParameter, class R, class C, class Index, class T>
  requires(!Scan) static T* tagged(R (C::*)(TagParameter, Index, T&) const);
  template <class TagParameter, class R, class C, class Index, class T, class Final>
  requires Scan static T* tagged(R (C::*)(TagParameter, Index, T&, Final) const);

  template <class Functor>
  static auto find() {
    if constexpr (is_device_lambda<Functor>) {
      return static_cast<void*>(nullptr);
    } else if constexpr (requires { of(&Functor::operator()); }) {
      return decltype(of(&Functor::operator()))();
    } else if constexpr (requires { tagged<Tag>(&Functor::operator()); }) {
      return decltype(tagged<Tag>(&Functor::operator()))();
    } else if constexpr (requires { tagged<const Tag&>(&Functor::operator()); }) {
      return decltype(tagged<const Tag&>(&Functor::operator()))();
    } else if constexpr (requires { typename Functor::value_type; }) {
      return static_cast<std::remove_extent_t<typename Functor::value_type>*>(nullptr);
    } else {
      return static_cast<void*>(nullptr);
    }
  }
};

/// For a call with no result: a scan with no total, or a reduction that ends in the functor's `final`.
template <class Tag, bool Scan, class Functor>
HEDDLE_FORCEINLINE_FUNCTION auto make_reduction_without_result(const Call& call, const Functor& functor) {
  using T = std::remove_pointer_t<decltype(Accumulator<Scan, Tag>::template find<Functor>())>;
  static_assert(!std::is_void_v<T>,
                "heddle: with no result argument, the functor must take its accumulator as a reference to a named "
                "type, or have a value_type. A __device__ lambda always needs a result");
  if constexpr (std::is_void_v<T>) {
    return NoReduction{};
  } else if constexpr (!Scan && !Hooks<Functor, Tag, std::remove_const_t<T>, DeclaresArray<Functor>>::final) {
    static_assert(Scan, "heddle: parallel_reduce needs a result, or a functor with a final(value_type&) const");
    return NoReduction{};
  } else {
    return detail::reduce_by_members<Tag, Scan, DeclaresArray<Functor>>(call, functor,
                                                                        Destination<std::remove_const_t<T>>{nullptr});
  }
}

}  // namespace heddle::detail
