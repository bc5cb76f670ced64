// What the core may know of the Check back end before its definition.
#pragma once

#define HEDDLE_DETAIL_HAS_DEVICE

namespace heddle {

class Check;
class CheckSpace;
class CheckSharedSpace;
class CheckHostPinnedSpace;
using SharedSpace = CheckSharedSpace;
using SharedHostPinnedSpace = CheckHostPinnedSpace;

namespace detail {
using DeviceMemory = CheckSpace;
struct Lifecycle;
const Lifecycle& lifecycle_of(const Check*);
}  // namespace detail

}  // namespace heddle
