// An owning string, since `<string>` is too heavy for the core header.
#pragma once

#include <heddle/base/label.hpp>

namespace heddle::detail {

class Text {
 public:
  Text() = default;
  Text(Label text, Label suffix = {});
  Text(const Text& other) : Text(other.label()) {}
  Text& operator=(Text other) noexcept {
    char* const old = data_;
    data_ = other.data_;
    other.data_ = old;
    return *this;
  }
  ~Text() { delete[] data_; }

  Label label() const { return data_; }

 private:
  char* data_ = nullptr;
};

}  // namespace heddle::detail
