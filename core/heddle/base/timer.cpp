#include <heddle/base/timer.hpp>

#include <chrono>

namespace heddle {
namespace {

std::int64_t now_ns() {
  const auto since_epoch = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::nanoseconds>(since_epoch).count();
}

}  // namespace

void Timer::reset() { start_ns_ = now_ns(); }

double Timer::seconds() const { return static_cast<double>(now_ns() - start_ns_) * 1e-9; }

}  // namespace heddle
