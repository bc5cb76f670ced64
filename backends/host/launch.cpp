#include <heddle/backends/host/launch.hpp>

#include <exception>
#include <memory>

namespace heddle::detail::host {

struct Thrown {
  std::exception_ptr exception;
};

// NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): without these few bytes nothing could be reported anyway
Thrown* keep_exception() noexcept { return new Thrown{std::current_exception()}; }

void throw_again(Thrown* thrown) { std::rethrow_exception(std::unique_ptr<Thrown>(thrown)->exception); }

}  // namespace heddle::detail::host
