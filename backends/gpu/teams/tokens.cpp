#include <heddle/backends/gpu/teams/tokens.hpp>

#include <heddle/backends/gpu/launch.hpp>

namespace heddle::detail::gpu {

unsigned* allocate_tokens(Allocation& owner, const MemoryResource& resource, int size) {
  const Call call{"making", "UniqueToken"};
  const std::size_t bytes = checked_token_count(size) * sizeof(unsigned);
  detail::Memory memory{};
  owner = Allocation(resource, call.label, bytes, alignof(unsigned), memory);
  owner.allow_after_finalize();
  drive_zero(call, nullptr, memory.data, bytes);
  fence(nullptr, call.label);
  return static_cast<unsigned*>(memory.data);
}

}  // namespace heddle::detail::gpu
