// Turns the CUDA runtime's error codes into messages that name the cause.
#pragma once

#include <cuda_runtime_api.h>

#include <string>

#include <heddle/base/call.hpp>

namespace heddle::detail::cuda {

/// The cause, in words, with what to do about it where that is known.
std::string explain(cudaError_t error);

/// Fails, naming the call and the runtime's `function`, unless there is no error.
void check(const Call& call, const char* function, cudaError_t error);
/// The same, but false if the driver is too old for the function. A toolkit runs on any driver of its major version.
bool check_if_offered(const Call& call, const char* function, cudaError_t error);

/// What later messages say of the GPU, and of the kernel that may have caused a fault.
void note_architecture(int major, int minor);
void note_launch(const Call& call);

}  // namespace heddle::detail::cuda
