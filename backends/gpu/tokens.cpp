#include <heddle/backends/gpu/tokens.hpp>

#include <heddle/backends/gpu/launch.hpp>

namespace heddle::detail::gpu {

unsigned* allocate_tokens(Allocation& owner, const MemoryResource& resource, int size) {
  if (size < 1) fail({"a UniqueToken needs a size of at least 1, but was given ", size});
  const Call call{"making", "UniqueToken"};
  const std::size_t bytes = static_cast<std::size_t>(size) * sizeof(unsigned);
  detail::Memory memory{};
  owner = Allocation(resource, call.label, bytes, alignof(unsigned), memory);
  drive_zero(call, nullptr, memory.data, bytes);
  fence(nullptr, call.label);
  return static_cast<unsigned*>(memory.data);
}

}  // namespace heddle::detail::gpu
