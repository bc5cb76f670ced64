#include "runtime/runtime.hpp"

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <sstream>
#include <string>

#include "machine/grid.hpp"

namespace heddle::interpreter {
namespace {

/// A whole number from the environment, or `otherwise` if the variable is unset or blank.
unsigned setting(const char* name, unsigned otherwise, unsigned most = ~0U) {
  const char* const text = std::getenv(name);
  std::istringstream words(text != nullptr ? text : "");
  if ((words >> std::ws).eof()) return otherwise;
  unsigned value = 0;
  std::string rest;
  if (words.peek() == '-' || !(words >> value) || value > most || words >> rest)
    fail(cudaErrorInitializationError, name, " is \"", text, "\", but must be a whole number from 0 to ", most);
  return value;
}

}  // namespace

Runtime::Runtime()
    : devices(static_cast<int>(setting("HEDDLE_INTERPRETER_DEVICES", 2, gpu::most_devices))),
      random(setting("HEDDLE_INTERPRETER_SEED", 1)),
      launches_block(setting("CUDA_LAUNCH_BLOCKING", 0) != 0) {}

const std::shared_ptr<Stream>& Runtime::usable(cudaStream_t handle) {
  const std::shared_ptr<Stream>& stream = streams.find(handle);
  captures.require_usable(*stream);
  return stream;
}

bool Runtime::submit(cudaStream_t handle, Work work) {
  const std::shared_ptr<Stream>& stream = usable(handle);
  if (stream->capture != nullptr) {
    stream->frontier = {graphs.add(stream->capture->graph, stream->frontier, {std::move(work)})};
    return false;
  }
  streams.enqueue(stream, std::move(work.run));
  return true;
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

cudaError_t serve(const std::function<void(Runtime&)>& body) {
  static constinit std::mutex mutex;
  static Runtime* runtime = nullptr;  // Never destroyed: a program's static objects may make calls.
  try {
    if (is_in_callback()) fail(cudaErrorNotPermitted, "a host function or a user object's destructor calls CUDA");
    const std::scoped_lock lock(mutex);
    if (runtime == nullptr) runtime = new Runtime;
    require(runtime->devices != 0, cudaErrorNoDevice);
    require(runtime->lost == cudaSuccess, runtime->lost);
    body(*runtime);
    return cudaSuccess;
  } catch (const Fault& fault) {
    if (!fault.explanation.empty()) std::fprintf(stderr, "CUDA interpreter: %s\n", fault.explanation.c_str());
    if (fault.code != cudaErrorNotReady) last_error() = fault.code;
    return fault.code;
  }
}

}  // namespace heddle::interpreter
