// The code that nvcc adds to each source file registers its device code here, before main.
#include "runtime/program.hpp"

#include <fatbinary_section.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "machine/grid.hpp"
#include "ptx/module.hpp"
#include "runtime/runtime.hpp"

namespace heddle::interpreter {
namespace {

std::string_view ptx_in(const char* fat_binary);

/// One source file, or all that a device link has joined.
struct Binary {
  std::vector<const char*> fat_binaries;
  std::map<int, Module> modules = {};  ///< By device.

  Module& module() {
    if (const auto found = modules.find(current_device()); found != modules.end()) return found->second;
    std::vector<std::string_view> texts;
    for (const char* const fat_binary : fat_binaries) texts.push_back(ptx_in(fat_binary));
    return modules.try_emplace(current_device(), texts, current_device()).first->second;
  }
};

struct Registered {
  Binary* file;
  const char* name;
  std::map<int, Kernel> kernels = {};  ///< By device.
};

struct Registry {
  std::mutex mutex;  ///< Its own, since a library may be loaded while a kernel runs.
  std::deque<Binary> files;
  std::unordered_map<const void*, Registered> entries;
};

Registry& registry() {
  static auto* const only = new Registry;
  return *only;
}

/// A fat binary is a header of 16 bytes, which ends in the size of the rest, and then the code for each architecture.
std::string_view ptx_in(const char* fat_binary) {
  Word bytes = 0;
  std::memcpy(&bytes, fat_binary + 8, sizeof(bytes));
  const std::string_view all(fat_binary + 16, bytes);
  // A compressed image may hold the first words too, but not as the start of a long run of text.
  for (std::size_t start = 0; (start = all.find("\n.version ", start)) != std::string_view::npos; ++start) {
    const std::string_view text = all.substr(start, all.find('\0', start) - start);
    const auto is_text = [](char c) {
      return c == '\n' || c == '\t' || c == '\r' || static_cast<unsigned char>(c) >= ' ';
    };
    if (text.find(".address_size") != std::string_view::npos && std::ranges::all_of(text, is_text)) return text;
  }
  fail(cudaErrorNoKernelImageForDevice,
       "a source file has no PTX in plain text. Compile it with nvcc's --no-compress, for a compute_ architecture");
}

Registered& find_registered(const void* host_address, cudaError_t otherwise, const char* what) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().entries.find(host_address);
  if (found == registry().entries.end()) fail(otherwise, "nvcc's pass for the device did not make this ", what);
  return found->second;
}

void add_entry(void** file, const void* host_address, const char* name) {
  const std::scoped_lock lock(registry().mutex);
  registry().entries[host_address] = {reinterpret_cast<Binary*>(file), name};
}

}  // namespace

Kernel& find_kernel(const void* host_address) {
  Registered& entry = find_registered(host_address, cudaErrorInvalidDeviceFunction, "kernel");
  if (const auto known = entry.kernels.find(current_device()); known != entry.kernels.end()) return known->second;
  Module& module = entry.file->module();
  Function* const function = module.kernel(entry.name);
  if (function == nullptr) fail(cudaErrorInvalidDeviceFunction, "the PTX has no kernel ", entry.name);
  const Word unasked = gpu::shared_per_block - std::min(function->static_shared_bytes, gpu::shared_per_block);
  return entry.kernels[current_device()] = {function, module.architecture(), unasked};
}

Symbol find_variable(const void* host_address) {
  const Registered& entry = find_registered(host_address, cudaErrorInvalidSymbol, "variable");
  const std::optional<Symbol> symbol = entry.file->module().variable(entry.name);
  if (!symbol) fail(cudaErrorInvalidSymbol, "the PTX has no variable ", entry.name);
  return *symbol;
}

}  // namespace heddle::interpreter

using namespace heddle::interpreter;

// As the toolkit's crt/host_runtime.h declares them, which only nvcc's own output can include.
#pragma GCC visibility push(default)
extern "C" {

void** __cudaRegisterFatBinary(void* wrapper) {
  const std::scoped_lock lock(registry().mutex);
  const auto& given = *static_cast<const __fatBinC_Wrapper_t*>(wrapper);
  Binary& binary = registry().files.emplace_back();
  if (given.version == FATBINC_LINK_VERSION) {
    // What the device link made is machine code. The PTX is in what it was made from.
    for (auto* const* part = static_cast<const char* const*>(given.filename_or_fatbins); *part != nullptr; ++part)
      binary.fat_binaries.push_back(*part);
  } else {
    binary.fat_binaries.push_back(reinterpret_cast<const char*>(given.data));
  }
  return reinterpret_cast<void**>(&binary);
}
void __cudaRegisterFatBinaryEnd(void** /*file*/) {}
/// Static objects may launch kernels after this, and a library that is loaded in the same place replaces the entries.
void __cudaUnregisterFatBinary(void** /*file*/) {}
char __cudaInitModule(void** /*file*/) { return 1; }

void __cudaRegisterFunction(void** file, const char* host_address, char* /*stub*/, const char* name,
                            int /*thread_limit*/, uint3* /*thread*/, uint3* /*block*/, dim3* /*block_size*/,
                            dim3* /*grid_size*/, int* /*warp_size*/) {
  add_entry(file, host_address, name);
}
void __cudaRegisterVar(void** file, char* host_address, char* /*device_address*/, const char* name, int /*is_extern*/,
                       size_t /*bytes*/, int /*is_constant*/, int /*is_global*/) {
  add_entry(file, host_address, name);
}
}
#pragma GCC visibility pop
