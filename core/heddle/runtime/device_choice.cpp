#include <heddle/runtime/device_choice.hpp>

#include <cctype>
#include <numeric>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include <heddle/base/error.hpp>
#include <heddle/machine/environment.hpp>
#include <heddle/machine/launchers.hpp>
#include <heddle/machine/nearest_device.hpp>

namespace heddle::detail {
namespace {

/// The device that CTest reserved for this rank, if it reserves devices.
std::optional<int> reserved_by_ctest(int rank, int count) {
  const auto type = variable("CTEST_KOKKOS_DEVICE_TYPE"), groups = variable("CTEST_RESOURCE_GROUP_COUNT");
  if (!type || !groups) return std::nullopt;
  if (rank >= groups->integer(0)) {
    groups->reject("more than the local rank, " + std::to_string(rank) + ": give the test a resource group per rank");
  }
  std::string name = "CTEST_RESOURCE_GROUP_" + std::to_string(rank) + "_";
  for (const char c : type->text()) name += static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  const auto resources = variable(name);
  if (!resources) type->reject("a type of resource that the test's group has, and " + name + " is not set");

  const std::string list = resources->text();  // As in "id:2,slots:1;id:3,slots:1".
  const auto id = list.starts_with("id:") ? to_integer(split(list, ',')[0].substr(3)) : std::nullopt;
  if (!id || *id < 0 || *id >= count) {
    resources->reject("id:N,slots:M, where N is a GPU from 0 to " + std::to_string(count - 1));
  }
  return id;
}

}  // namespace

int choose_device(const InitializationSettings& settings, int count, void (*bus_id)(int, char*, int)) {
  if (count < 1) fail({"initialize found no GPU"});
  const auto listed = library_variable("visible-devices");
  std::vector<int> visible(static_cast<unsigned>(count));
  std::iota(visible.begin(), visible.end(), 0);
  if (listed) visible = listed->integers(0, count - 1);

  if (const int id = settings.get_device_id(); settings.has_device_id() && id >= 0) {
    if (std::cmp_less(id, visible.size())) return visible[static_cast<unsigned>(id)];
    fail({"device-id is ", id, ", but it must be below ", visible.size(), ", the number of GPUs ",
          listed ? "in " : "that the driver shows", listed ? listed->source.c_str() : ""});
  }
  if (settings.get_map_device_id_by() == "random") return visible[std::random_device()() % visible.size()];

  const auto local = local_rank();
  if (!local) return visible[0];
  if (const auto reserved = reserved_by_ctest(local->rank, count)) return *reserved;
  std::vector<Cpus> near(visible.size());  // With nothing known, ranks take turns.
  for (std::size_t i = 0; i < near.size() && bus_id != nullptr && !settings.has_map_device_id_by(); ++i) {
    char address[32] = {};
    bus_id(visible[i], address, sizeof(address) - 1);
    near[i] = cpus_near(address);
  }
  return visible[nearest_device(this_machine(), this_process(), near)];
}

}  // namespace heddle::detail
