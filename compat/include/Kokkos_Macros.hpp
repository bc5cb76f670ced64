// Kokkos' macros, in terms of Heddle's.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <KokkosCore_config.h>

#include <cstddef>
#include <heddle/base/macros.hpp>

#ifndef Kokkos
// Keeps visible what a file put in the namespace before it included any header.
namespace Kokkos {}
namespace heddle {
using namespace ::Kokkos;
}
/// Makes `Kokkos` name Heddle's namespace. It is a macro because programs reopen the namespace to specialise templates,
/// and an alias cannot be reopened.
#define Kokkos heddle
#endif

#define HEDDLE_DETAIL_KOKKOS_VERSION(major, minor, patch) (10000 * (major) + 100 * (minor) + (patch))
/// Whether `KOKKOS_VERSION` is below the version `(major, minor, patch)`.
#define KOKKOS_VERSION_LESS(...) (KOKKOS_VERSION < HEDDLE_DETAIL_KOKKOS_VERSION(__VA_ARGS__))
/// Whether `KOKKOS_VERSION` is at most the version `(major, minor, patch)`.
#define KOKKOS_VERSION_LESS_EQUAL(...) (KOKKOS_VERSION <= HEDDLE_DETAIL_KOKKOS_VERSION(__VA_ARGS__))
/// Whether `KOKKOS_VERSION` is the version `(major, minor, patch)`.
#define KOKKOS_VERSION_EQUAL(...) (KOKKOS_VERSION == HEDDLE_DETAIL_KOKKOS_VERSION(__VA_ARGS__))
/// Whether `KOKKOS_VERSION` is at least the version `(major, minor, patch)`.
#define KOKKOS_VERSION_GREATER_EQUAL(...) (KOKKOS_VERSION >= HEDDLE_DETAIL_KOKKOS_VERSION(__VA_ARGS__))
/// Whether `KOKKOS_VERSION` is above the version `(major, minor, patch)`.
#define KOKKOS_VERSION_GREATER(...) (KOKKOS_VERSION > HEDDLE_DETAIL_KOKKOS_VERSION(__VA_ARGS__))

/// Marks a function that both the host and kernels can call.
#define KOKKOS_FUNCTION HEDDLE_FUNCTION
/// `KOKKOS_FUNCTION` and `inline`.
#define KOKKOS_INLINE_FUNCTION HEDDLE_INLINE_FUNCTION
/// `KOKKOS_FUNCTION`, for a function that is always inlined.
#define KOKKOS_FORCEINLINE_FUNCTION HEDDLE_FORCEINLINE_FUNCTION
/// `KOKKOS_FUNCTION`, for a function that is defined in another source file.
#define KOKKOS_RELOCATABLE_FUNCTION HEDDLE_FUNCTION
#if defined(__clang__) && defined(__CUDA__)  // clang uses a guide on both sides, and deprecates a qualifier.
/// Marks a deduction guide that kernels can use.
#define KOKKOS_DEDUCTION_GUIDE
#else
#define KOKKOS_DEDUCTION_GUIDE HEDDLE_FUNCTION
#endif
/// Marks a defaulted function. It is empty, since compilers work out where such a function can run.
#define KOKKOS_DEFAULTED_FUNCTION
/// Marks a deleted function. It is empty.
#define KOKKOS_INLINE_FUNCTION_DELETED

#ifdef __CUDACC__
/// Marks a function for the host.
#define KOKKOS_IMPL_HOST_FUNCTION __host__
/// Marks a function for the device.
#define KOKKOS_IMPL_DEVICE_FUNCTION __device__
#else
#define KOKKOS_IMPL_HOST_FUNCTION
#define KOKKOS_IMPL_DEVICE_FUNCTION
#endif
/// The same as `KOKKOS_FUNCTION`.
#define KOKKOS_IMPL_FUNCTION HEDDLE_FUNCTION
/// The same as `KOKKOS_INLINE_FUNCTION`.
#define KOKKOS_IMPL_INLINE_FUNCTION HEDDLE_INLINE_FUNCTION
/// The same as `KOKKOS_FORCEINLINE_FUNCTION`.
#define KOKKOS_IMPL_FORCEINLINE_FUNCTION HEDDLE_FORCEINLINE_FUNCTION
/// Has a function always inlined, without saying where it can run.
#define KOKKOS_IMPL_FORCEINLINE HEDDLE_DETAIL_INLINE inline
/// Marks a function for the host that is always inlined.
#define KOKKOS_IMPL_HOST_FORCEINLINE_FUNCTION KOKKOS_IMPL_FORCEINLINE

