#include <heddle/mpi/checks.hpp>

#include <map>
#include <mutex>
#include <string>

#include <heddle/base/error.hpp>

namespace heddle::detail::wire {
namespace {

/// Several threads may be waiting on one communicator, and the last to leave restores its handler.
struct SavedHandlers {
  struct Saved {
    MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
    int users = 0;
  };
  std::mutex mutex;
  std::map<MPI_Comm, Saved> of;

  void replace(MPI_Comm comm) {
    Saved& saved = of[comm];
    if (saved.users++ > 0) return;
    MPI_Comm_get_errhandler(comm, &saved.handler);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  }

  void restore(MPI_Comm comm) {
    const auto saved = of.find(comm);
    if (--saved->second.users > 0) return;
    MPI_Comm_set_errhandler(comm, saved->second.handler);
    MPI_Errhandler_free(&saved->second.handler);
    of.erase(saved);
  }
};

/// MPICH 4.0 gives the errors of MPI_Wait and MPI_Mrecv to the world's handler, whichever communicator they are on.
bool reports_to_world([[maybe_unused]] MPI_Comm comm) {
#ifdef OPEN_MPI
  return false;
#else
  return comm != MPI_COMM_WORLD;
#endif
}

// Never destroyed: a static object may hold a request.
SavedHandlers& saved_handlers() {
  static auto* const only = new SavedHandlers;
  return *only;
}

}  // namespace

Phase phase() {
  int started = 0, ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  return ended != 0 ? Phase::after : started != 0 ? Phase::running : Phase::before;
}

void Site::refuse(Message why) const {
  std::string text;
  spell(why, [&](char c) { text += c; });
  if (view == nullptr) fail({call, ": ", text.c_str()});
  fail({call, " ", view->label, " (", Shape{view->extent, view->rank}, "): ", text.c_str()});
}

void Site::check(int code) const {
  if (code == MPI_SUCCESS) return;
  char text[MPI_MAX_ERROR_STRING + 1] = {};
  int length = 0;
  MPI_Error_string(code, text, &length);
  refuse({"MPI reports: ", text});
}

void Site::require_running(MPI_Comm comm) const {
  const Phase now = phase();
  if (now == Phase::before) refuse({"MPI is not initialised; call MPI_Init first, or use mpi::ScopeGuard"});
  if (now == Phase::after) refuse({"MPI_Finalize has already been called"});
  if (comm == MPI_COMM_NULL) refuse({"the communicator is MPI_COMM_NULL"});
}

int Site::ask(int (*question)(MPI_Comm, int*), MPI_Comm comm) const {
  require_running(comm);
  int answer = 0;
  check(question(comm, &answer));
  return answer;
}

ReturnErrors::ReturnErrors(MPI_Comm comm) : comm_(comm) {
  const std::scoped_lock lock(saved_handlers().mutex);
  saved_handlers().replace(comm);
  if (reports_to_world(comm)) saved_handlers().replace(MPI_COMM_WORLD);
}

ReturnErrors::~ReturnErrors() {
  const std::scoped_lock lock(saved_handlers().mutex);
  if (reports_to_world(comm_)) saved_handlers().restore(MPI_COMM_WORLD);
  saved_handlers().restore(comm_);
}

}  // namespace heddle::detail::wire
