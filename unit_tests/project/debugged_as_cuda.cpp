// The symbol by which gdb's printers know a program whose default memory is a GPU's.

namespace heddle {
class Cuda;
namespace detail {
struct Lifecycle;
const Lifecycle* lifecycle_of(const Cuda* /*tag*/) { return nullptr; }
}  // namespace detail
}  // namespace heddle
