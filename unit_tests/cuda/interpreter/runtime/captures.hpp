// Stream capture, and the calls that it forbids. A forbidden call fails, and invalidates the captures that forbid it.
#pragma once

#include <driver_types.h>

#include <memory>
#include <set>
#include <thread>
#include <vector>

#include "runtime/graphs.hpp"
#include "runtime/streams.hpp"

namespace heddle::interpreter {

struct Capture {
  unsigned long long id;
  cudaStreamCaptureMode mode;
  cudaGraph_t graph;
  bool owns_graph;
  std::vector<std::shared_ptr<Stream>> streams;  ///< The first began it. Empty once it has ended.
  std::thread::id thread = std::this_thread::get_id();
  std::set<Word> allocations = {};  ///< Those that its nodes make and have not yet freed.
  bool is_invalid = false;
};

/// Of the calling thread.
cudaStreamCaptureMode& capture_mode();

class Captures {
 public:
  explicit Captures(Graphs& graphs) : graphs_(graphs) {}

  /// Into a new graph if that is null.
  void begin(const std::shared_ptr<Stream>& stream, cudaStreamCaptureMode mode, cudaGraph_t graph, Nodes frontier);
  cudaGraph_t end(Stream& stream);
  /// Ends it with no graph.
  void abandon(std::shared_ptr<Capture> capture);
  /// Makes a stream wait for an event that was recorded in a capture, after those nodes.
  static void join(const std::shared_ptr<Stream>& stream, const std::shared_ptr<Capture>& capture, const Nodes& nodes);

  /// Whether it is the default stream of a device on which a blocking stream is being captured.
  bool is_shut_out(const Stream& stream) const;
  /// For a call that gives the stream work.
  void require_usable(const Stream& stream);
  /// For a call on the stream that cannot be captured.
  void require_uncaptured(const Stream& stream, const char* call);
  /// For a call that concerns all the streams of a device.
  void require_none_on(int device, const char* call);
  /// For a call that a capture cannot record, such as cudaMalloc. The capture modes decide whether it is allowed.
  void require_safe(const char* call);

 private:
  template <class Offends>
  bool invalidate(const Offends& offends);
  bool is_joined(const Capture& capture);
  void release(const std::shared_ptr<Capture>& capture);

  Graphs& graphs_;
  std::vector<std::shared_ptr<Capture>> active_;
  unsigned long long last_id_ = 0;
};

}  // namespace heddle::interpreter
