// Random-access iterators over Views of rank 1. They own nothing, so the View must outlive them.
#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>

#include <heddle/base/atomic_ref.hpp>
#include <heddle/base/error.hpp>
#include <heddle/base/forward.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/plain_view.hpp>

namespace heddle {
namespace detail::iterators {

template <class T, class Memory, bool Strided, class Reference = T&>
class ViewIterator {
  template <class U, class R>
  using Like = ViewIterator<U, Memory, Strided, R>;

 public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T*;
  using reference = Reference;
  using memory_space = Memory;

  ViewIterator() = default;
  HEDDLE_FUNCTION ViewIterator(T* data, difference_type stride, difference_type index)
      : data_(data), stride_(stride), index_(index) {}

  using Const = ViewIterator<const T, Memory, Strided>;
  /// Adds const, or changes whether the stride is known to be 1.
  template <class U, bool S, class R>
  requires(std::is_same_v<const U, T> || std::is_same_v<R, Reference>) HEDDLE_FUNCTION explicit(S && !Strided)
      ViewIterator(const ViewIterator<U, Memory, S, R>& other)
      : data_(other.data_), stride_(other.stride_), index_(other.index_) {
    if constexpr (S && !Strided) {
      if (stride_ != 1) fail({"an iterator of stride ", stride_, " cannot become one of a contiguous View"});
    }
  }

  HEDDLE_FORCEINLINE_FUNCTION reference operator[](difference_type i) const {
    T* const element = data_ + (index_ + i) * (Strided ? stride_ : 1);
    if constexpr (std::is_reference_v<reference>)
      return *element;
    else
      return reference(element);
  }
  HEDDLE_FORCEINLINE_FUNCTION reference operator*() const { return (*this)[0]; }
  HEDDLE_FUNCTION pointer operator->() const { return data_ + index_ * stride_; }

  HEDDLE_FUNCTION ViewIterator& operator+=(difference_type n) {
    index_ += n;
    return *this;
  }
  HEDDLE_FUNCTION ViewIterator& operator-=(difference_type n) { return *this += -n; }
  HEDDLE_FUNCTION ViewIterator& operator++() { return *this += 1; }
  HEDDLE_FUNCTION ViewIterator& operator--() { return *this -= 1; }
  HEDDLE_FUNCTION ViewIterator operator++(int) { return ++*this - 1; }
  HEDDLE_FUNCTION ViewIterator operator--(int) { return --*this + 1; }
  HEDDLE_FUNCTION ViewIterator operator+(difference_type n) const { return {data_, stride_, index_ + n}; }
  HEDDLE_FUNCTION ViewIterator operator-(difference_type n) const { return *this + -n; }
  HEDDLE_FUNCTION friend ViewIterator operator+(difference_type n, const ViewIterator& it) { return it + n; }

  /// The two may come from different subviews of one View, and one may be const.
  template <class U, class R>
  HEDDLE_FUNCTION difference_type operator-(const Like<U, R>& other) const {
    const difference_type apart = data_ - other.data_;
    return index_ - other.index_ + (Strided && apart != 0 ? apart / stride_ : apart);
  }

  // clang-format off
  template <class U, class R>
  HEDDLE_FUNCTION bool operator==(const Like<U, R>& other) const { return order(other) == 0; }
  template <class U, class R>
  HEDDLE_FUNCTION bool operator!=(const Like<U, R>& other) const { return order(other) != 0; }
  template <class U, class R>
  HEDDLE_FUNCTION bool operator<(const Like<U, R>& other) const { return order(other) < 0; }
  template <class U, class R>
  HEDDLE_FUNCTION bool operator<=(const Like<U, R>& other) const { return order(other) <= 0; }
  template <class U, class R>
  HEDDLE_FUNCTION bool operator>(const Like<U, R>& other) const { return order(other) > 0; }
  template <class U, class R>
  HEDDLE_FUNCTION bool operator>=(const Like<U, R>& other) const { return order(other) >= 0; }
  // clang-format on

 private:
  template <class, class, bool, class>
  friend class ViewIterator;

  /// Has the sign of the difference. It goes by address, so iterators of different columns are never equal.
  template <class Other>
  HEDDLE_FUNCTION difference_type order(const Other& other) const {
    const difference_type apart = data_ - other.data_;
    if (!Strided || (apart == 0 && stride_ == other.stride_)) return apart + index_ - other.index_;
    return apart + index_ * stride_ - other.index_ * other.stride_;
  }

  // An index and not a moving pointer, which at the end of a column would lie outside the allocation.
  T* data_ = nullptr;
  difference_type stride_ = 1, index_ = 0;
};

template <class V>
using IteratorOf = ViewIterator<typename V::value_type, typename V::memory_space,
                                std::is_same_v<typename V::array_layout, LayoutStride>, typename V::reference_type>;

}  // namespace detail::iterators

namespace Experimental {

/// A random-access iterator to the first element of a View of rank 1. The View must outlive it.
template <class Data, class... Properties>
HEDDLE_FUNCTION auto begin(const View<Data, Properties...>& view) {
  using V = View<Data, Properties...>;
  static_assert(V::rank == 1, "heddle: only a View of rank 1 has iterators");
  return detail::iterators::IteratorOf<V>(detail::plain_data(view), static_cast<std::ptrdiff_t>(view.stride(0)), 0);
}
/// An iterator past the last element of a View of rank 1.
template <class Data, class... Properties>
HEDDLE_FUNCTION auto end(const View<Data, Properties...>& view) {
  return Experimental::begin(view) + static_cast<std::ptrdiff_t>(view.extent(0));
}
/// Like `begin`, but read-only.
template <class Data, class... Properties>
HEDDLE_FUNCTION auto cbegin(const View<Data, Properties...>& view) {
  return typename decltype(Experimental::begin(view))::Const(Experimental::begin(view));
}
/// Like `end`, but read-only.
template <class Data, class... Properties>
HEDDLE_FUNCTION auto cend(const View<Data, Properties...>& view) {
  return Experimental::cbegin(view) + static_cast<std::ptrdiff_t>(view.extent(0));
}

/// `last - first`, which may be negative.
template <class Iterator>
HEDDLE_FUNCTION constexpr typename Iterator::difference_type distance(Iterator first, Iterator last) {
  return last - first;
}

}  // namespace Experimental
}  // namespace heddle
