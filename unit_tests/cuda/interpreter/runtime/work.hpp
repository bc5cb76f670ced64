// What a stream queues and a graph's node holds, and the calls that go back to the program.
#pragma once

#include <driver_types.h>

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "machine/block.hpp"

namespace heddle::interpreter {

struct KernelCall {
  const void* host_address;
  Launch launch;
  std::vector<void*> arguments = {};  ///< Point into the launch's parameters.
};

struct Work {
  cudaGraphNodeType type = cudaGraphNodeTypeEmpty;
  std::function<void()> run = [] {};
  std::shared_ptr<KernelCall> kernel = {};
};

/// Runs a function of the program on another thread, as CUDA does, and waits for it.
void call_back(const std::function<void()>& function);
bool is_in_callback();

/// A CUDA user object. Each of its references is one copy of a shared pointer.
struct UserObject {
  UserObject(cudaHostFn_t destructor, void* argument) : destroy(destructor), data(argument) {}
  UserObject(const UserObject&) = delete;
  UserObject& operator=(const UserObject&) = delete;
  ~UserObject() {
    call_back([this] { destroy(data); });
  }

  cudaHostFn_t destroy;
  void* data;
};

}  // namespace heddle::interpreter
