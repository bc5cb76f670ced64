// Graphs that the device's driver runs. space/backend.hpp has the contract.
#pragma once

#include <cstddef>

#include <heddle/backends/gpu/launch.hpp>

namespace heddle::detail::gpu {

/// The part of a graph that is not a template, and so is in the compiled library.
class CompiledGraph {
 public:
  CompiledGraph(const CompiledGraph&) = delete;
  CompiledGraph& operator=(const CompiledGraph&) = delete;

  void* join(void* const* after, std::size_t count);
  void* add_host(void* after, Label label, void (*run)(void*), void* context);
  void keep(void* object, void (*destroy)(void*));
  void* native() const;

 protected:
  /// Adds to a program's own graph if it is given one.
  CompiledGraph(GpuInstance* instance, void* native);
  ~CompiledGraph() = default;

  void* add_plan(void* after, const KeptPlan& plan);
  void* make_executable();
  void launch(void* executable, GpuInstance* instance);
  /// Destroys everything, once no submission can be running.
  void retire(void* executable) noexcept;

 private:
  struct State;
  State* state_;
};

template <class Space, class Executable = void*>
class GpuGraph : public CompiledGraph {
 public:
  explicit GpuGraph(const Space& space, void* native = nullptr) : CompiledGraph(space.impl_instance(), native) {}
  ~GpuGraph() { retire(executable_); }

  /// It runs on the device that it was planned for.
  template <class Command>
  void* add_kernel(void* after, const Command& command, const Space* /*instance*/) {
    return add_plan(after, command.planned().plan());
  }

  bool is_instantiated() const { return executable_ != nullptr; }
  void instantiate() { executable_ = static_cast<Executable>(make_executable()); }
  void submit(const Space& space) { launch(executable_, space.impl_instance()); }
  Executable& executable() { return executable_; }

 private:
  Executable executable_ = nullptr;
};

}  // namespace heddle::detail::gpu
