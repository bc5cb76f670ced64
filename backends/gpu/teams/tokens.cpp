#include <heddle/backends/gpu/teams/tokens.hpp>

#include <heddle/backends/gpu/driver.hpp>

namespace heddle::detail::gpu {

unsigned* allocate_tokens(Allocation& owner, const MemoryResource& resource, int size, GpuInstance* instance) {
  const Call call{"making", "UniqueToken"};
  const std::size_t bytes = checked_token_count(size) * sizeof(unsigned);
  detail::Memory memory{};
  owner = Allocation(resource, call.label, bytes, alignof(unsigned), memory, queue_of_instance(instance));
  owner.allow_after_finalize();
  driver::write_now(call, device_of(instance), memory.data, nullptr, bytes);
  return static_cast<unsigned*>(memory.data);
}

}  // namespace heddle::detail::gpu
