// What becomes of a host launch while nvcc compiles a file for the device.
#pragma once

#include <heddle/policy/policy_base.hpp>
#include <heddle/policy/signature.hpp>

namespace heddle::detail {

/// The library's own functors launch nothing, and may hold types that only the host can use. They are known by their
/// namespace: the concept comes before the function, so only argument-dependent lookup finds that.
template <class Functor>
concept LibraryFunctor = requires(const Functor* functor) {
  is_library_functor(functor);
};
template <class Functor>
void is_library_functor(const Functor*);

namespace host {

template <class Functor, class... Args>
void mention_call(const Functor& functor, TypeList<Args...> /*arguments*/) {
  void (*const never_called)(const Functor&, Args&...) = [](const Functor& f, Args&... args) { f(args...); };
  static_cast<void>(functor), static_cast<void>(never_called);
}

/// Stands for a launch in the pass for the device, which must still instantiate the kernels that the functor launches.
template <class After, class Policy, class Functor>
void mention_call([[maybe_unused]] const Functor& functor) {
  if constexpr (!LibraryFunctor<Functor>)
    mention_call(functor, Concat<TagList<typename Policy::work_tag>, PolicyAccess::arguments<Policy>, After>());
}

}  // namespace host
}  // namespace heddle::detail
