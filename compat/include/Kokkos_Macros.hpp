// Kokkos' macros, in terms of Heddle's.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <KokkosCore_config.h>

#include <cstddef>
#include <heddle/base/macros.hpp>

// A macro, because programs reopen the namespace to specialise templates, and an alias cannot be reopened.
#ifndef Kokkos
// What a file put in the namespace before it included any header.
namespace Kokkos {}
namespace heddle {
using namespace ::Kokkos;
}
#define Kokkos heddle
#endif

#define HEDDLE_DETAIL_KOKKOS_VERSION(major, minor, patch) (10000 * (major) + 100 * (minor) + (patch))
#define KOKKOS_VERSION_LESS(...) (KOKKOS_VERSION < HEDDLE_DETAIL_KOKKOS_VERSION(__VA_ARGS__))
#define KOKKOS_VERSION_LESS_EQUAL(...) (KOKKOS_VERSION <= HEDDLE_DETAIL_KOKKOS_VERSION(__VA_ARGS__))
#define KOKKOS_VERSION_EQUAL(...) (KOKKOS_VERSION == HEDDLE_DETAIL_KOKKOS_VERSION(__VA_ARGS__))
#define KOKKOS_VERSION_GREATER_EQUAL(...) (KOKKOS_VERSION >= HEDDLE_DETAIL_KOKKOS_VERSION(__VA_ARGS__))
#define KOKKOS_VERSION_GREATER(...) (KOKKOS_VERSION > HEDDLE_DETAIL_KOKKOS_VERSION(__VA_ARGS__))

#define KOKKOS_FUNCTION HEDDLE_FUNCTION
#define KOKKOS_INLINE_FUNCTION HEDDLE_INLINE_FUNCTION
#define KOKKOS_FORCEINLINE_FUNCTION HEDDLE_FORCEINLINE_FUNCTION
#define KOKKOS_RELOCATABLE_FUNCTION HEDDLE_FUNCTION
#if defined(__clang__) && defined(__CUDA__)  // There a guide serves both sides, and a qualifier is deprecated.
#define KOKKOS_DEDUCTION_GUIDE
#else
#define KOKKOS_DEDUCTION_GUIDE HEDDLE_FUNCTION
#endif
// Compilers work out for themselves where a defaulted function can run.
#define KOKKOS_DEFAULTED_FUNCTION
#define KOKKOS_INLINE_FUNCTION_DELETED

#ifdef __CUDACC__
#define KOKKOS_IMPL_HOST_FUNCTION __host__
#define KOKKOS_IMPL_DEVICE_FUNCTION __device__
#else
#define KOKKOS_IMPL_HOST_FUNCTION
#define KOKKOS_IMPL_DEVICE_FUNCTION
#endif
#define KOKKOS_IMPL_FUNCTION HEDDLE_FUNCTION
#define KOKKOS_IMPL_INLINE_FUNCTION HEDDLE_INLINE_FUNCTION
#define KOKKOS_IMPL_FORCEINLINE_FUNCTION HEDDLE_FORCEINLINE_FUNCTION
#define KOKKOS_IMPL_FORCEINLINE HEDDLE_DETAIL_INLINE inline
#define KOKKOS_IMPL_HOST_FORCEINLINE_FUNCTION KOKKOS_IMPL_FORCEINLINE

// As in a Kokkos whose deprecation warnings are off.
#define KOKKOS_DEPRECATED
#define KOKKOS_DEPRECATED_WITH_COMMENT(comment)
#define KOKKOS_IMPL_DISABLE_DEPRECATED_WARNINGS_PUSH()
#define KOKKOS_IMPL_DISABLE_DEPRECATED_WARNINGS_POP()

#define KOKKOS_LAMBDA HEDDLE_LAMBDA
#define KOKKOS_CLASS_LAMBDA HEDDLE_CLASS_LAMBDA
// Only a hint in Kokkos too, and not every compiler takes an attribute before a lambda's parameters.
#define KOKKOS_FORCEINLINE_LAMBDA HEDDLE_LAMBDA
#define KOKKOS_FORCEINLINE_CLASS_LAMBDA HEDDLE_CLASS_LAMBDA

// Gives its argument in parentheses, whether or not it had them. Either way the text comes to start with the mark.
#define HEDDLE_DETAIL_WRAPPED(...) (HEDDLE_DETAIL_UNMARK(HEDDLE_DETAIL_MARK __VA_ARGS__))
#define HEDDLE_DETAIL_MARK(...) HEDDLE_DETAIL_MARK __VA_ARGS__
#define HEDDLE_DETAIL_UNMARK(...) HEDDLE_DETAIL_ERASE_MARK(__VA_ARGS__)
#define HEDDLE_DETAIL_ERASE_MARK(...) HEDDLE_DETAIL_ERASED_##__VA_ARGS__
#define HEDDLE_DETAIL_ERASED_HEDDLE_DETAIL_MARK

