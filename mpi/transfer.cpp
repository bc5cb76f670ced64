#include <heddle/mpi/transfer.hpp>

#include <heddle/mpi/checks.hpp>
#include <heddle/mpi/datatype.hpp>
#include <heddle/space/backend.hpp>

namespace heddle::detail::wire {
namespace {

#ifdef OPEN_MPI
constexpr bool needs_spill = true, counts_all_of_a_cut_message = true;
#else
// MPICH's count is then what it stored, or 0, or a number left from something else.
constexpr bool needs_spill = false, counts_all_of_a_cut_message = false;
#endif

void check_envelope(const Site& site, const Envelope& envelope, bool sending) {
  auto [call, peer, tag, comm] = envelope;
  const int ranks = site.ask(site.ask(MPI_Comm_test_inter, comm) != 0 ? MPI_Comm_remote_size : MPI_Comm_size, comm);
  if ((peer < 0 || peer >= ranks) && peer != MPI_PROC_NULL && (sending || peer != MPI_ANY_SOURCE))
    site.refuse({"there is no rank ", peer, "; the communicator's ranks are from 0 to ", ranks - 1});

  int* highest = nullptr;
  int found = 0;
  site.check(MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&highest), &found));
  if ((tag < 0 || tag > *highest) && (sending || tag != MPI_ANY_TAG))
    site.refuse({"the tag ", tag, " is not from 0 to ", *highest});
}

std::size_t bytes_in(const MPI_Status& status) {
  MPI_Count bytes = 0;
  MPI_Get_elements_x(&status, MPI_BYTE, &bytes);
  return static_cast<std::size_t>(bytes);
}

bool is_truncation(int code) {
  int kind = MPI_SUCCESS;
  if (code != MPI_SUCCESS) MPI_Error_class(code, &kind);
  return kind == MPI_ERR_TRUNCATE;
}

}  // namespace

Transfer::Transfer(const Envelope& envelope, const StridedArray& view)
    : envelope_(envelope), view_(view), bytes_(view.element_bytes) {
  for (std::size_t r = 0; r < view.rank; ++r) bytes_ *= view.extent[r];
}

bool Transfer::is_packed() const {
  std::size_t stride = 1;
  for (std::size_t r = view_.rank; r-- > 0; stride *= view_.extent[r]) {
    if (view_.extent[r] > 1 && view_.stride[r] != stride) return false;
  }
  return true;
}

void Transfer::start(Action action) {
  const Site site{envelope_.call, &view_};
  auto [call, peer, tag, comm] = envelope_;
  check_envelope(site, envelope_, action == Action::send);
  require_initialized(call, view_.label);
  if (peer == MPI_PROC_NULL) return;
  if (view_.data == nullptr && bytes_ > 0) site.refuse({"the View is not allocated"});

  const Buffer buffer = bytes_ > 0 ? prepare() : Buffer();
  expects_data_ = action != Action::send;
  if (action == Action::send)
    site.check(MPI_Isend(buffer.data, bytes_ > 0 ? 1 : 0, Datatype(site, bytes_).get(), peer, tag, comm, &request_));
  else if (action == Action::receive)
    receive(buffer.data);
  else if (!needs_spill || buffer.on_device)  // One datatype cannot hold both device memory and a spill.
    site.check(MPI_Irecv(buffer.data, 1, Datatype(site, bytes_).get(), peer, tag, comm, &request_));
  else
    site.check(MPI_Irecv(MPI_BOTTOM, 1, Datatype(site, buffer.data, bytes_).get(), peer, tag, comm, &request_));
}

void Transfer::receive(void* data) {
  const Site site{envelope_.call, &view_};
  MPI_Message message = MPI_MESSAGE_NULL;
  site.check(MPI_Mprobe(envelope_.peer, envelope_.tag, envelope_.comm, &message, &status_));
  if (bytes_in(status_) == bytes_) {
    code_ = MPI_Mrecv(data, bytes_ > 0 ? 1 : 0, Datatype(site, bytes_).get(), &message, MPI_STATUS_IGNORE);
    return;
  }
  // Its sender must not be left waiting.
  const ReturnErrors returning(envelope_.comm);
  MPI_Mrecv(MPI_BOTTOM, 1, Datatype(site, nullptr, 0).get(), &message, MPI_STATUS_IGNORE);
  refuse_size("", bytes_in(status_));
}

bool Transfer::poll(bool block) {
  if (request_ == MPI_REQUEST_NULL) return true;
  Site{envelope_.call, &view_}.require_running(envelope_.comm);
  const ReturnErrors returning(envelope_.comm);
  int done = 1;
  code_ = block ? MPI_Wait(&request_, &status_) : MPI_Test(&request_, &done, &status_);
  return done != 0 || code_ != MPI_SUCCESS;
}

mpi::Status Transfer::conclude() {
  const bool cut = is_truncation(code_);
  if (!cut) Site{envelope_.call, &view_}.check(code_);
  if (!expects_data_) return {};
  const std::size_t bytes = bytes_in(status_);
  if (cut && (!counts_all_of_a_cut_message || bytes <= bytes_)) refuse_size("more than ", bytes_);
  if (bytes != bytes_) refuse_size(bytes == bytes_ + Datatype::spill_bytes ? "at least " : "", bytes);
  unpack();
  return {status_.MPI_SOURCE, status_.MPI_TAG};
}

bool Transfer::abandon() {
  if (request_ == MPI_REQUEST_NULL || phase() != Phase::running) return true;
  if (!expects_data_) {
    if (poll(false)) return true;
    MPI_Request_free(&request_);
    return false;
  }
  MPI_Cancel(&request_);
  return poll(true);
}

void Transfer::refuse_size(const char* bound, std::size_t bytes) const {
  const std::size_t each = view_.element_bytes;
  Site{envelope_.call, &view_}.refuse({"the message from rank ", status_.MPI_SOURCE, " with tag ", status_.MPI_TAG,
                                       " has ", bound, bytes, " bytes (", bytes % each != 0 ? "over " : "",
                                       bytes / each, " elements), but the View has ", bytes_, " bytes (", bytes_ / each,
                                       " elements)"});
}

}  // namespace heddle::detail::wire
