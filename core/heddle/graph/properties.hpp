// What a graph's node can be given besides its work: a label, and where to run.
#pragma once

#include <optional>
#include <string>
#include <type_traits>

#include <heddle/base/label.hpp>
#include <heddle/space/concepts.hpp>

namespace heddle {
namespace detail {
namespace exposed {

/// Stands for the device of an instance.
template <class Space>
struct DeviceHandle {
  using execution_space = Space;
  DeviceHandle() = default;
  DeviceHandle(const Space& space) : m_exec(space) {}
  bool operator==(const DeviceHandle&) const = default;

  Space m_exec;
};

struct NodeLabel {
  std::string label;
};

/// The first parameter of the `then` functions. A label, an instance and the result of node_props all convert to it.
template <class Space>
struct NodeProperties {
  NodeProperties() = default;
  template <LabelLike Text>
  NodeProperties(const Text& text) {
    set_label(text);
  }
  NodeProperties(const NodeLabel& named) : label(named.label) {}
  NodeProperties(const Space& space) : instance(space) {}
  NodeProperties(Label text, const Space& space) : instance(space) { set_label(text); }

  void set_label(Label text) { label.assign(text.data(), text.size()); }

  std::string label;
  std::optional<Space> instance;
};

}  // namespace exposed
using exposed::DeviceHandle, exposed::NodeLabel, exposed::NodeProperties;
}  // namespace detail

namespace Experimental {

/// A handle for the device of an instance, to give to `Graph` or `node_props`.
template <detail::ExecutionSpace Space>
detail::DeviceHandle<Space> get_device_handle(const Space& space) {
  return space;
}

/// Bundles a node's label and its device, either of which may be left out.
inline detail::NodeLabel node_props(detail::Label label = {}) { return {std::string(label.data(), label.size())}; }
template <class Space>
detail::NodeProperties<Space> node_props(const detail::DeviceHandle<Space>& device, detail::Label label = {}) {
  return {label, device.m_exec};
}
template <class Space>
detail::NodeProperties<Space> node_props(detail::Label label, const detail::DeviceHandle<Space>& device) {
  return {label, device.m_exec};
}

/// Gives the functor of `then` a work tag.
template <class WorkTag = void>
struct ThenPolicy {
  static_assert(std::is_void_v<WorkTag> || std::is_empty_v<WorkTag>, "heddle: a work tag must be an empty class");
  using work_tag = WorkTag;
};

}  // namespace Experimental
}  // namespace heddle
