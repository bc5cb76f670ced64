#include <heddle/containers/hand_off.hpp>

#include <thread>

void heddle::detail::yield_thread() noexcept { std::this_thread::yield(); }
