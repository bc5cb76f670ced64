// What code below the View level may assume of a View.
#pragma once

#include <heddle/base/macros.hpp>

namespace heddle::detail {

/// Whether data() and stride(r) are enough to reach the elements of a View with these traits.
template <class Traits>
concept PlainView = Traits::impl_has_strides && !Traits::impl_is_customized;

/// For code that walks a View by its pointer and strides.
template <class V>
HEDDLE_FORCEINLINE_FUNCTION auto plain_data(const V& view) {
  static_assert(PlainView<typename V::traits>,
                "heddle: this needs a View with a built-in layout and accessor; deep_copy the elements to one");
  return view.data();
}

}  // namespace heddle::detail
