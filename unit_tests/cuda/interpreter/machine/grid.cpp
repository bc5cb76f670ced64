#include "machine/grid.hpp"

#include <algorithm>
#include <cfenv>
#include <deque>

namespace heddle::interpreter {
namespace {

/// A kernel neither sees the program's rounding mode and traps, nor changes its flags.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;
  ~DefaultFloatingPoint() { std::fesetenv(&saved_); }

 private:
  std::fenv_t saved_;
};

}  // namespace

Word resident_blocks(const Function& kernel, Word threads, Word dynamic_shared_bytes) {
  if (threads == 0 || threads > kernel.most_threads) return 0;
  const Word shared = kernel.static_shared_bytes + dynamic_shared_bytes + gpu::reserved_shared_per_block;
  return std::min({Word{gpu::blocks_per_multiprocessor}, gpu::threads_per_multiprocessor / round_up(threads, warp_size),
                   gpu::shared_per_multiprocessor / shared});
}

void run_grid(Launch& launch, SeededRandom& random) {
  static auto* const places = new std::deque<Block>(gpu::multiprocessors * gpu::blocks_per_multiprocessor);
  const DefaultFloatingPoint environment;
  const Word total = volume(launch.grid);
  const Word at_once =
      one_block_at_a_time
          ? 1
          : gpu::multiprocessors * resident_blocks(*launch.kernel, volume(launch.block), launch.shared_bytes);

  Word started = 0;
  std::vector<Block*> running;
  for (; started < std::min(total, at_once); ++started) {
    running.push_back(&(*places)[started]);
    running.back()->start(launch, started, random);
  }
  // A block at a time, and not each in turn, so that some get far ahead of others.
  while (!running.empty()) {
    const auto chosen = running.begin() + static_cast<std::ptrdiff_t>(random() % running.size());
    Block& block = **chosen;
    for (auto rounds = 1 + random() % 8; rounds > 0 && !block.has_ended(); --rounds) block.run_round(random);
    if (!block.has_ended()) continue;
    if (started < total)
      block.start(launch, started++, random);
    else
      running.erase(chosen);
  }
}

}  // namespace heddle::interpreter
