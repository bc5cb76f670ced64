#include <heddle/view/elements.hpp>

#include <heddle/generated/backends.hpp>

namespace heddle::detail {

template void* allocate_bytes<HostSpace>(Allocation&, Label, const DefaultHostExecutionSpace&, std::size_t, std::size_t,
                                         bool, const void*);

}  // namespace heddle::detail
