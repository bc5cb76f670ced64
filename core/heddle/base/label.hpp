// Text handed to the library, without `<string>`.
#pragma once

#include <concepts>
#include <cstddef>
#include <iosfwd>
#include <type_traits>

#include <heddle/base/meta.hpp>

namespace heddle::detail {

template <class S>
concept StringLike = requires(const S& text) {
  typename S::traits_type;
  { text.data() } -> std::same_as<const char*>;
  text.size();
};

/// std::string, named so that it need not be complete until a template that depends on T is used.
template <class T>
using StringFor = Dependent<std::string, T>;

class Label;

/// A class that is not a string but converts to one, such as a path.
template <class T>
concept BecomesString = __is_class(T) && !std::is_same_v<T, Label> && !StringLike<T> &&
                        requires(const T& name, void (*take)(const StringFor<T>&)) {
  take(name);
};

/// A name that its owner keeps alive for the duration of a call.
class Label {
 public:
  constexpr Label() = default;
  constexpr Label(const char* text) : data_(text != nullptr ? text : "") {}
  template <StringLike S>
  constexpr Label(const S& text) : data_(text.data()), size_(text.size()) {}
  /// The text is in `kept`, which lasts to the end of the caller's statement.
  template <BecomesString T>
  Label(const T& name, StringFor<T>&& kept = {}) : Label(kept = [&]() -> StringFor<T> { return name; }()) {}

  constexpr const char* data() const { return data_; }
  constexpr std::size_t size() const { return size_ == unmeasured ? __builtin_strlen(data_) : size_; }
  /// For code on a GPU, which has no strlen.
  constexpr bool ends_at(std::size_t i) const { return size_ == unmeasured ? data_[i] == 0 : i == size_; }

 private:
  static constexpr std::size_t unmeasured = ~std::size_t{0};  // Most launches never look at their label.
  const char* data_ = "";
  std::size_t size_ = unmeasured;
};

template <class T>
concept LabelLike = ConvertsTo<const T&, const char*> || StringLike<T> || BecomesString<T> || std::is_same_v<T, Label>;

}  // namespace heddle::detail
