// What the core may know of the OpenMP back end before its definition.
#pragma once

namespace heddle {

class OpenMP;

namespace detail {
struct Lifecycle;
const Lifecycle& lifecycle_of(const OpenMP*);
}  // namespace detail

}  // namespace heddle
