// Functions that take, keep and return Views of many types.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <complex>
#include <cstdint>
#include <cstdio>
#include <thread>
#include <vector>

#include <heddle/interop/nanobind.hpp>

namespace probe {

namespace nb = nanobind;
using namespace heddle;
using python::Start;

template <class Data, class Layout = LayoutRight>
using Host = View<Data, Layout, HostSpace>;
using Vector = Host<double*>;
using Wrapped = View<double*, HostSpace, MemoryTraits<Unmanaged>>;

Vector kept;  // Destroyed after the interpreter.

/// NAME returns its argument, and explain_NAME does the same through from_array.
template <class V>
void bind_echo(nb::module_& module, const std::string& name) {
  module.def(name.c_str(), [](V view) { return view; });
  module.def(("explain_" + name).c_str(), [](nb::handle array) { return python::from_array<V>(array); });
}

double sum(Host<const double**, LayoutStride> view) {
  double total = 0;
  for (std::size_t i = 0; i < view.extent(0); ++i) {
    for (std::size_t j = 0; j < view.extent(1); ++j) total += view(i, j);
  }
  return total;
}

template <class V>
void count_up(V view) {
  parallel_for(
      RangePolicy<typename V::execution_space>(0, view.size()), HEDDLE_LAMBDA(int i) { view(i) = i; });
}

struct Buffer {
  std::vector<double> values = {1, 2, 3};
  Wrapped view() { return Wrapped(values.data(), values.size()); }
};

void bind_types(nb::module_& module) {
  bind_echo<Vector>(module, "vector");
  bind_echo<Host<const double*>>(module, "const_vector");
  bind_echo<Host<double**>>(module, "right");
  bind_echo<Host<double**, LayoutLeft>>(module, "left");
  bind_echo<Host<double**, LayoutStride>>(module, "strided");
  bind_echo<Host<const double**, LayoutStride>>(module, "const_strided");
  bind_echo<Host<float* [3]>>(module, "points");
  bind_echo<Host<std::int32_t>>(module, "scalar");
  bind_echo<Host<bool*>>(module, "flags");
  bind_echo<Host<std::uint8_t*>>(module, "octets");
  bind_echo<Host<complex<double>*>>(module, "complexes");
  bind_echo<Host<std::complex<float>*>>(module, "std_complexes");
  bind_echo<View<std::uint8_t, dextents<std::int16_t, 1>, HostSpace>>(module, "few_octets");

  module.def("sum", sum);
  module.def("count_up", count_up<Vector>, nb::call_guard<nb::gil_scoped_release>());
  module.def("last", [](Wrapped view) { return view(view.size() - 1); });
  module.def("which", [](const Vector&, double) { return "double"; });
  module.def("which", [](const Host<float* [3]>&, double) { return "points"; });
  module.def(
      "size_if_any", [](std::optional<Vector> view) { return view ? view->size() : 0; }, nb::arg("view").none());
  module.def("reverse", [](std::vector<Vector> views) { return std::vector(views.rbegin(), views.rend()); });
}

void bind_ownership(nb::module_& module) {
  module.def(
      "untouched", [](std::size_t n) { return kept = Vector(view_alloc("made", WithoutInitializing), n); },
      nb::call_guard<Start>());
  module.def("keep", [](Vector view) { kept = view; });
  module.def("kept", [] { return kept; });
  module.def("drop", [] { kept = {}; });
  module.def("drop_on_a_thread", [] { std::thread([] { kept = {}; }).join(); });
  module.def("owners", [] { return kept.use_count(); });
  module.def("label", [] { return kept.label(); });
  module.def("address", [] { return reinterpret_cast<std::uintptr_t>(kept.data()); });
  module.def("unallocated_scalar", [] { return Host<std::int32_t>(); });
  module.def("rewrapped", [] { return Vector(Wrapped(kept)); });
  nb::class_<Buffer>(module, "Buffer", nb::is_weak_referenceable())
      .def(nb::init<>())
      .def("view", &Buffer::view, nb::rv_policy::reference_internal)
      .def("dangling", &Buffer::view);
}

void bind_runtime(nb::module_& module) {
  module.def("is_initialized", [] { return is_initialized(); });
  module.def("threads", num_threads, nb::call_guard<Start>());
  module.def("finalize", [] { finalize(); });
  module.def("print_at_exit", [] { push_finalize_hook([] { std::puts("the hook ran"); }); });
  module.def("foreign_parallel_region", [] {
    int threads = 0;
#pragma omp parallel num_threads(2) reduction(+ : threads)
    ++threads;
    return threads;
  });
}

#ifdef HEDDLE_DETAIL_HAS_DEVICE
View<double*> kept_on_device;
View<double*, SharedHostPinnedSpace> kept_pinned;

void bind_device(nb::module_& module) {
  using Pinned = View<double*, Device<DefaultExecutionSpace, SharedHostPinnedSpace>>;
  bind_echo<View<double*>>(module, "device_vector");
  module.def(
      "on_device",
      [](int n, int device) {
        return kept_on_device = View<double*>(view_alloc("on device", DefaultExecutionSpace::on_device(device)), n);
      },
      nb::arg("n"), nb::arg("device") = 0, nb::call_guard<Start>());
  module.def("count_up_on_device", count_up<View<double*>>);
  module.def("to_host", [](View<const double*> view) { return create_mirror_view_and_copy(HostSpace(), view); });
  module.def(
      "shared", [](int n) { return View<double*, SharedSpace>("shared", n); }, nb::call_guard<Start>());
  module.def(
      "pinned", [](int n) { return kept_pinned = Pinned("pinned", n); }, nb::call_guard<Start>());
  module.def("count_up_pinned", count_up<Pinned>);
  module.def("count_up_all_pinned", [](const std::vector<Pinned>& all) {
    static std::vector<Pinned> held;  // So that no View ends with the call, which would wait too.
    held = all;
    for (const Pinned& values : all) count_up<Pinned>(values);
  });
  module.def("queue_count_up_pinned", [] { count_up<Pinned>(kept_pinned); });
  module.def("launches", [] {
#ifdef HEDDLE_ENABLE_CHECK
    return Check::impl_counts().launches;
#endif
  });
  module.def("stream", [] {
    return reinterpret_cast<std::uintptr_t>(detail::gpu::stream_of(DefaultExecutionSpace().impl_instance()));
  });
}
#else
void bind_device(nb::module_& /*module*/) {}
#endif

}  // namespace probe

NB_MODULE(probe, module) {
  module.attr("space") = heddle::DefaultExecutionSpace::name();
  probe::bind_types(module);
  probe::bind_ownership(module);
  probe::bind_runtime(module);
  probe::bind_device(module);
}