/// Marks a declaration as deprecated. It is empty, as in a Kokkos whose deprecation warnings are off.
#define KOKKOS_DEPRECATED
/// `KOKKOS_DEPRECATED` with a message. It is empty too.
#define KOKKOS_DEPRECATED_WITH_COMMENT(comment)
/// Starts a region without deprecation warnings. It is empty.
#define KOKKOS_IMPL_DISABLE_DEPRECATED_WARNINGS_PUSH()
/// Ends that region. It is empty.
#define KOKKOS_IMPL_DISABLE_DEPRECATED_WARNINGS_POP()

/// Starts a lambda that kernels can call, and that captures by value.
#define KOKKOS_LAMBDA HEDDLE_LAMBDA
/// `KOKKOS_LAMBDA` in a member function: it also captures a copy of `*this`.
#define KOKKOS_CLASS_LAMBDA HEDDLE_CLASS_LAMBDA
/// The same as `KOKKOS_LAMBDA`, since not every compiler takes an attribute before a lambda's parameters.
#define KOKKOS_FORCEINLINE_LAMBDA HEDDLE_LAMBDA
/// The same as `KOKKOS_CLASS_LAMBDA`.
#define KOKKOS_FORCEINLINE_CLASS_LAMBDA HEDDLE_CLASS_LAMBDA

// Gives its argument in one pair of parentheses, whether or not it had them. MARK removes a pair if there is one.
// Either way the text then starts with the token HEDDLE_DETAIL_MARK, which is pasted into a macro that is empty.
#define HEDDLE_DETAIL_WRAPPED(...) (HEDDLE_DETAIL_UNMARK(HEDDLE_DETAIL_MARK __VA_ARGS__))
#define HEDDLE_DETAIL_MARK(...) HEDDLE_DETAIL_MARK __VA_ARGS__
#define HEDDLE_DETAIL_UNMARK(...) HEDDLE_DETAIL_ERASE_MARK(__VA_ARGS__)
#define HEDDLE_DETAIL_ERASE_MARK(...) HEDDLE_DETAIL_ERASED_##__VA_ARGS__
#define HEDDLE_DETAIL_ERASED_HEDDLE_DETAIL_MARK

/// Runs its statements only on the host. A second pair of parentheses around them is optional.
#define KOKKOS_IF_ON_HOST(...) HEDDLE_IF_ON_HOST(HEDDLE_DETAIL_WRAPPED(__VA_ARGS__))
#ifdef HEDDLE_ENABLE_CHECK
/// Runs its statements only on a device. Under Check the choice is made at run time, so compilers would warn falsely of
/// a function that returns in both branches. That warning is turned off.
#define KOKKOS_IF_ON_DEVICE(...) \
  _Pragma("GCC diagnostic ignored \"-Wreturn-type\"") HEDDLE_IF_ON_DEVICE(HEDDLE_DETAIL_WRAPPED(__VA_ARGS__))
#else
/// Runs its statements only on a device. A second pair of parentheses around them is optional.
#define KOKKOS_IF_ON_DEVICE(...) HEDDLE_IF_ON_DEVICE(HEDDLE_DETAIL_WRAPPED(__VA_ARGS__))
#endif

/// Promises that a pointer does not alias another.
#define KOKKOS_RESTRICT __restrict__
/// The attribute `[[nodiscard]]`.
#define KOKKOS_ATTRIBUTE_NODISCARD [[nodiscard]]

/// The largest `std::size_t`, which stands for no index or extent.
#define KOKKOS_INVALID_INDEX (~::std::size_t(0))
/// Stands for an extent that was not given.
#define KOKKOS_IMPL_CTOR_DEFAULT_ARG KOKKOS_INVALID_INDEX
/// Allocations start at a multiple of this many bytes.
#define KOKKOS_MEMORY_ALIGNMENT 64
/// Defined for programs that read it. Heddle does not use it.
#define KOKKOS_MEMORY_ALIGNMENT_THRESHOLD 1
/// Says that a lambda can be a kernel, which is always so.
#define KOKKOS_ENABLE_CXX11_DISPATCH_LAMBDA

