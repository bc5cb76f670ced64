// With no arguments, lists the models. With a name, explores that one; any sites that follow are taken as relaxed.
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include <heddle/backends/host/instance.hpp>
#include <heddle/core.hpp>

#include "model.hpp"

namespace {

/// Serial and OpenMP differ only in their instance's fork, so Serial is given the checker's.
void run(const models::Model& model) {
  heddle::initialize();
  heddle::detail::host::Instance& instance = heddle::Serial::default_instance();
  instance.threads = model.threads;
  instance.fork = [](int threads, const heddle::detail::host::Errand& errand) {
    models::fork_threads(threads, errand.task, errand.context);
  };
  std::printf("runs %" PRIu64 "\n", models::explore(model.program, model.search));
  for (const models::Site site : models::ordered_sites) std::printf("site %#zx\n", site);
  heddle::finalize();
}

}  // namespace

int main(int argc, char** argv) {
  for (int i = 2; i < argc; ++i) models::weakened_sites.insert(std::strtoull(argv[i], nullptr, 16));
  for (const auto& list : {models::engine_models(), models::container_models()}) {
    for (const models::Model& model : list) {
      if (argc == 1)
        std::puts(model.name);
      else if (std::string_view(argv[1]) == model.name)
        return run(model), 0;
    }
  }
  if (argc > 1) std::fprintf(stderr, "There is no model named %s\n", argv[1]);
  return argc > 1 ? 2 : 0;
}
