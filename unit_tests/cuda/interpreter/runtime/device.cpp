#include "runtime/device.hpp"

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <sstream>
#include <string>

namespace heddle::interpreter {
namespace {

/// A whole number from the environment, or `otherwise` if the variable is unset or blank.
unsigned setting(const char* name, unsigned otherwise) {
  const char* const text = std::getenv(name);
  std::istringstream words(text != nullptr ? text : "");
  if ((words >> std::ws).eof()) return otherwise;
  unsigned value = 0;
  std::string rest;
  if (words.peek() == '-' || !(words >> value) || words >> rest)
    fail(cudaErrorInitializationError, name, " is \"", text, "\", but must be a whole number from 0 to ", ~0U);
  return value;
}

}  // namespace

Device::Device()
    : random(setting("HEDDLE_INTERPRETER_SEED", 1)), launches_block(setting("CUDA_LAUNCH_BLOCKING", 0) != 0) {}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t serve(const std::function<void(Device&)>& body) {
  static constinit std::mutex mutex;
  static Device* device = nullptr;  // Never destroyed: a program's static objects may make calls.
  const std::scoped_lock lock(mutex);
  try {
    if (device == nullptr) device = new Device;
    require(device->lost == cudaSuccess, device->lost);
    body(*device);
    return cudaSuccess;
  } catch (const Fault& fault) {
    if (!fault.explanation.empty()) std::fprintf(stderr, "CUDA interpreter: %s\n", fault.explanation.c_str());
    if (fault.code != cudaErrorNotReady) last_error() = fault.code;
    return fault.code;
  }
}

}  // namespace heddle::interpreter
