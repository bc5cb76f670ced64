#include <heddle/base/text.hpp>

#include <cstring>

namespace heddle::detail {

Text::Text(Label text, Label suffix) : data_(new char[text.size() + suffix.size() + 1]()) {
  std::memcpy(data_, text.data(), text.size());
  std::memcpy(data_ + text.size(), suffix.data(), suffix.size());
}

}  // namespace heddle::detail
