// Work runs as late as CUDA allows: when something waits for it. A missing fence then gives a wrong result every time.
#pragma once

#include <driver_types.h>

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "machine/block.hpp"

namespace heddle::interpreter {

struct Capture;
struct Stream;

/// Of the calling thread.
int& current_device();

/// A point in a stream, which is reached once that many of its operations are done.
struct Mark {
  bool is_reached() const;

  std::shared_ptr<Stream> stream = {};
  std::uint64_t count = 0;
};

struct Stream {
  struct Operation {
    std::function<void()> run;
    std::vector<Mark> after;  ///< In other streams.
  };

  bool is_blocking() const { return (flags & cudaStreamNonBlocking) == 0; }

  int device = 0;
  unsigned flags = 0;
  bool is_legacy = false;
  std::uint64_t done = 0;
  std::deque<Operation> pending = {};
  unsigned polls = 0;  ///< Since it was last given work.
  bool is_destroyed = false;
  std::shared_ptr<Capture> capture = {};       ///< The capture that it is part of, if any.
  std::vector<cudaGraphNode_t> frontier = {};  ///< What its next captured node depends on.
};

class Streams {
 public:
  explicit Streams(SeededRandom& random) : random_(random) {}

  /// On the current device.
  cudaStream_t create(unsigned flags);
  /// Its work is still done.
  void destroy(cudaStream_t handle);
  /// Fails unless the stream exists. The default streams are those of the current device.
  const std::shared_ptr<Stream>& find(cudaStream_t handle);
  const std::shared_ptr<Stream>& legacy(int device);

  /// These know nothing of captures.
  void enqueue(const std::shared_ptr<Stream>& stream, std::function<void()> run, std::vector<Mark> after = {});
  /// The point after everything that a new operation in the stream would wait for.
  Mark end_of(const std::shared_ptr<Stream>& stream);

  /// Runs what the mark depends on, and nothing else.
  static void wait_for(const Mark& mark);
  /// Runs all the work of a device, taking its streams in a random order.
  void wait_for_device(int device);
  /// Whether the mark is reached. Asking often enough runs an operation, so that a loop which polls comes to an end.
  static bool poll(const Mark& mark);

 private:
  static void run_next(Stream& stream);
  std::vector<Mark> implicit_waits(const std::shared_ptr<Stream>& stream);

  SeededRandom& random_;
  std::map<int, std::shared_ptr<Stream>> legacy_;             ///< By device.
  std::map<std::uintptr_t, std::shared_ptr<Stream>> others_;  ///< By handle. No handle is used twice.
  std::uintptr_t last_handle_ = 0x100;
};

}  // namespace heddle::interpreter