#define KOKKOS_IF_ON_HOST(...) HEDDLE_IF_ON_HOST(HEDDLE_DETAIL_WRAPPED(__VA_ARGS__))
#ifdef HEDDLE_ENABLE_CHECK
// There the two are branches at run time, and a compiler cannot see that a function which returns in both always does.
#define KOKKOS_IF_ON_DEVICE(...) \
  _Pragma("GCC diagnostic ignored \"-Wreturn-type\"") HEDDLE_IF_ON_DEVICE(HEDDLE_DETAIL_WRAPPED(__VA_ARGS__))
#else
#define KOKKOS_IF_ON_DEVICE(...) HEDDLE_IF_ON_DEVICE(HEDDLE_DETAIL_WRAPPED(__VA_ARGS__))
#endif

#define KOKKOS_RESTRICT __restrict__
#define KOKKOS_ATTRIBUTE_NODISCARD [[nodiscard]]

#define KOKKOS_INVALID_INDEX (~::std::size_t(0))
#define KOKKOS_IMPL_CTOR_DEFAULT_ARG KOKKOS_INVALID_INDEX
#define KOKKOS_MEMORY_ALIGNMENT 64
#define KOKKOS_MEMORY_ALIGNMENT_THRESHOLD 1
#define KOKKOS_ENABLE_CXX11_DISPATCH_LAMBDA

#ifdef __CUDA_ARCH__
#define KOKKOS_NONTEMPORAL_PREFETCH_LOAD(address) static_cast<void>(address)
#define KOKKOS_NONTEMPORAL_PREFETCH_STORE(address) static_cast<void>(address)
#else
#define KOKKOS_NONTEMPORAL_PREFETCH_LOAD(address) __builtin_prefetch(address, 0, 0)
#define KOKKOS_NONTEMPORAL_PREFETCH_STORE(address) __builtin_prefetch(address, 1, 0)
#endif

#if defined(HEDDLE_ENABLE_CUDA) || defined(HEDDLE_CHECK_AS_CUDA)
#define KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_CUDA
#elif defined(HEDDLE_ENABLE_CHECK)
#define KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_CHECK
#elif defined(HEDDLE_ENABLE_OPENMP)
#define KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_OPENMP
#else
#define KOKKOS_ENABLE_DEFAULT_DEVICE_TYPE_SERIAL
#endif

// Programs get CUDA's own headers from Kokkos', for CUDA_VERSION too, and check their calls with its macro.
#if defined(HEDDLE_ENABLE_CUDA) && __has_include(<cuda.h>)
#include <cuda.h>

#include <heddle/backends/cuda/errors.hpp>
#define KOKKOS_IMPL_CUDA_SAFE_CALL(...) \
  ::heddle::detail::cuda::check({"a call of", __FILE__}, #__VA_ARGS__, __VA_ARGS__)
#elif defined(HEDDLE_CHECK_AS_CUDA)
#include <heddle/backends/check/cuda/cuda.hpp>
#define KOKKOS_IMPL_CUDA_SAFE_CALL(...) ::heddle::detail::check::require_success(__FILE__, #__VA_ARGS__, __VA_ARGS__)
#endif

#define KOKKOS_HAS_SHARED_SPACE 1
#define KOKKOS_HAS_SHARED_HOST_PINNED_SPACE 1
#if defined(HEDDLE_ENABLE_CUDA) || defined(HEDDLE_ENABLE_CHECK)
#define KOKKOS_HALF_T_IS_FLOAT false
#else
#define KOKKOS_HALF_T_IS_FLOAT true
#endif
#define KOKKOS_BHALF_T_IS_FLOAT KOKKOS_HALF_T_IS_FLOAT

// Libraries choose their pragmas and workarounds by these. Version 12.2.0 is 1220.
#if defined(__NVCC__)
#define KOKKOS_COMPILER_NVCC (__CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ * 10)
#endif
#if defined(__INTEL_LLVM_COMPILER)
#define KOKKOS_COMPILER_INTEL_LLVM __INTEL_LLVM_COMPILER
#elif defined(__apple_build_version__)
#define KOKKOS_COMPILER_APPLECC __APPLE_CC__
#elif defined(__clang__)
#define KOKKOS_COMPILER_CLANG (__clang_major__ * 100 + __clang_minor__ * 10 + __clang_patchlevel__)
#elif defined(__GNUC__)
#define KOKKOS_COMPILER_GNU (__GNUC__ * 100 + __GNUC_MINOR__ * 10 + __GNUC_PATCHLEVEL__)
#endif

#include <heddle/base/restore_macros.hpp>
