#include <heddle/tools/names.hpp>

#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string_view>
#include <typeinfo>

#include <heddle/base/macros.hpp>
#include <heddle/machine/forking.hpp>
#include <heddle/tools/interface.hpp>
#include <heddle/tools/kernel_label.hpp>
#include <heddle/tools/type_names.hpp>

namespace heddle {

using Tools::Experimental::DeviceType;

namespace {

constexpr std::uint32_t instance_bits = 17, device_bits = 7;
constexpr std::uint32_t low(std::uint32_t word, std::uint32_t bits) { return word & ((1U << bits) - 1); }

/// Turns the name of KernelType<Functor, Slash, Tag> into "Functor/Tag", or "Functor" if the tag is void.
std::string spell_kernel_type(const char* mangled) {
  const std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr),
                                                     std::free);
  const std::string_view name = plain != nullptr ? plain.get() : "", slash = ", heddle::detail::Slash, ";
  const std::size_t first = name.find('<') + 1, middle = name.rfind(slash);
  if (middle == std::string_view::npos) return mangled;
  std::string_view tag = name.substr(middle + slash.size());
  tag.remove_suffix(tag.ends_with(" >") ? 2 : 1);
  std::string spelled(name.substr(first, middle - first));
  return tag == "void" ? spelled : spelled.append("/").append(tag);
}

struct FunctorNames {
  std::string full, brief;
};

/// No two types get the same brief name. The names are never freed.
const FunctorNames& names_of(const void* kernel_type) {
  constexpr std::size_t brief_width = 80;
  const std::scoped_lock lock(detail::tables_mutex);
  static auto* const known = new std::map<std::string, FunctorNames, std::less<>>;
  static auto* const taken = new std::set<std::string>;
  const char* const mangled = static_cast<const std::type_info*>(kernel_type)->name();
  if (const auto found = known->find(std::string_view(mangled)); found != known->end()) return found->second;

  const std::string full = detail::tools::unwrap_lambdas(spell_kernel_type(mangled));
  const std::string shortened = detail::tools::shorten(full, brief_width);
  std::string brief = shortened;
  for (int twin = 2; !taken->insert(brief).second; ++twin) brief = shortened + " [" + std::to_string(twin) + "]";
  return known->emplace(mangled, FunctorNames{full, brief}).first->second;
}

}  // namespace

const char* detail::functor_name(const char* call_name, const void* kernel_type) {
  const bool is_pattern = std::string_view(call_name).find("parallel_") != std::string_view::npos;
  return is_pattern && kernel_type != nullptr ? names_of(kernel_type).brief.c_str() : "";
}

std::string detail::tools::kernel_name(const Call& call) {
  const std::string_view name = call.name;
  // Tools and programs know these two by Kokkos' names.
  if (name == "~View") return "Kokkos::View::destruction [" + text_of(call.label) + "]";
  if (name == "View")
    return "Kokkos::View::initialization [" + text_of(call.label) +
           (call.kernel_type != nullptr ? "]" : "] via memset");
  if (call.label.size() != 0) return text_of(call.label);
  return call.kernel_type != nullptr ? names_of(call.kernel_type).full : call.name;
}

const char* detail::tools::space_name(std::uint32_t device) {
  const DeviceType type = Tools::Experimental::identifier_from_devid(device).type;
#if defined(HEDDLE_ENABLE_CHECK) && !defined(HEDDLE_CHECK_AS_CUDA)
  if (type == DeviceType::Cuda) return "Check";
#endif
  constexpr const char* names[] = {"Serial", "OpenMP", "Cuda"};
  return type <= DeviceType::Cuda ? names[static_cast<int>(type)] : "other";
}

std::uint32_t detail::tools::device_word(DeviceType type, std::uint32_t instance, int number) {
  const auto device =
      static_cast<std::uint32_t>(type == DeviceType::Cuda ? std::max(number < 0 ? device_id() : number, 0) : 0);
  // Numbers that do not fit go round again, past those of all instances and of the default one.
  if (instance >> instance_bits != 0) instance = 2 + instance % ((1U << instance_bits) - 2);
  return (static_cast<std::uint32_t>(type) << device_bits | low(device, device_bits)) << instance_bits | instance;
}

DeviceType detail::tools::device_type_of(std::uint32_t type) {
  return static_cast<DeviceType>(std::min(type, static_cast<std::uint32_t>(DeviceType::Unknown)));
}

Tools::Experimental::ExecutionSpaceIdentifier Tools::Experimental::identifier_from_devid(std::uint32_t device) {
  return {detail::tools::device_type_of(device >> (instance_bits + device_bits)),
          low(device >> instance_bits, device_bits), low(device, instance_bits)};
}

Tools::SpaceHandle Tools::make_space_handle(detail::Label name) {
  SpaceHandle handle{};
  std::copy_n(name.data(), std::min(name.size(), sizeof(handle.name) - 1), handle.name);
  return handle;
}

}  // namespace heddle
