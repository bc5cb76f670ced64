// Sending and receiving Views. A message is the bytes of the elements, with the last index the fastest.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/core.hpp>
#include <heddle/mpi/request.hpp>

namespace heddle {
namespace detail::wire {

/// A View; an OffsetView or a DynRankView stands for the one inside it.
template <class V>
concept Sendable = is_view_v<V> || requires(const V& wrapper) {
  wrapper.impl_view();
};

template <class V, bool Sending, class Space = typename V::execution_space>
class ViewTransfer final : public Transfer {
  using Memory = typename V::memory_space;
  static constexpr bool on_host = std::is_same_v<Memory, HostSpace> || std::is_same_v<Memory, AnonymousSpace> ||
                                  std::is_same_v<Memory, SharedHostPinnedSpace>;
  template <class Where>
  using Packed = View<typename V::non_const_data_type, LayoutRight, Where>;

 public:
  template <class... Given>
  ViewTransfer(const Envelope& envelope, const V& view, const Given&... instance)
      : Transfer(envelope, detail::strided_array(view)),
        view_(view),
        space_(instance...),
        fences_all_(sizeof...(Given) == 0) {}

 private:
  Buffer prepare() override {
    if (fences_all_) fence();
    Buffer buffer{const_cast<typename V::non_const_value_type*>(view_.data())};
    if constexpr (!on_host) buffer.on_device = mpi::is_gpu_aware();
    if (!buffer.on_device && !(on_host && is_packed()))
      buffer.data = stage(on_host_);
    else if (!is_packed())
      buffer.data = stage(on_device_);
    space_.fence();
    return buffer;
  }

  template <class Staged>
  void* stage(Staged& staged) {
    LayoutRight layout;
    for (std::size_t r = 0; r != V::rank(); ++r) layout.dimension[r] = view_.extent(r);
    staged = Staged(heddle::view_alloc(space_, WithoutInitializing, "mpi buffer"), layout);
    if constexpr (Sending) heddle::deep_copy(space_, staged, view_);
    return staged.data();
  }

  void unpack() const override {
    if constexpr (!Sending) {
      if (!on_host_.is_allocated() && !on_device_.is_allocated()) return;
      if (fences_all_) fence();
      if (on_host_.is_allocated())
        heddle::deep_copy(space_, view_, on_host_);
      else
        heddle::deep_copy(space_, view_, on_device_);
      space_.fence();
    }
  }

  V view_;
  Space space_;
  bool fences_all_;
  Packed<std::conditional_t<on_host, HostSpace, SharedHostPinnedSpace>> on_host_;
  Packed<std::conditional_t<on_host, HostSpace, DeviceMemory>> on_device_;
};

/// `given` is an instance, or nothing.
template <Action Kind, class V, class... Space>
mpi::Request post(const Envelope& envelope, const V& view, const Space&... given) {
  if constexpr (!is_view_v<V>) {
    return wire::post<Kind>(envelope, view.impl_view(), given...);
  } else {
    constexpr bool plain = std::is_trivially_destructible_v<typename V::value_type>;
    constexpr bool writable = Kind == Action::send || !std::is_const_v<typename V::value_type>;
    static_assert(plain, "heddle: MPI copies elements as bytes, so they cannot have a destructor");
    static_assert(writable, "heddle: a View of const elements cannot receive a message");
    if constexpr (plain && writable) {
      auto* const transfer = new ViewTransfer<V, Kind == Action::send, Space...>(envelope, view, given...);
      mpi::Request request(transfer);
      transfer->start(Kind);
      return request;
    } else {
      return {};
    }
  }
}

}  // namespace detail::wire

namespace mpi {

/// Starts to send a View to the rank `to`. The View must not be written until the request is complete. It first waits
/// for all earlier work, or only for that on `space` if one is given.
template <detail::wire::Sendable V>
[[nodiscard]] Request isend(const V& view, int to, int tag = 0, MPI_Comm comm = MPI_COMM_WORLD) {
  return detail::wire::post<detail::wire::Action::send>({"mpi::isend of", to, tag, comm}, view);
}
template <detail::ExecutionSpace Space, detail::wire::Sendable V>
[[nodiscard]] Request isend(const Space& space, const V& view, int to, int tag = 0, MPI_Comm comm = MPI_COMM_WORLD) {
  return detail::wire::post<detail::wire::Action::send>({"mpi::isend of", to, tag, comm}, view, space);
}

/// Starts to receive into a View, which must not be used until the request is complete. A message of another size is an
/// error then, and may have overwritten some of the View. It first waits for all earlier work, or only for that on
/// `space` if one is given.
template <detail::wire::Sendable V>
[[nodiscard]] Request irecv(const V& view, int from, int tag = 0, MPI_Comm comm = MPI_COMM_WORLD) {
  return detail::wire::post<detail::wire::Action::post_receive>({"mpi::irecv into", from, tag, comm}, view);
}
template <detail::ExecutionSpace Space, detail::wire::Sendable V>
[[nodiscard]] Request irecv(const Space& space, const V& view, int from, int tag = 0, MPI_Comm comm = MPI_COMM_WORLD) {
  return detail::wire::post<detail::wire::Action::post_receive>({"mpi::irecv into", from, tag, comm}, view, space);
}

/// Sends a View to the rank `to`. Like `MPI_Send`, it may wait for the receiver. It first waits for all earlier work,
/// or only for that on `space` if one is given.
template <detail::wire::Sendable V>
void send(const V& view, int to, int tag = 0, MPI_Comm comm = MPI_COMM_WORLD) {
  detail::wire::post<detail::wire::Action::send>({"mpi::send of", to, tag, comm}, view).wait();
}
template <detail::ExecutionSpace Space, detail::wire::Sendable V>
void send(const Space& space, const V& view, int to, int tag = 0, MPI_Comm comm = MPI_COMM_WORLD) {
  detail::wire::post<detail::wire::Action::send>({"mpi::send of", to, tag, comm}, view, space).wait();
}

/// Receives into a View. A message of another size is discarded, leaves the View as it was, and throws. It first waits
/// for all earlier work, or only for that on `space` if one is given.
template <detail::wire::Sendable V>
Status recv(const V& view, int from, int tag = 0, MPI_Comm comm = MPI_COMM_WORLD) {
  return detail::wire::post<detail::wire::Action::receive>({"mpi::recv into", from, tag, comm}, view).wait();
}
template <detail::ExecutionSpace Space, detail::wire::Sendable V>
Status recv(const Space& space, const V& view, int from, int tag = 0, MPI_Comm comm = MPI_COMM_WORLD) {
  return detail::wire::post<detail::wire::Action::receive>({"mpi::recv into", from, tag, comm}, view, space).wait();
}

}  // namespace mpi
}  // namespace heddle
