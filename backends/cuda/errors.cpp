#include <heddle/backends/cuda/errors.hpp>

#include <algorithm>
#include <array>
#include <mutex>

#include <heddle/base/error.hpp>
#include <heddle/tools/kernel_label.hpp>

namespace heddle::detail::cuda {
namespace {

constinit int architecture = 0;
constinit std::mutex last_launch_mutex;
constinit std::array<char, 128> last_launch = {};
constinit Call last_call = {"", {}};  ///< Without its label, which is in `last_launch`.

std::string advice(cudaError_t error) {
  switch (error) {
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
      return "there is no NVIDIA driver, or it is too old for CUDA " + std::to_string(CUDART_VERSION / 1000) + "." +
             std::to_string(CUDART_VERSION % 1000 / 10);
    case cudaErrorNoDevice:
      return "there is no CUDA device, or CUDA_VISIBLE_DEVICES hides them all";
    case cudaErrorMemoryAllocation:
      return "the GPU is out of memory";
    case cudaErrorInvalidDeviceFunction:
    case cudaErrorSymbolNotFound:
      return "nvcc's pass for the device did not make this kernel. Both passes must see the launch, and the same "
             "captures of its lambda: look for KOKKOS_IF_ON_HOST, KOKKOS_IF_ON_DEVICE or __CUDA_ARCH__ around either";
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorUnsupportedPtxVersion:
      return "the kernel was built for the architectures " HEDDLE_DETAIL_CUDA_ARCHITECTURES
             ", which this GPU cannot run; build with -DCMAKE_CUDA_ARCHITECTURES=" +
             std::to_string(architecture);
    case cudaErrorStreamCaptureUnsupported:
    case cudaErrorStreamCaptureImplicit:
    case cudaErrorStreamCaptureInvalidated:
      return "a stream is being captured, and that capture has failed or does not allow this. A fence, and whatever "
             "else waits for the stream, cannot be captured";
    case cudaErrorAssert:
    case cudaErrorIllegalAddress:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorHardwareStackError:
    case cudaErrorLaunchFailure:
    case cudaErrorLaunchTimeout: {
      const std::scoped_lock lock(last_launch_mutex);
      const char* const name =
          last_launch[0] != 0 ? last_launch.data() : functor_name(last_call.name, last_call.kernel_type);
      return std::string("a kernel ") + (error == cudaErrorAssert ? "aborted" : "failed") + ": \"" + name +
             "\" or one before it; CUDA_LAUNCH_BLOCKING=1 finds which";
    }
    default:
      return "the CUDA runtime reports an error";
  }
}

}  // namespace

std::string explain(cudaError_t error) {
  return advice(error) + " (" + cudaGetErrorName(error) + ": " + cudaGetErrorString(error) + ")";
}

void check(const Call& call, const char* function, cudaError_t error) {
  if (error == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // Or the program's own next check would see it again.
  fail({call.name, " ", label_of(call), ": ", explain(error).c_str(), ", in ", function});
}

bool check_if_offered(const Call& call, const char* function, cudaError_t error) {
  if (error == cudaErrorCallRequiresNewerDriver)
    static_cast<void>(cudaGetLastError());
  else
    check(call, function, error);
  return error == cudaSuccess;
}

void note_architecture(int major, int minor) { architecture = 10 * major + minor; }

void note_launch(const Call& call) {
  const std::scoped_lock lock(last_launch_mutex);
  *std::copy_n(call.label.data(), std::min(call.label.size(), last_launch.size() - 1), last_launch.begin()) = 0;
  last_call = {call.name, {}, call.kernel_type};
}

}  // namespace heddle::detail::cuda
