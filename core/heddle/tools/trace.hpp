// The Chrome trace that `--heddle-trace` writes.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <heddle/tools/label_table.hpp>
#include <heddle/tools/timed_event.hpp>
#include <heddle/tools/trace_file.hpp>

namespace heddle::detail::tools {

/// Events go to the file in batches, so that memory does not grow and a killed program leaves all but the last.
class Trace {
 public:
  /// With a rank, "trace.json" becomes "trace.RANK.json". Fails if the file cannot be written.
  Trace(const std::string& path, std::optional<int> rank, std::string_view program);
  /// To be called once start-up has succeeded.
  void keep() { file_.keep(); }

  void add(const TimedEvent& event);
  void add(const MemoryChange& change, int thread, Nanoseconds time);
  void mark(std::string_view label, int thread, Nanoseconds time);
  void metadata(std::string_view key, std::string_view value, int thread, Nanoseconds time);
  void finish();

 private:
  void open_event(std::string_view name, const char* category, char phase, int thread, Nanoseconds time);
  void open_arguments();
  void open_field(const char* key);
  void field(const char* key, std::string_view text);
  void field(const char* key, std::uint64_t number);
  void time_field(const char* key, Nanoseconds time);
  void close_event(Nanoseconds time);

  int process_;
  TraceFile file_;
  std::string batch_;
  Nanoseconds next_write_ = 0;
  std::uint64_t sections_ = 0;
  LabelTable<MemoryUse> spaces_;
};

}  // namespace heddle::detail::tools
