// Kokkos' deprecated vector: a DualView that grows, and is edited on the host.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_DualView.hpp>
#include <algorithm>
#include <cstddef>
#include <iterator>
#include <vector>

namespace heddle {

/// A DualView that grows like a `std::vector`. Members that add elements sync the host side and mark it as modified.
/// After writing through an index or an iterator, call `host_to_device`.
template <class Scalar, class Space = void>
class vector : public DualView<Scalar*, LayoutLeft, Space> {
  using Dual = DualView<Scalar*, LayoutLeft, Space>;

 public:
  using value_type = Scalar;
  using pointer = Scalar*;
  using const_pointer = const Scalar*;
  using reference = Scalar&;
  using const_reference = const Scalar&;
  using iterator = pointer;
  using const_iterator = const_pointer;
  using size_type = std::size_t;

  vector() = default;
  vector(std::ptrdiff_t size, const Scalar& value = Scalar()) : Dual("Vector", 0) {
    if (size < 0) detail::fail({"a vector cannot have ", size, " elements"});
    assign(static_cast<size_type>(size), value);
  }

  template <class Index>
  HEDDLE_FORCEINLINE_FUNCTION reference operator()(Index i) const {
    return this->h_view(i);
  }
  template <class Index>
  HEDDLE_FORCEINLINE_FUNCTION reference operator[](Index i) const {
    return this->h_view(i);
  }

  size_type size() const { return size_; }
  size_type max_size() const { return 2'000'000'000; }
  bool empty() const { return size_ == 0; }
  pointer data() const { return this->h_view.data(); }
  iterator begin() const { return data(); }
  iterator end() const { return data() + size_; }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }
  reference front() const { return (*this)[0]; }
  reference back() const { return (*this)[size_ - 1]; }

  /// The fraction by which an allocation exceeds what is asked for. It starts as 0.1.
  void set_overallocation(float extra) { extra_ = extra > 0 ? extra : 0; }

  /// Raises the capacity, which is `span()`, to at least `count`. Throws if that is above `max_size()`.
  void reserve(size_type count) {
    if (count <= this->span()) return;
    if (count > max_size()) detail::fail({"a vector cannot have ", count, " elements: the most is ", max_size()});
    Dual::resize(count + static_cast<size_type>(static_cast<double>(count) * extra_));
  }
  /// Elements within the old capacity keep their values.
  void resize(size_type count) {
    reserve(count);
    size_ = count;
  }
  /// Unlike std::vector's, it sets the old elements too.
  void resize(size_type count, const Scalar& value) { assign(count, value); }

  /// Resizes, and fills both sides with `value`.
  void assign(size_type count, Scalar value) {
    resize(count);
    const pair<size_type, size_type> used(0, count);
    heddle::deep_copy(heddle::subview(this->d_view, used), value);
    if (this->h_view.data() != this->d_view.data()) heddle::deep_copy(heddle::subview(this->h_view, used), value);
    this->clear_sync_state();
  }

  void push_back(Scalar value) { *open_gap(end(), 1) = value; }
  /// Throws if the vector is empty.
  void pop_back() {
    if (empty()) detail::fail({"pop_back of an empty vector"});
    --size_;
  }
  void clear() { size_ = 0; }

  iterator insert(const_iterator before, const Scalar& value) { return insert(before, 1, value); }
  iterator insert(const_iterator before, size_type count, Scalar value) {
    const iterator gap = open_gap(before, count);
    std::fill_n(gap, count, value);
    return gap;
  }
  template <class Iterator>
  requires(!std::is_arithmetic_v<Iterator>) iterator insert(const_iterator before, Iterator first, Iterator last) {
    this->sync_host();
    const std::vector<Scalar> values(first, last);  // They may be this vector's own, which are about to move.
    const iterator gap = open_gap(before, values.size());
    std::copy(values.begin(), values.end(), gap);
    return gap;
  }

  /// In sorted elements, the first index from `first` to `last`, both included, whose element is not below `value`.
  /// If there is none, the last of those indices that the vector has.
  size_type lower_bound(size_type first, size_type last, const Scalar& value) const {
    if (empty()) return 0;
    last = std::min(last, size_ - 1);
    if (last <= first) return last;
    return static_cast<size_type>(std::lower_bound(begin() + first, begin() + last, value) - begin());
  }
  bool is_sorted() const { return std::is_sorted(begin(), end()); }
  /// Needs sorted elements. Returns end() if none matches.
  iterator find(const Scalar& value) const {
    const iterator found = std::lower_bound(begin(), end(), value);
    return found != end() && *found == value ? found : end();
  }

  /// Copies to the host, whichever side was marked as modified.
  void device_to_host() const {
    heddle::deep_copy(this->h_view, this->d_view);
    this->clear_sync_state();
  }
  /// Copies to the device, whichever side was marked as modified.
  void host_to_device() const {
    heddle::deep_copy(this->d_view, this->h_view);
    this->clear_sync_state();
  }

  /// Syncs the host side and marks it as modified.
  void on_host() const { this->write(typename Dual::t_host::device_type()); }
  /// Syncs the device side and marks it as modified.
  void on_device() const { this->write(typename Dual::t_dev::device_type()); }

 private:
  iterator open_gap(const_iterator before, size_type count) {
    if (before < cbegin() || before > cend()) detail::fail({"insert into a vector at an iterator that is not its own"});
    if (count > max_size()) detail::fail({"cannot insert ", count, " elements into a vector"});
    const auto at = before - cbegin();
    // Doubling keeps a run of inserts linear in time, whatever the overallocation.
    if (size_ + count > this->span()) reserve(std::max(size_ + count, std::min(2 * size_, max_size())));
    on_host();
    std::move_backward(begin() + at, end(), end() + count);
    size_ += count;
    return begin() + at;
  }

  size_type size_ = 0;
  float extra_ = 0.1F;
};

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
