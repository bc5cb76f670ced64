// An environment of a test's own.
#pragma once

#include <cstdlib>
#include <initializer_list>
#include <string>
#include <utility>
#include <vector>

#include <unistd.h>

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header.

namespace heddle::test {

/// While it lives, the environment holds these NAME=value entries and no others.
class Variables {
 public:
  Variables(std::initializer_list<std::string> entries) : Variables(std::vector(entries)) {}
  explicit Variables(std::vector<std::string> entries) : entries_(std::move(entries)) {
    for (std::string& entry : entries_) pointers_.push_back(entry.data());
    pointers_.push_back(nullptr);
    outer_ = std::exchange(environ, pointers_.data());
  }
  Variables(const Variables&) = delete;
  Variables& operator=(const Variables&) = delete;
  ~Variables() { environ = outer_; }

 private:
  std::vector<std::string> entries_;
  std::vector<char*> pointers_;
  char** outer_;
};

}  // namespace heddle::test
