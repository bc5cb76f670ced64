#include "runtime/work.hpp"

#include <thread>

namespace heddle::interpreter {
namespace {

thread_local bool in_callback = false;

}  // namespace

void call_back(const std::function<void()>& function) {
  std::thread([&] {
    in_callback = true;
    function();
  }).join();
}

bool is_in_callback() { return in_callback; }

}  // namespace heddle::interpreter
