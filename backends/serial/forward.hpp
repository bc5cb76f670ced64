// What the core may know of the Serial back end before its definition.
#pragma once

namespace heddle {

class Serial;

namespace detail {
struct Lifecycle;
const Lifecycle& lifecycle_of(const Serial*);
}  // namespace detail

}  // namespace heddle
