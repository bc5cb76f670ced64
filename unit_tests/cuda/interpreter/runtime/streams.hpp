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

struct Stream;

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

  unsigned flags = 0;
  std::uint64_t done = 0;
  std::deque<Operation> pending = {};
  unsigned polls = 0;  ///< Since it was last given work.
  bool is_destroyed = false;
};

class Streams {
 public:
  explicit Streams(RandomSource& random) : random_(random) {}

  cudaStream_t create(unsigned flags);
  /// Its work is still done.
  void destroy(cudaStream_t handle);
  /// Fails unless the stream exists.
  const std::shared_ptr<Stream>& find(cudaStream_t handle);

  void enqueue(cudaStream_t handle, std::function<void()> run, std::vector<Mark> after = {});
  /// After all that a new operation would wait for.
  Mark end_of(cudaStream_t handle);

  /// Runs what the mark depends on, and nothing else.
  static void wait_for(const Mark& mark);
  /// Runs all work, taking the streams in a random order.
  void wait_for_all();
  /// Whether the mark is reached. Asking often enough runs an operation, so that a loop which polls comes to an end.
  static bool poll(const Mark& mark);

 private:
  static void run_next(Stream& stream);
  std::vector<Mark> implicit_waits(const std::shared_ptr<Stream>& stream);

  RandomSource& random_;
  std::shared_ptr<Stream> legacy_ = std::make_shared<Stream>();
  std::map<std::uintptr_t, std::shared_ptr<Stream>> others_;  ///< By handle. No handle is used twice.
  std::uintptr_t last_handle_ = 0x100;
};

}  // namespace heddle::interpreter
