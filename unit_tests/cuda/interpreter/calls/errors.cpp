// The runtime's functions for errors.
#include <algorithm>
#include <array>
#include <utility>

#include "runtime/runtime.hpp"

namespace {

struct ErrorText {
  cudaError_t code;
  const char *name, *meaning;
};

#define HEDDLE_ERROR(code, meaning) \
  ErrorText { code, #code, meaning }
constexpr std::array error_texts = {
    HEDDLE_ERROR(cudaSuccess, "no error"),
    HEDDLE_ERROR(cudaErrorInvalidValue, "an argument is not valid"),
    HEDDLE_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    HEDDLE_ERROR(cudaErrorInitializationError, "the interpreter could not start"),
    HEDDLE_ERROR(cudaErrorInvalidConfiguration, "the launch's shape is not valid"),
    HEDDLE_ERROR(cudaErrorInvalidSymbol, "there is no such variable on the device"),
    HEDDLE_ERROR(cudaErrorInvalidDeviceFunction, "there is no such kernel"),
    HEDDLE_ERROR(cudaErrorInvalidDevice, "there is no such device"),
    HEDDLE_ERROR(cudaErrorNoKernelImageForDevice, "the program has no code for the device"),
    HEDDLE_ERROR(cudaErrorInvalidPtx, "the PTX could not be read"),
    HEDDLE_ERROR(cudaErrorInvalidResourceHandle, "there is no such stream or event"),
    HEDDLE_ERROR(cudaErrorNotReady, "the work is not yet done"),
    HEDDLE_ERROR(cudaErrorIllegalAddress, "a kernel used an illegal address"),
    HEDDLE_ERROR(cudaErrorLaunchTimeout, "a kernel cannot end"),
    HEDDLE_ERROR(cudaErrorAssert, "an assertion failed in a kernel"),
    HEDDLE_ERROR(cudaErrorHostMemoryAlreadyRegistered, "the memory is registered already"),
    HEDDLE_ERROR(cudaErrorIllegalInstruction, "a kernel misused an instruction"),
    HEDDLE_ERROR(cudaErrorMisalignedAddress, "a kernel used a misaligned address"),
    HEDDLE_ERROR(cudaErrorInvalidAddressSpace, "a kernel used an address in the wrong state space"),
    HEDDLE_ERROR(cudaErrorInvalidPc, "a kernel jumped to what is not code"),
    HEDDLE_ERROR(cudaErrorLaunchFailure, "a kernel failed"),
    HEDDLE_ERROR(cudaErrorNotSupported, "the interpreter cannot do this"),
    HEDDLE_ERROR(cudaErrorNoDevice, "there is no device"),
    HEDDLE_ERROR(cudaErrorInvalidPitchValue, "a pitch is less than the width"),
    HEDDLE_ERROR(cudaErrorIllegalState, "the stream is not in the right state"),
    HEDDLE_ERROR(cudaErrorOperatingSystem, "a call of the operating system failed"),
    HEDDLE_ERROR(cudaErrorPeerAccessAlreadyEnabled, "peer access is on already"),
    HEDDLE_ERROR(cudaErrorPeerAccessNotEnabled, "peer access is not on"),
    HEDDLE_ERROR(cudaErrorNotPermitted, "the call is not permitted here"),
    HEDDLE_ERROR(cudaErrorStreamCaptureUnsupported, "the call is not permitted during a capture"),
    HEDDLE_ERROR(cudaErrorStreamCaptureInvalidated, "an earlier error invalidated the capture"),
    HEDDLE_ERROR(cudaErrorStreamCaptureMerge, "the call would merge two captures"),
    HEDDLE_ERROR(cudaErrorStreamCaptureUnmatched, "the capture began in another stream"),
    HEDDLE_ERROR(cudaErrorStreamCaptureUnjoined, "a stream has not rejoined its capture"),
    HEDDLE_ERROR(cudaErrorStreamCaptureIsolation, "a capture would depend on work outside it"),
    HEDDLE_ERROR(cudaErrorStreamCaptureImplicit, "the default stream would depend on a capture"),
    HEDDLE_ERROR(cudaErrorCapturedEvent, "the event was recorded in a capture"),
    HEDDLE_ERROR(cudaErrorStreamCaptureWrongThread, "the capture began on another thread"),
    HEDDLE_ERROR(cudaErrorGraphExecUpdateFailure, "the graph has another shape"),
    HEDDLE_ERROR(cudaErrorUnknown, "an error that the interpreter never gives"),
};
#undef HEDDLE_ERROR

const ErrorText& text_of(cudaError_t code) {
  return *std::ranges::find(error_texts.begin(), error_texts.end() - 1, code, &ErrorText::code);
}

}  // namespace

using namespace heddle::interpreter;

const char* cudaGetErrorName(cudaError_t error) { return text_of(error).name; }
const char* cudaGetErrorString(cudaError_t error) { return text_of(error).meaning; }

cudaError_t cudaPeekAtLastError() {
  serve([](Runtime& /*runtime*/) {});  // A lost device sets it anew.
  return last_error();
}

cudaError_t cudaGetLastError() {
  cudaPeekAtLastError();
  return std::exchange(last_error(), cudaSuccess);
}
