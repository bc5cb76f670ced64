// Turns what MPI would abort on into errors that name the call. Only the compiled library includes this.
#pragma once

#include <heddle/base/message.hpp>
#include <heddle/mpi/runtime.hpp>
#include <heddle/space/copy_plan.hpp>
#include <heddle/space/phase.hpp>

namespace heddle::detail::wire {

Phase phase();

/// A user's call, and its View if it has one.
struct Site {
  const char* call;
  const StridedArray* view = nullptr;

  [[noreturn]] void refuse(Message why) const;
  void check(int code) const;
  void require_running(MPI_Comm comm) const;
  /// The answer of a function such as MPI_Comm_rank.
  int ask(int (*question)(MPI_Comm, int*), MPI_Comm comm) const;
};

/// While one lives, MPI returns the errors of calls on the communicator. Then the program's own handlers are put back.
class ReturnErrors {
 public:
  explicit ReturnErrors(MPI_Comm comm);
  ReturnErrors(const ReturnErrors&) = delete;
  ReturnErrors& operator=(const ReturnErrors&) = delete;
  ~ReturnErrors();

 private:
  MPI_Comm comm_;
};

}  // namespace heddle::detail::wire
