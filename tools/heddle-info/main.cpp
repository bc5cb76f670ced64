// Prints the machine's topology, Heddle's configuration and where each thread runs. It takes Heddle's flags.
#include <algorithm>
#include <cstdio>
#include <exception>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <heddle/core.hpp>
#include <heddle/machine/placement.hpp>
#include <heddle/machine/quota.hpp>
#include <heddle/machine/system.hpp>
#include <heddle/runtime/read_settings.hpp>

// Outside the unnamed namespace, where nvcc would warn that a functor for the host alone is never called.
struct Whereabouts {
  int cpu = -1;
  heddle::detail::Cpus mask;
};

struct AskThreads {
  Whereabouts* answers;
  void operator()(int thread) const {
    answers[thread] = {heddle::detail::current_cpu(), heddle::detail::thread_cpus()};
  }
};

namespace {

using heddle::detail::Core;
using heddle::detail::cpus_in_words;
using heddle::detail::Topology;

std::string cores_in_words(const std::vector<Core>& cores) {
  return std::to_string(cores.size()) + (cores.size() == 1 ? " core" : " cores") + ", CPUs " +
         cpus_in_words(cpus_of(cores));
}

void print_machine(std::ostream& out, const Topology& machine) {
  if (machine.source == Topology::Source::none) {
    out << "Machine, without hwloc, so that each CPU counts as a core: " << cores_in_words(machine.cores) << '\n';
    return;
  }
  out << "Machine, " << (machine.source == Topology::Source::system ? "as found by" : "as described to")
      << " hwloc: " << cores_in_words(machine.cores) << '\n';
  for (auto first = machine.cores.begin(); first != machine.cores.end();) {
    const auto last = std::find_if(first, machine.cores.end(), [&](const Core& core) {
      return core.package != first->package || core.node != first->node;
    });
    out << "  Package " << first->package << ", NUMA node " << first->node << ": " << cores_in_words({first, last})
        << '\n';
    first = last;
  }
  out << "  Caches: " << (machine.caches.first >> 10) << " KiB and " << (machine.caches.second >> 10)
      << " KiB for each core, " << (machine.caches.last >> 10) << " KiB at the last level\n";
}

void print_process(std::ostream& out, const Topology& machine) {
  const auto process = heddle::detail::this_process();
  out << "Process: " << cores_in_words(machine.cores_within(process.cpus)) << '\n';
  if (const auto quota = heddle::detail::cpu_quota()) out << "  Quota: the time of " << *quota << " CPUs\n";
  if (process.local.ranks == 0) return;
  const auto share = share_of(machine, process);
  out << "  Local rank " << process.local.rank << " of " << process.local.ranks << ": " << cores_in_words(share.cores);
  if (share.sharers > 1) out << ", shared by " << share.sharers << " ranks";
  out << '\n';
}

/// A kernel's first launch uses the pool, and gives each thread one of as many iterations as there are threads.
void print_threads(std::ostream& out) {
  const int count = heddle::DefaultHostExecutionSpace::concurrency();
  std::vector<Whereabouts> answers(static_cast<unsigned>(count));
  heddle::parallel_for("heddle-info", heddle::RangePolicy<heddle::DefaultHostExecutionSpace>(0, count),
                       AskThreads{answers.data()});
  out << "Host threads:\n";
  for (int thread = 0; const Whereabouts& answer : answers) {
    out << "  Thread " << thread++ << ": on CPU " << (answer.cpu < 0 ? "unknown" : std::to_string(answer.cpu))
        << ", may use " << cpus_in_words(answer.mask) << '\n';
  }
}

}  // namespace

int main(int argc, char** argv) {
  std::ostringstream out;  // Written at once, so that the reports of several ranks do not mix.
  std::string problem;
  try {
    const auto [settings, kept, ask_to_exit] = heddle::detail::read_flags(argc, argv);
    if (ask_to_exit || std::find(kept.begin(), kept.end(), std::string_view("--help")) != kept.end()) return 0;
    if (kept.size() > 1) {
      std::fprintf(stderr, "heddle-info: \"%s\" is not one of the flags that --help lists\n", kept[1]);
      return 2;
    }
    print_machine(out, heddle::detail::this_machine());
    print_process(out, heddle::detail::this_machine());
    const heddle::ScopeGuard guard(settings);
    heddle::print_configuration(out);
    print_threads(out);
  } catch (const std::exception& error) {
    problem = error.what();
  }
  std::fputs(out.str().c_str(), stdout);
  std::fflush(stdout);
  if (!problem.empty()) std::fprintf(stderr, "heddle-info: %s\n", problem.c_str());
  return problem.empty() ? 0 : 1;
}
