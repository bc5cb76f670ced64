// Small programs for the scripts beside this file to run under a tool: scenes NAME [TEXT]...
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

#include <heddle/core.hpp>
#include <heddle/space/tools.hpp>

#include "../support/build.hpp"

namespace {

using namespace heddle;
using Texts = std::vector<std::string>;
using Host = DefaultHostExecutionSpace;

struct Nothing {
  HEDDLE_FUNCTION void operator()(int /*i*/) const {}
  HEDDLE_FUNCTION void operator()(int /*i*/, int& /*sum*/) const {}
  HEDDLE_FUNCTION void operator()(int /*i*/, int& /*sum*/, bool /*final*/) const {}
};

void nap(int /*i*/) { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }

void tour(const Texts& /*texts*/) {
  std::printf("spaces %s %s\n", DefaultExecutionSpace::name(), DefaultExecutionSpace::memory_space::name());
  Profiling::declareMetadata("case", "tour");
  const View<double*> field("field", 1000);
  const View<double*, HostSpace> saved("saved", 1000);
  Profiling::ProfilingSection section("overlap");
  {
    const Profiling::ScopedRegion region("solve");
    section.start();
    int sum = 0;
    for (int step = 0; step < 5; ++step) parallel_for("step", 10, Nothing{});
    for (int step = 0; step < 3; ++step) parallel_reduce("norm", 10, Nothing{}, sum);
    parallel_scan("offsets", 10, Nothing{});
  }
  section.stop();
  for (int copy = 0; copy < 2; ++copy) deep_copy(saved, field);
  for (const int length : {100, 300, 200}) const View<char*> temporary("temporary", length);
  Profiling::markEvent("please fence");
  fence("settle");
  Tools::syncDualView("pair", nullptr, true);
  Tools::modifyDualView("pair", nullptr, false);
}

void labels(const Texts& texts) {
  for (std::string label : texts) {
    if (label == "with a null") label[4] = '\0';
    const Profiling::ScopedRegion region(label);
    const View<int*> view(label, 1);
    deep_copy(view, 1);
    parallel_for(label, 1, Nothing{});
    Profiling::markEvent(label);
  }
}

void naps(const Texts& /*texts*/) {
  const Profiling::ScopedRegion outer("again");
  const Profiling::ScopedRegion inner("again");
  parallel_for("nap", RangePolicy<Host>(0, 1), [](int i) { nap(i); });
  Tools::Experimental::pause_tools();
  parallel_for("paused", 1, Nothing{});
  Tools::Experimental::resume_tools();
  std::uint64_t id = 0;
  if (!Profiling::profileLibraryLoaded()) return;
  Profiling::beginParallelFor("by hand", 0, &id);
  nap(0);
  Profiling::endParallelFor(id);
}

/// Two of these differ only deep inside their names.
template <class... Parts>
struct Wordy : Nothing {};
template <int Number>
using WordyKernel = Wordy<std::map<std::string, Wordy<std::integral_constant<int, Number>>>, Texts, Texts, Texts>;

void unlabelled(const Texts& /*texts*/) {
  parallel_for(1, WordyKernel<1>{});
  parallel_for(1, WordyKernel<2>{});
  parallel_for(RangePolicy<Host>(0, 1), [](int /*i*/) {});
  parallel_for(RangePolicy<Host>(0, 1), [](int /*i*/) {});
}

void threads(const Texts& /*texts*/) {
  std::vector<std::jthread> all(3);
  for (std::jthread& thread : all) {
    thread = std::jthread([] {
      const Profiling::ScopedRegion region("thread");
      for (int step = 0; step < 100; ++step) parallel_for("step", 1, Nothing{});
    });
  }
}

long peak_kib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

/// Every label is new, and no region or section is ever closed.
void long_run(const Texts& texts) {
  const int steps = std::stoi(texts.at(0));
  long early = 0;
  for (int step = 0; step < steps; ++step) {
    if (step == steps / 4) early = peak_kib();
    const std::string label = "step " + std::to_string(step);
    std::uint32_t id = 0;
    Profiling::createProfileSection(label, &id);
    Profiling::pushRegion(label);
    const View<char*, HostSpace> view(view_alloc(label, WithoutInitializing), 1);
    parallel_for(label, RangePolicy<Host>(0, 0), Nothing{});
  }
#ifdef HEDDLE_TEST_SANITIZED  // A sanitizer holds freed memory back.
  early = peak_kib();
#endif
  std::printf("grew by %ld KiB\n", peak_kib() - early);
}

void full_disk(const Texts& /*texts*/) {
  const rlimit limit{200'000, 200'000};
  setrlimit(RLIMIT_FSIZE, &limit);
  for (int step = 0; step < 5000; ++step) Profiling::markEvent("step");
  std::puts("the work is done");
}

void ending(const Texts& texts) {
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  Profiling::markEvent("first");
  Profiling::pushRegion("left open");
  parallel_for("last", 1, Nothing{});
  const std::string& how = texts.at(0);
  if (how == "exit") std::exit(0);
  if (how == "abort") heddle::abort("giving up");
  if (how == "kill") std::raise(SIGKILL);
  if (how == "throw") throw std::runtime_error("uncaught");
  if (how == "fork") {
    if (fork() == 0) {
      for (int launch = 0; launch < 2000; ++launch) parallel_for("of the child", 1, Nothing{});  // Fills a batch.
      std::exit(0);
    }
    wait(nullptr);
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const std::string start = std::getenv("START") != nullptr ? std::getenv("START") : "";
    if (start == "tools first") detail::start_tools_alone(0, nullptr);
    if (start == "settings")
      initialize(InitializationSettings().set_num_threads(1));
    else
      initialize(argc, argv);
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 3;
  }
  const std::map<std::string, void (*)(const Texts&)> scenes = {
      {"tour", tour},         {"labels", labels},       {"naps", naps},     {"threads", threads},
      {"long_run", long_run}, {"full_disk", full_disk}, {"ending", ending}, {"unlabelled", unlabelled}};
  if (argc > 1) scenes.at(argv[1])(Texts(argv + 2, argv + argc));
  finalize();
}
