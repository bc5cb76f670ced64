#include <heddle/tools/trace.hpp>

#include <sys/stat.h>

#include <heddle/tools/escape.hpp>

namespace heddle::detail::tools {
namespace {

constexpr std::size_t batch_bytes = 64 << 10;
constexpr Nanoseconds batch_time = 100'000'000;

std::string path_of_rank(const std::string& path, std::optional<int> rank) {
  struct stat status = {};
  if (!rank || (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode))) return path;
  const std::size_t name = path.rfind('/') + 1, dot = path.rfind('.');
  const std::size_t cut = dot != std::string::npos && dot > name ? dot : path.size();
  return path.substr(0, cut) + "." + std::to_string(*rank) + path.substr(cut);
}

std::string head_for(std::optional<int> rank, std::string_view program) {
  std::string head = "{\"traceEvents\":[\n{\"name\":\"process_name\",\"ph\":\"M\",\"pid\":";
  head += std::to_string(rank.value_or(0)) + R"(,"tid":1,"ts":0,"args":{"name":)";
  append_json(head, std::string(program) + (rank ? ", rank " + std::to_string(*rank) : ""));
  return head + "}}";
}

}  // namespace

Trace::Trace(const std::string& path, std::optional<int> rank, std::string_view program)
    : process_(rank.value_or(0)), file_(path_of_rank(path, rank), head_for(rank, program), "\n]}\n") {}

void Trace::open_field(const char* key) {
  batch_.append(batch_.back() == '{' ? "\"" : ",\"").append(key).append("\":");
}

void Trace::field(const char* key, std::string_view text) {
  open_field(key);
  append_json(batch_, text);
}

void Trace::field(const char* key, std::uint64_t number) {
  open_field(key);
  batch_ += std::to_string(number);
}

/// In microseconds. printf would write the locale's decimal sign.
void Trace::time_field(const char* key, Nanoseconds time) {
  field(key, time / 1000);
  batch_.append(".").append(std::to_string(1000 + time % 1000), 1);
}

void Trace::open_event(std::string_view name, const char* category, char phase, int thread, Nanoseconds time) {
  batch_ += ",\n{";
  field("name", name);
  field("cat", category);
  field("ph", {&phase, 1});
  field("pid", static_cast<std::uint64_t>(process_));
  field("tid", static_cast<std::uint64_t>(thread) + 1);  // Perfetto takes thread 0 for the idle task.
  time_field("ts", time);
}

void Trace::open_arguments() { batch_ += ",\"args\":{"; }

void Trace::close_event(Nanoseconds time) {
  batch_ += "}}";
  if (batch_.size() < batch_bytes && time < next_write_) return;
  file_.append(batch_);
  batch_.clear();
  next_write_ = time + batch_time;
}

void Trace::add(const TimedEvent& event) {
  const std::string_view name = or_unlabelled(event.label);
  const char* const category = name_of(event.activity);
  if (event.activity == Activity::section) {  // Asynchronous events, since a section need not nest.
    open_event(name, category, 'b', event.thread, event.start);
    field("id", ++sections_);
    batch_ += '}';
    open_event(name, category, 'e', event.thread, event.stop);
    field("id", sections_);
  } else {
    open_event(name, category, 'X', event.thread, event.start);
    time_field("dur", event.stop - event.start);
  }
  open_arguments();
  if (!event.space.empty()) field("space", event.space);
  if (event.activity == Activity::copy) {
    field("from", event.from_label);
    field("from_space", event.from_space);
    field("bytes", event.bytes);
  }
  if (event.unfinished) field("unfinished", 1);
  close_event(event.stop);
}

void Trace::add(const MemoryChange& change, int thread, Nanoseconds time) {
  open_event(or_unlabelled(change.label), change.allocated ? "allocate" : "free", 'i', thread, time);
  open_arguments();
  field("space", change.space);
  field("bytes", change.bytes);
  close_event(time);

  MemoryUse& use = spaces_.row(change.space, {});
  use.add(change);
  open_event(std::string(change.space) + " memory", "memory", 'C', thread, time);
  open_arguments();
  field("bytes", use.bytes);
  close_event(time);
}

void Trace::mark(std::string_view label, int thread, Nanoseconds time) {
  open_event(or_unlabelled(label), "mark", 'i', thread, time);
  open_arguments();
  close_event(time);
}

void Trace::metadata(std::string_view key, std::string_view value, int thread, Nanoseconds time) {
  open_event(or_unlabelled(key), "metadata", 'i', thread, time);
  open_arguments();
  field("value", value);
  close_event(time);
}

void Trace::finish() {
  file_.append(batch_);
  file_.finish();
}

}  // namespace heddle::detail::tools
