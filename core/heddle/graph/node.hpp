// References to a graph's nodes, through which more are added.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include <heddle/graph/add_node.hpp>

namespace heddle {
namespace Experimental {

/// Stands for any kernel or predecessor in the type of a GraphNodeRef.
struct TypeErasedTag {};

/// What a node is: the root, a `when_all`, a kernel, a host function or a stream capture. `TypeErased` is unknown.
enum class GraphNodeKind : std::uint8_t { TypeErased, Root, Aggregate, Kernel, Host, Capture };

template <class Space, class Kernel = TypeErasedTag, class Predecessor = TypeErasedTag>
class GraphNodeRef;

}  // namespace Experimental

namespace detail {
namespace exposed {
/// What the type of a reference says of its node.
template <Experimental::GraphNodeKind Kind, class Functor = void>
struct NodeOf {};
}  // namespace exposed
using exposed::NodeOf;

template <class Kernel>
inline constexpr auto node_kind_of = Experimental::GraphNodeKind::TypeErased;
template <Experimental::GraphNodeKind Kind, class Functor>
inline constexpr auto node_kind_of<NodeOf<Kind, Functor>> = Kind;

/// Whether To is From, with any of its parts erased.
template <class From, class To>
inline constexpr bool erases_to = std::is_same_v<From, To> || std::is_same_v<To, Experimental::TypeErasedTag>;
template <class Space, class FromKernel, class FromBefore, class ToKernel, class ToBefore>
inline constexpr bool erases_to<Experimental::GraphNodeRef<Space, FromKernel, FromBefore>,
                                Experimental::GraphNodeRef<Space, ToKernel, ToBefore>> =
    erases_to<FromKernel, ToKernel>&& erases_to<FromBefore, ToBefore>;

template <class T>
concept NodeWork = Work<T> || PlainNumber<T>;
}  // namespace detail

namespace Experimental {

/// A reference to a graph's node, which does not keep the graph alive. Each `then` function adds a node that runs after
/// this one, and copies its arguments; `properties` is a label, an instance or `node_props(...)`. They throw
/// `std::runtime_error` if the graph is instantiated or destroyed.
template <class Space, class Kernel, class Predecessor>
class GraphNodeRef {
  using Properties = detail::NodeProperties<Space>;
  template <class Functor, GraphNodeKind Kind = GraphNodeKind::Kernel>
  using Next = GraphNodeRef<Space, detail::NodeOf<Kind, std::decay_t<Functor>>, GraphNodeRef>;

 public:
  using execution_space = Space;
  using graph_kernel = Kernel;
  using graph_predecessor = Predecessor;
  /// The node's kind, as far as the type says. `get_node_kind` also knows it after the type is erased.
  static constexpr GraphNodeKind node_kind = detail::node_kind_of<Kernel>;

  GraphNodeRef() = default;
  /// Converts to a reference whose type says less, such as `GraphNodeRef<Space>`.
  template <class OtherKernel, class OtherPredecessor>
  requires detail::erases_to<GraphNodeRef<Space, OtherKernel, OtherPredecessor>, GraphNodeRef> GraphNodeRef(
      const GraphNodeRef<Space, OtherKernel, OtherPredecessor>& other)
      : handle_(other.impl_handle()), kind_(other.get_node_kind()) {}

  /// Adds a `parallel_for` over a policy or a count.
  template <detail::NodeWork Work, class Functor>
  Next<Functor> then_parallel_for(const Properties& properties, Work work, const Functor& functor) const {
    return launch<detail::LaunchKind::for_each>("parallel_for", properties, work, functor);
  }
  template <detail::NodeWork Work, class Functor>
  Next<Functor> then_parallel_for(Work work, const Functor& functor) const {
    return then_parallel_for(Properties(), work, functor);
  }

  /// Adds a `parallel_reduce`. Each result is a View that the space can write, a reducer of one, or `join_into` of
  /// either.
  template <detail::NodeWork Work, class Functor, class... Results>
  Next<Functor> then_parallel_reduce(const Properties& properties, Work work, const Functor& functor,
                                     const Results&... results) const {
    return launch<detail::LaunchKind::reduce>("parallel_reduce", properties, work, functor, results...);
  }
  template <detail::NodeWork Work, class Functor, class... Results>
  Next<Functor> then_parallel_reduce(Work work, const Functor& functor, const Results&... results) const {
    return then_parallel_reduce(Properties(), work, functor, results...);
  }

