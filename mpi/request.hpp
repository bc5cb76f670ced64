// A handle on a send or a receive that is under way.
#pragma once

#include <utility>

#include <heddle/mpi/transfer.hpp>

namespace heddle::mpi {

/// A send or a receive that is under way. It keeps the View, and any buffer, alive until the message is complete.
class Request {
 public:
  Request() = default;
  /// For the library's own use. It takes ownership of the transfer.
  explicit Request(detail::wire::Transfer* transfer) noexcept;
  Request(Request&& other) noexcept { *this = std::move(other); }
  /// First ends its own message, as the destructor does.
  Request& operator=(Request&& other) noexcept;
  /// Waits for the message, and aborts on an error. During stack unwinding it abandons the message instead.
  ~Request() { drop(); }

  /// Waits for the message, and throws if it failed. Either way the request is then complete, and further calls return
  /// at once.
  Status wait();
  /// Does what `wait` does if that would not block, and returns whether the request is complete.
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
