#include <heddle/backends/check/cuda/calls.hpp>

#include <algorithm>
#include <utility>

#include <heddle/backends/check/report/bugs.hpp>
#include <heddle/base/error.hpp>
#include <heddle/runtime/read_settings.hpp>

namespace heddle::detail::check {
namespace {

constinit thread_local cudaError_t last_error = cudaSuccess;

Call started_for(const char* name) {
  if (on_device()) fail({name, " cannot be called inside a kernel"});
  const Unwatched unwatched;
  start_device_early([] { return complete_from_environment({}); });
  return {name, {}};
}

struct ErrorText {
  cudaError_t error;
  const char *name, *text;
};

#define HEDDLE_ERROR(error, text) \
  ErrorText { error, #error, text }
constexpr ErrorText error_texts[] = {
    HEDDLE_ERROR(cudaSuccess, "no error"),
    HEDDLE_ERROR(cudaErrorInvalidValue, "an argument is wrong"),
    HEDDLE_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    HEDDLE_ERROR(cudaErrorInvalidPitchValue, "a pitch is less than the width"),
    HEDDLE_ERROR(cudaErrorInvalidDevice, "there is no such device"),
    HEDDLE_ERROR(cudaErrorPeerAccessUnsupported, "Check's devices cannot touch each other's memory"),
    HEDDLE_ERROR(cudaErrorInvalidResourceHandle, "the stream or event does not exist, or does not suit the call"),
    HEDDLE_ERROR(cudaErrorNotReady, "the work is not complete"),
    HEDDLE_ERROR(cudaErrorInitializationError, "the runtime could not start"),
    HEDDLE_ERROR(cudaErrorCudartUnloading, "the runtime is ending"),
    HEDDLE_ERROR(cudaErrorInvalidConfiguration, "the device cannot launch such a grid"),
    HEDDLE_ERROR(cudaErrorInsufficientDriver, "the driver is too old"),
    HEDDLE_ERROR(cudaErrorNoDevice, "there is no device"),
    HEDDLE_ERROR(cudaErrorIllegalAddress, "a kernel touched a bad address"),
    HEDDLE_ERROR(cudaErrorPeerAccessAlreadyEnabled, "peer access is on already"),
    HEDDLE_ERROR(cudaErrorLaunchFailure, "a kernel failed"),
    HEDDLE_ERROR(cudaErrorNotSupported, "the device does not offer this"),
    HEDDLE_ERROR(cudaErrorUnknown, "an unknown error"),
};
#undef HEDDLE_ERROR

const ErrorText& text_of(cudaError_t error) {
  return *std::ranges::find(std::begin(error_texts), std::end(error_texts) - 1, error, &ErrorText::error);
}

}  // namespace

RuntimeCall::RuntimeCall(const char* name) : call_(started_for(name)) {}

Stream* RuntimeCall::stream(cudaStream_t handle) const {
  Stream* const found = device->queues.find(handle, current_device());
  if (found == nullptr) refuse("its stream was destroyed, or never made", cudaErrorInvalidResourceHandle);
  return found;
}

cudaError_t RuntimeCall::refuse(const std::string& why, cudaError_t error) const {
  const Trace trace = trace_here();
  if (device->reporter.is_new(bugs::bad_runtime_call, key_of(trace)))
    device->reporter.report(bugs::bad_runtime_call, call_.name, why, {{"called by the host", trace}});
  return failed_with(error);
}

cudaError_t failed_with(cudaError_t error) { return last_error = error; }

void require_success(const char* file, const char* expression, cudaError_t error) {
  if (error == cudaSuccess) return;
  fail({"a call of ", file, ": ", expression, " failed with ", cudaGetErrorName(error), ": ",
        cudaGetErrorString(error)});
}

}  // namespace heddle::detail::check

cudaError_t cudaGetLastError() { return std::exchange(heddle::detail::check::last_error, cudaSuccess); }
cudaError_t cudaPeekAtLastError() { return heddle::detail::check::last_error; }
const char* cudaGetErrorName(cudaError_t error) { return heddle::detail::check::text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return heddle::detail::check::text_of(error).text; }
