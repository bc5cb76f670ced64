// A file that is a complete document after every write, so that a killed program leaves a valid trace.
#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

namespace heddle::detail::tools {

/// Holds a head, what has been appended, and a tail. A pipe or a device gets its tail only from `finish`.
class TraceFile {
 public:
  /// Fails, naming the file and the cause, unless it can be written. What a file holds already stays until the first
  /// `append`. A file that is made here is removed again unless `keep` is called.
  TraceFile(std::string path, std::string head, std::string tail);
  TraceFile(const TraceFile&) = delete;
  TraceFile& operator=(const TraceFile&) = delete;
  ~TraceFile();

  void keep() { is_removed_ = false; }

  /// On a full disk this reports the error once, and leaves the file as it was. The program's own work goes on.
  void append(std::string_view text);
  void finish();

 private:
  void open();
  void close();
  /// Each returns 0, or the error's number.
  int write(std::string_view text);
  int extend(std::string_view text);
  void report(int error);

  std::string path_, head_, tail_;
  int descriptor_ = -1;
  off_t size_ = 0;  ///< Without the tail.
  bool is_regular_ = false, is_removed_ = false, has_failed_ = false;
};

}  // namespace heddle::detail::tools
