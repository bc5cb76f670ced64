// Finds a thread that waits for another of its own warp.
//
// In lock step, a thread that has left a loop stands still until the rest of its warp has left it too. So before a
// thread changes a word that another of its warp has just polled, that other thread runs alone. If it is still reading
// the word a million atomic operations later, with no change or collective of its own, it would wait for ever.
// The report is put off until the writer's iteration ends: one that goes on to load the word has yet to reach the loop,
// and in lock step its write would have come first.
#include <bit>

#include <heddle/backends/check/machine/machine.hpp>
#include <heddle/backends/check/report/bugs.hpp>

namespace heddle::detail::check {
namespace {

constexpr unsigned endless_tries = 1 << 20;
/// After this many reads of other words, the thread is not waiting for the word in question.
constexpr unsigned most_tries_elsewhere = 1 << 12;

}  // namespace

void Machine::await_turn() {
  if (current_->poll.probed_word == 0) yield();
}

void Machine::before_change(std::uintptr_t word, std::uintptr_t code) {
  if (current_->poll.probed_word != 0) return;
  const Unwatched unwatched;
  Warp& warp = own_warp();
  bool has_probed = false;
  for (Mask left = warp.polling; left != 0; left &= left - 1) {
    Fiber& other = *warp.fibers[std::countr_zero(left)];
    if (&other == current_ || other.poll.word != word || known_waits_.contains({other.poll.code, code})) continue;
    other.poll.probed_word = word;
    other.poll.tries = other.poll.tries_elsewhere = 0;
    has_probed = true;
  }
  if (has_probed) yield();  // Each thread that is ready has its turn before this one's next.
}

void Machine::note_atomic(std::uintptr_t word, bool changes, std::uintptr_t code) {
  const Unwatched unwatched;
  Warp& warp = own_warp();
  if (changes) {
    stop_polling();
    if (warp.stuck != nullptr && warp.stuck->poll.stuck_on == word) end_wait(*std::exchange(warp.stuck, nullptr), code);
    return;
  }
  warp.fibers[lane_of(*current_)] = current_;
  warp.polling |= bit_of(*current_);
  Poll& poll = current_->poll;
  poll.word = word;
  poll.code = code;
  if (poll.probed_word == 0) return;

  const bool is_probed_word = word == poll.probed_word;
  poll.tries_elsewhere = is_probed_word ? 0 : poll.tries_elsewhere + 1;
  if (++poll.tries >= endless_tries && is_probed_word) {
    warp.stuck = current_;
    poll.stuck_on = word;
    poll.trace = trace_here(code);
  }
  if (poll.tries_elsewhere > most_tries_elsewhere ||
      (warp.stuck != nullptr && warp.stuck->poll.stuck_on == poll.probed_word)) {
    poll.probed_word = 0;
  }
}

void Machine::forget_poll() {
  Warp& warp = own_warp();
  warp.polling &= ~bit_of(*current_);
  if (warp.stuck == current_) warp.stuck = nullptr;
  current_->poll.word = current_->poll.probed_word = 0;
}

void Machine::note_load(std::uintptr_t word) {
  const Unwatched unwatched;
  std::erase_if(current_->ended_waits, [&](const EndedWait& wait) { return wait.word == word; });
}

void Machine::end_wait(const Fiber& waiting, std::uintptr_t code) {
  known_waits_.insert({waiting.poll.trace.front(), code});
  current_->ended_waits.push_back(
      {waiting.poll.stuck_on,
       {launch_->reported_access(name_of(waiting) + " waits in a loop", waiting.poll.trace),
        launch_->reported_access("for a write by " + name_of(*current_), trace_here(code))}});
  if (current_->strand.iteration == no_iteration) report_waits();
}

void Machine::report_waits() {
  const Unwatched unwatched;
  for (const auto& [word, accesses] : std::exchange(current_->ended_waits, {})) {
    if (!launch_->filter.hides(bugs::wait_in_warp) &&
        reporter_.is_new(bugs::wait_in_warp, accesses[0].trace.front(), accesses[1].trace.front())) {
      reporter_.report(bugs::wait_in_warp, launch_->title(), detector->name_of_memory(word), accesses);
    }
  }
}

}  // namespace heddle::detail::check
