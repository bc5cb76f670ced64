// Hands a callable to compiled code, without `<functional>`.
#pragma once

#include <type_traits>

namespace heddle::detail {

/// Refers to something that is called with Args, and which must outlive it.
template <class... Args>
class FunctionRef {
 public:
  template <class Callable>
  requires(!std::is_same_v<Callable, FunctionRef>) FunctionRef(const Callable& callable)
      : callable_(&callable),
        call_([](const void* erased, Args... args) { (*static_cast<const Callable*>(erased))(args...); }) {}

  void operator()(Args... args) const { call_(callable_, args...); }
  const void* target() const { return callable_; }

 private:
  const void* callable_;
  void (*call_)(const void*, Args...);
};

}  // namespace heddle::detail
