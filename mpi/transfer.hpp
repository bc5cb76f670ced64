// A message on its way. The types of its View are left to a derived class.
#pragma once

#include <cstddef>

#include <heddle/mpi/runtime.hpp>
#include <heddle/space/copy_plan.hpp>

namespace heddle {
namespace mpi {

/// Where a received message came from, for a receive that took MPI_ANY_SOURCE or MPI_ANY_TAG.
struct Status {
  int source = MPI_PROC_NULL, tag = MPI_ANY_TAG;
};

}  // namespace mpi

namespace detail::wire {

struct Envelope {
  const char* call;
  int peer, tag;
  MPI_Comm comm;
};

/// `receive` blocks. It looks at the message before it takes it, so that one of the wrong size changes nothing.
enum class Action { send, post_receive, receive };

class Transfer {
 public:
  Transfer(const Envelope& envelope, const StridedArray& view);
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  virtual ~Transfer() = default;

  void start(Action action);
  /// Whether MPI is done with the buffer; with `block`, always. Then `conclude` must follow.
  bool poll(bool block);
  /// Fails if the message did, and otherwise puts what was received in the View.
  mpi::Status conclude();
  /// Gives up without waiting for another rank, and returns whether MPI is done with the buffer.
  bool abandon();

 protected:
  struct Buffer {
    void* data = nullptr;
    bool on_device = false;
  };

  /// Gives a run of bytes that MPI can reach and no kernel is using, which for a send holds the elements.
  virtual Buffer prepare() = 0;
  /// Copies that into the View, unless it is the View's own memory.
  virtual void unpack() const = 0;

  /// Whether the View's elements are consecutive, with the last index the fastest.
  bool is_packed() const;

 private:
  void receive(void* data);
  [[noreturn]] void refuse_size(const char* bound, std::size_t bytes) const;

  Envelope envelope_;
  StridedArray view_;
  std::size_t bytes_;
  bool expects_data_ = false;
  MPI_Request request_ = MPI_REQUEST_NULL;
  MPI_Status status_ = {};
  int code_ = MPI_SUCCESS;
};

}  // namespace detail::wire
}  // namespace heddle
