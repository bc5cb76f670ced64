// A handle on a send or a receive that is under way.
#pragma once

#include <utility>

#include <heddle/mpi/transfer.hpp>

namespace heddle::mpi {

/// Keeps the View, and any buffer, alive until the message is complete.
class Request {
 public:
  Request() = default;
  /// For the library. It takes ownership.
  explicit Request(detail::wire::Transfer* transfer) noexcept;
  Request(Request&& other) noexcept { *this = std::move(other); }
  /// First ends its own message, as the destructor does.
  Request& operator=(Request&& other) noexcept;
  /// Waits, and aborts on an error. If an exception is ending its scope, it gives the message up instead.
  ~Request() { drop(); }

  /// Once it returns or throws, the message is over, and further calls return at once.
  Status wait();
  /// Does what `wait` does if that would not block, and returns whether the message is over.
  bool test();

 private:
  bool complete(bool block);
  void drop() noexcept;

  detail::wire::Transfer* transfer_ = nullptr;
  Status status_;
  int exceptions_ = 0;
};

/// Waits for each of a range of Requests. If some fail, it still waits for the others, and throws the first error.
template <class Requests>
void wait_all(Requests&& requests) {
#ifdef __cpp_exceptions
  try {
    for (Request& request : requests) request.wait();
  } catch (...) {
    for (Request& request : requests) {
      try {
        request.wait();
      } catch (...) {  // NOLINT(bugprone-empty-catch): the first error is the one reported
      }
    }
    throw;
  }
#else
  for (Request& request : requests) request.wait();
#endif
}

}  // namespace heddle::mpi
