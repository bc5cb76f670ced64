// The name of a type as the compiler spells it, with no need of run-time type information.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Macros.hpp>

#include <cstddef>
#include <string_view>

namespace heddle {
namespace detail {

/// A literal, which unlike a static array exists on the device too.
template <class T>
HEDDLE_FUNCTION constexpr const char* signature_with() {
  return __PRETTY_FUNCTION__;
}
template <class T>
inline constexpr std::size_t signature_length = std::string_view(detail::signature_with<T>()).size();

}  // namespace detail

namespace Impl {

/// The name of `T` as the compiler spells it, also in kernels and constant expressions.
template <class T>
class TypeInfo {
  // The text around a name is the same for every type, so one whose name is known measures it.
  static constexpr std::size_t start = std::string_view(detail::signature_with<double>()).rfind("double");
  static constexpr std::size_t length = detail::signature_length<T> + 6 - detail::signature_length<double>;

 public:
  /// The text is not null-terminated.
  HEDDLE_FUNCTION static constexpr std::string_view name() noexcept {
    return {detail::signature_with<T>() + start, length};
  }
};

}  // namespace Impl
}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