#ifdef __CUDA_ARCH__
#define KOKKOS_NONTEMPORAL_PREFETCH_LOAD(address) static_cast<void>(address)
#define KOKKOS_NONTEMPORAL_PREFETCH_STORE(address) static_cast<void>(address)
#else
/// Hints that an address will soon be read once. It does nothing on a GPU.
#define KOKKOS_NONTEMPORAL_PREFETCH_LOAD(address) __builtin_prefetch(address, 0, 0)
/// Hints that an address will soon be written once. It does nothing on a GPU.
#define KOKKOS_NONTEMPORAL_PREFETCH_STORE(address) __builtin_prefetch(address, 1, 0)
#endif

#if defined(HEDDLE_ENABLE_CUDA) || defined(HEDDLE_CHECK_AS_CUDA)
/// Defined if the default execution space is `Cuda`.
#define KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_CUDA
#elif defined(HEDDLE_ENABLE_CHECK)
/// Defined if the default execution space is `Check`.
#define KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_CHECK
#elif defined(HEDDLE_ENABLE_OPENMP)
/// Defined if the default execution space is `OpenMP`.
#define KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_OPENMP
#else
/// Defined if the default execution space is `Serial`.
#define KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_SERIAL
#endif

// Programs rely on Kokkos' headers to include CUDA's, which define CUDA_VERSION.
#if defined(HEDDLE_ENABLE_CUDA) && __has_include(<cuda.h>)
#include <cuda.h>

#include <heddle/backends/cuda/errors.hpp>
/// Makes a call of CUDA's runtime, and reports an error that names the call if it fails.
#define KOKKOS_IMPL_CUDA_SAFE_CALL(...) \
  ::heddle::detail::cuda::check({"a call of", __FILE__}, #__VA_ARGS__, __VA_ARGS__)
#elif defined(HEDDLE_CHECK_AS_CUDA)
#include <heddle/backends/check/cuda/cuda.hpp>
#define KOKKOS_IMPL_CUDA_SAFE_CALL(...) ::heddle::detail::check::require_success(__FILE__, #__VA_ARGS__, __VA_ARGS__)
#endif

/// Says that `SharedSpace` exists, which is always so.
#define KOKKOS_HAS_SHARED_SPACE 1
/// Says that `SharedHostPinnedSpace` exists, which is always so.
#define KOKKOS_HAS_SHARED_HOST_PINNED_SPACE 1
#if defined(HEDDLE_ENABLE_CUDA) || defined(HEDDLE_ENABLE_CHECK)
#define KOKKOS_HALF_T_IS_FLOAT false
#else
/// Whether `half_t` is `float`, as it is in a build with no device.
#define KOKKOS_HALF_T_IS_FLOAT true
#endif
/// Whether `bhalf_t` is `float`, as it is in a build with no device.
#define KOKKOS_BHALF_T_IS_FLOAT KOKKOS_HALF_T_IS_FLOAT

// Libraries choose their pragmas and workarounds by these.
#if defined(__NVCC__)
/// The version of nvcc, if it is the compiler: 1220 for 12.2.
#define KOKKOS_COMPILER_NVCC (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ * 10)
#endif
#if defined(__INTEL_LLVM_COMPILER)
/// The version of Intel's compiler, if it is the host compiler.
#define KOKKOS_COMPILER_INTEL_LLVM __INTEL_LLVM_COMPILER
#elif defined(__apple_build_version__)
/// Defined if Apple's clang is the host compiler.
#define KOKKOS_COMPILER_APPLECC __APPLE_CC__
#elif defined(__clang__)
/// The version of clang, if it is the host compiler: 1406 for 14.0.6.
#define KOKKOS_COMPILER_CLANG (__clang_major__ * 100 + __clang_minor__ * 10 + __clang_patchlevel__)
#elif defined(__GNUC__)
/// The version of g++, if it is the host compiler: 1220 for 12.2.0.
#define KOKKOS_COMPILER_GNU (__GNUC__ * 100 + __GNUC_MINOR__ * 10 + __GNUC_PATCHLEVEL__)
#endif

#include <heddle/base/restore_macros.hpp>
