// nanobind's conversion of Views.
#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <exception>
#include <memory>
#include <utility>

#include <heddle/interop/python/from_array.hpp>
#include <heddle/interop/python/signature.hpp>
#include <heddle/interop/python/to_array.hpp>

/// Converts arrays to View arguments, and View results to arrays. The elements are shared and never copied.
template <class Data, class... Properties>
struct nanobind::detail::type_caster<heddle::View<Data, Properties...>> {
  using Value = heddle::View<Data, Properties...>;
  template <class T>
  using Cast = movable_cast_t<T>;
  static constexpr auto Name = heddle::detail::arrays::signature_of<Value>();

  type_caster() = default;
  type_caster(const type_caster&) = delete;
  type_caster& operator=(const type_caster&) = delete;
  /// Runs when the call is over. It waits for the device, since the array's library cannot know of the call's kernels.
  ~type_caster() {
    if (allocation_.use_count() > 0)
      heddle::detail::arrays::await_device(heddle::detail::arrays::ArrayType<Value>::on_device);
    heddle::detail::arrays::release_abandoned();
  }

  /// Returns false for an array that does not fit, so that other overloads are tried. This may not throw, so any other
  /// error is kept, and thrown when the View is asked for.
  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* cleanup) noexcept {
    namespace arrays = heddle::detail::arrays;
    failure_ = nullptr;
    try {
      heddle::python::start();
      if (!arrays::import_array(source, typename Value::execution_space(), view_, allocation_).empty()) return false;
      // The caster of a View inside a std::vector or the like ends before the call, and this list after it.
      if (heddle::detail::has_device && cleanup != nullptr) {
        const auto wait = [](void*) noexcept { arrays::await_device(arrays::ArrayType<Value>::on_device); };
        cleanup->append(capsule(source.ptr(), wait).release().ptr());
      }
      return true;
    } catch (...) {
      failure_ = std::current_exception();
      return true;
    }
  }

  template <class T>
  bool can_cast() const noexcept {
    return failure_ == nullptr;
  }
  explicit operator Value*() { return &converted(); }
  explicit operator Value&() { return converted(); }
  explicit operator Value&&() { return std::move(converted()); }

  static handle from_cpp(const Value& view, rv_policy policy, cleanup_list* cleanup) noexcept {
    namespace arrays = heddle::detail::arrays;
    try {
      handle parent;
      if (view.size() > 0 && view.data() != nullptr && !arrays::is_owner(view.impl_allocation())) {
        if (policy == rv_policy::reference_internal && cleanup != nullptr) parent = cleanup->self();
        if (!parent.is_valid() && policy != rv_policy::reference) {
          heddle::detail::fail(
              {"a View that does not own its memory is returned to Python only with "
               "rv_policy::reference_internal from a method, or with rv_policy::reference"});
        }
      }
      return arrays::export_array(std::make_unique<arrays::LentView>(view), parent).release();
    } catch (python_error& error) {
      error.restore();
    } catch (const std::exception& error) {
      PyErr_SetString(PyExc_RuntimeError, error.what());
    }
    return {};
  }
  static handle from_cpp(const Value* view, rv_policy policy, cleanup_list* cleanup) noexcept {
    return view != nullptr ? from_cpp(*view, policy, cleanup) : none().release();
  }

 private:
  Value& converted() {
    if (failure_ != nullptr) std::rethrow_exception(failure_);
    return view_;
  }

  Value view_;
  /// Keeps the array alive for an Unmanaged View. It also outlasts the call's copies, so that the array is released
  /// with the GIL held.
  heddle::detail::Allocation allocation_;
  std::exception_ptr failure_;
};
