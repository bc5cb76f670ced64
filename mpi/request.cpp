#include <heddle/mpi/request.hpp>

#include <exception>
#include <memory>

#include <heddle/base/error.hpp>

namespace heddle::mpi {

Request::Request(detail::wire::Transfer* transfer) noexcept
    : transfer_(transfer), exceptions_(std::uncaught_exceptions()) {}

Request& Request::operator=(Request&& other) noexcept {
  if (this == &other) return *this;
  drop();
  transfer_ = std::exchange(other.transfer_, nullptr);
  status_ = other.status_;
  exceptions_ = other.exceptions_;
  return *this;
}

Status Request::wait() {
  complete(true);
  return status_;
}

bool Request::test() { return complete(false); }

bool Request::complete(bool block) {
  if (transfer_ == nullptr) return true;
  if (!transfer_->poll(block)) return false;
  const std::unique_ptr<detail::wire::Transfer> done(std::exchange(transfer_, nullptr));
  status_ = done->conclude();
  return true;
}

void Request::drop() noexcept {
  if (transfer_ == nullptr) return;
  if (std::uncaught_exceptions() > exceptions_) {
    // MPI cannot take back a send, so one that nobody receives keeps its memory for good.
    if (transfer_->abandon()) delete transfer_;
    transfer_ = nullptr;
    return;
  }
  try {
    complete(true);
  } catch (const std::exception& error) {
    heddle::abort(error.what());
  }
}

}  // namespace heddle::mpi