  /// Adds a `parallel_scan`. Its optional total is a View that the space can write, or a reducer of one.
  template <detail::NodeWork Work, class Functor, class... Total>
  Next<Functor> then_parallel_scan(const Properties& properties, Work work, const Functor& functor,
                                   const Total&... total) const {
    return launch<detail::LaunchKind::scan>("parallel_scan", properties, work, functor, total...);
  }
  template <detail::NodeWork Work, class Functor, class... Total>
  Next<Functor> then_parallel_scan(Work work, const Functor& functor, const Total&... total) const {
    return then_parallel_scan(Properties(), work, functor, total...);
  }

  /// Adds a node that calls `functor()` once, in the execution space. With a `ThenPolicy` the functor takes its work
  /// tag.
  template <class Tag, class Functor>
  Next<Functor> then(const Properties& properties, ThenPolicy<Tag> /*policy*/, const Functor& functor) const {
    return {detail::add_single<Tag>(handle_, properties, functor), GraphNodeKind::Kernel};
  }
  template <class Tag, class Functor>
  Next<Functor> then(detail::Label label, const Space& space, ThenPolicy<Tag> policy, const Functor& functor) const {
    return then(Properties(label, space), policy, functor);
  }
  template <class Tag, class Functor>
  Next<Functor> then(ThenPolicy<Tag> policy, const Functor& functor) const {
    return then(Properties(), policy, functor);
  }
  template <class Functor>
  Next<Functor> then(const Properties& properties, const Functor& functor) const {
    return then(properties, ThenPolicy<>(), functor);
  }
  template <class Functor>
  Next<Functor> then(detail::Label label, const Space& space, const Functor& functor) const {
    return then(Properties(label, space), ThenPolicy<>(), functor);
  }
  template <class Functor>
  Next<Functor> then(const Functor& functor) const {
    return then(Properties(), ThenPolicy<>(), functor);
  }

  /// Adds a node that calls `functor()` once, on the host. In a device's graph it may run on any thread, and must not
  /// use the device.
  template <class Functor>
  Next<Functor, GraphNodeKind::Host> then_host(const Properties& properties, Functor&& functor) const {
    return {detail::add_host(handle_, properties.label, std::forward<Functor>(functor)), GraphNodeKind::Host};
  }
  template <class Functor>
  Next<Functor, GraphNodeKind::Host> then_host(Functor&& functor) const {
    return then_host(Properties(), std::forward<Functor>(functor));
  }

  /// Calls `functor(instance)` now, and adds a node with all the work that this queues in the instance's stream.
  template <class Functor>
  requires detail::HasNativeGraph<Space> Next<Functor, GraphNodeKind::Capture> cuda_capture(
      const Properties& properties, Functor&& functor)
  const { return {detail::add_captured(handle_, properties, std::forward<Functor>(functor)), GraphNodeKind::Capture}; }
  /// The underlying `cudaGraphNode_t`.
  auto cuda_node() const requires detail::HasNativeGraph<Space> {
    return static_cast<typename detail::GraphEngine<Space>::NativeNode>(handle_.node);
  }

  GraphNodeKind get_node_kind() const { return kind_; }

  /// For the library's own use.
  GraphNodeRef(detail::NodeHandle<Space> handle, GraphNodeKind kind) : handle_(std::move(handle)), kind_(kind) {}
  const detail::NodeHandle<Space>& impl_handle() const { return handle_; }

 private:
  template <detail::LaunchKind Kind, class Work, class Functor, class... Results>
  Next<Functor> launch(const char* name, const Properties& properties, const Work& work, const Functor& functor,
                       const Results&... results) const {
    return {detail::add_launch<Kind>(handle_, name, properties, detail::node_policy<Space>(work), functor, results...),
            GraphNodeKind::Kernel};
  }

  detail::NodeHandle<Space> handle_;
  GraphNodeKind kind_ = node_kind;
};

/// Adds an empty node that follows all of `nodes`. Throws `std::runtime_error` unless they are of one graph.
template <class Space, class... Kernels, class... Predecessors>
GraphNodeRef<Space, detail::NodeOf<GraphNodeKind::Aggregate>> when_all(
    const GraphNodeRef<Space, Kernels, Predecessors>&... nodes) {
  return {detail::add_join<Space, sizeof...(nodes)>({&nodes.impl_handle()...}), GraphNodeKind::Aggregate};
}

}  // namespace Experimental
}  // namespace heddle
