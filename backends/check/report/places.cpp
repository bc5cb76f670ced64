#include <heddle/backends/check/report/places.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <sstream>
#include <string_view>

#include <heddle/machine/images.hpp>

extern char** environ;

namespace heddle::detail::check {
namespace {

constexpr std::size_t most_frames = 32;

const ImageSegment* segment_at(const std::vector<ImageSegment>& segments, std::uintptr_t code) {
  const auto found = std::ranges::find_if(segments, [&](const ImageSegment& one) { return one.holds(code); });
  return found == segments.end() ? nullptr : &*found;
}

std::string hexadecimal(std::uintptr_t number) {
  std::ostringstream text;
  text << "0x" << std::hex << number;
  return text.str();
}

/// Empty if the program cannot be run. No shell is involved.
std::string output_of(std::vector<std::string> words) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  int ends[2];
  if (pipe(ends) != 0) return "";
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  pid_t child = 0;
  const bool started = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  std::string output;
  std::array<char, 4096> buffer{};
  for (ssize_t count = 0; (count = read(ends[0], buffer.data(), buffer.size())) > 0 || (count < 0 && errno == EINTR);)
    output.append(buffer.data(), std::max<ssize_t>(count, 0));
  close(ends[0]);
  if (started) waitpid(child, nullptr, 0);
  return output;
}

/// The source lines of calls in one image, with those that were inlined.
std::vector<std::string> lines_of(const ImageSegment& segment, const Trace& calls) {
  std::vector<std::string> command = {"llvm-addr2line", "-i", "-e", segment.file}, lines;
  for (const std::uintptr_t code : calls) command.push_back(hexadecimal(code - 1 - segment.base));
  std::string output = output_of(command);
  if (output.empty()) {
    command[0] = "addr2line";
    output = output_of(command);
  }
  std::istringstream stream(output);
  for (std::string line; std::getline(stream, line);) {
    line = line.substr(0, line.rfind(" (discriminator"));
    if (!line.starts_with("??") && !line.ends_with(":?") && !line.ends_with(":0")) lines.push_back(line);
  }
  return lines;
}

/// Whether a source line is Heddle's or the system's. It names each folder, since a user's own may be called heddle.
bool is_library(std::string_view line) {
  for (const char* folder :
       {"base", "machine", "space", "tools", "memory", "runtime", "policy", "reduce", "parallel", "graph", "layout",
        "view", "copy", "interop", "containers", "algorithms", "mpi", "compat"}) {
    if (line.find(std::string("/heddle/") + folder + '/') != std::string_view::npos) return true;
  }
  return std::ranges::any_of(std::array{"/backends/check/", "/backends/gpu/", "/backends/host/", "/Kokkos_",
                                        "/include/c++/", "/usr/include/", "/sysdeps/", "/csu/"},
                             [&](const char* part) { return line.find(part) != std::string_view::npos; });
}

/// Whether a call can return to one of the four addresses from `code`.
bool follows_call([[maybe_unused]] std::uintptr_t code) {
#ifdef __x86_64__
  return std::memchr(reinterpret_cast<const void*>(code - 5), 0xE8, 4) != nullptr;
#elif defined(__aarch64__)
  constexpr unsigned branch_and_link = 0b100101;
  return *reinterpret_cast<const std::uint32_t*>(code - 4) >> 26 == branch_and_link;
#else
  return true;
#endif
}

}  // namespace

Trace trace_here(std::uintptr_t code) {
  Trace trace;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* list) {
        auto& calls = *static_cast<Trace*>(list);
        calls.push_back(_Unwind_GetIP(frame));
        return calls.size() < most_frames ? _URC_NO_REASON : _URC_END_OF_STACK;
      },
      &trace);
  if (code == 0) return trace;
  trace.erase(trace.begin(), std::ranges::find(trace, code));
  return trace.empty() ? Trace{code} : trace;
}

std::uintptr_t key_of(const Trace& trace) {
  std::uintptr_t key = 0;
  for (const std::uintptr_t code : trace) key = key * 31 + code;
  return key;
}

std::uintptr_t code_at(unsigned site, std::uintptr_t near) {
  constexpr std::uintptr_t period = std::uintptr_t{4} << site_bits;
  std::uintptr_t best = 0;
  const auto cost = [&](std::uintptr_t code) {
    return std::pair(!follows_call(code), std::max(code, near) - std::min(code, near));
  };
  for (const ImageSegment& segment : constant_segments()) {
    const std::uintptr_t first = segment.start + 8;
    std::uintptr_t code = first + (std::uintptr_t{site} * 4 - first) % period;
    for (; segment.is_code && segment.holds(code); code += period) {
      if (best == 0 || cost(code) < cost(best)) best = code;
    }
  }
  return best;
}

std::string source_line(const Trace& trace) {
  const std::vector<ImageSegment> segments = constant_segments();
  std::string fallback;
  for (auto first = trace.begin(), last = first; first != trace.end(); first = last) {
    const ImageSegment* const segment = segment_at(segments, *first);
    last = std::find_if(first, trace.end(), [&](std::uintptr_t code) { return segment_at(segments, code) != segment; });
    if (segment == nullptr) continue;
    for (const std::string& line : lines_of(*segment, {first, last})) {
      if (!is_library(line)) return line;
      if (fallback.empty() && line.find("/heddle/") != std::string::npos && line.find(".hpp:") != std::string::npos)
        fallback = line;
    }
  }
  return fallback;
}

std::string image_offset(std::uintptr_t code) {
  const std::vector<ImageSegment> segments = constant_segments();
  const ImageSegment* const segment = segment_at(segments, code);
  return segment == nullptr ? hexadecimal(code) : segment->file + '+' + hexadecimal(code - 1 - segment->base);
}

std::vector<Extent> constant_memory() {
  std::vector<Extent> extents;
  for (const ImageSegment& segment : constant_segments()) extents.push_back({segment.start, segment.bytes});
  return extents;
}

}  // namespace heddle::detail::check
