// A tool library that prints a line for each call. It includes nothing of Heddle, so it holds the binary interface.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

struct Space {
  char name[64];
};
struct Actions {
  void (*fence)(std::uint32_t device);
  void (*reserved[31])();
};

Actions actions;
std::uint64_t last_id = 100;

void say(const std::string& line) { std::printf("tool: %s\n", line.c_str()); }
std::string text(std::uint64_t number) { return std::to_string(number); }
std::string place(const Space& space, const char* label) { return std::string(space.name) + " '" + label + "'"; }

void begin(const char* what, const char* label, std::uint32_t device, std::uint64_t* id) {
  *id = ++last_id;
  say(std::string("begin ") + what + " '" + label + "' on " + text(device >> 24) + "." + text(device & 0x1ffff) +
      " as " + text(*id));
}

}  // namespace

extern "C" {

void kokkosp_init_library(int sequence, std::uint64_t version, std::uint32_t count, void* devices) {
  say("init " + std::to_string(sequence) + " " + text(version) + " " + text(count) + (devices != nullptr ? " ?" : ""));
}
void kokkosp_finalize_library() { say("finalize"); }
void kokkosp_request_tool_settings(std::uint32_t count, bool* settings) {
  say("settings " + text(count) + (settings[0] ? " fencing" : ""));
  if (std::getenv("LOGGING_TOOL_UNFENCED") != nullptr) settings[0] = false;
}
void kokkosp_provide_tool_programming_interface(std::uint32_t count, Actions given) {
  say("interface " + text(count));
  actions = given;
}
void kokkosp_parse_args(int argc, char** argv) {
  std::string line = "arguments";
  for (int i = 0; i < argc; ++i) line += std::string(" <") + argv[i] + ">";
  say(line);
}
void kokkosp_print_help(char* program) { say(std::string("help for ") + program); }

void kokkosp_begin_parallel_for(const char* label, std::uint32_t device, std::uint64_t* id) {
  begin("for", label, device, id);
}
void kokkosp_begin_parallel_reduce(const char* label, std::uint32_t device, std::uint64_t* id) {
  begin("reduce", label, device, id);
}
void kokkosp_begin_parallel_scan(const char* label, std::uint32_t device, std::uint64_t* id) {
  begin("scan", label, device, id);
}
void kokkosp_begin_fence(const char* label, std::uint32_t device, std::uint64_t* id) {
  begin("fence", label, device, id);
}
void kokkosp_end_parallel_for(std::uint64_t id) { say("end for " + text(id)); }
void kokkosp_end_parallel_reduce(std::uint64_t id) { say("end reduce " + text(id)); }
void kokkosp_end_parallel_scan(std::uint64_t id) { say("end scan " + text(id)); }
void kokkosp_end_fence(std::uint64_t id) { say("end fence " + text(id)); }

void kokkosp_push_profile_region(const char* label) { say(std::string("push '") + label + "'"); }
void kokkosp_pop_profile_region() { say("pop"); }
void kokkosp_profile_event(const char* label) {
  say(std::string("event '") + label + "'");
  if (label == std::string("please fence")) actions.fence(0);
}
void kokkosp_declare_metadata(const char* key, const char* value) { say(std::string("metadata ") + key + "=" + value); }

void kokkosp_create_profile_section(const char* label, std::uint32_t* id) {
  *id = 77;
  say(std::string("create '") + label + "'");
}
void kokkosp_start_profile_section(std::uint32_t id) { say("start " + text(id)); }
void kokkosp_stop_profile_section(std::uint32_t id) { say("stop " + text(id)); }
void kokkosp_destroy_profile_section(std::uint32_t id) { say("destroy " + text(id)); }

void kokkosp_allocate_data(Space space, const char* label, const void* /*data*/, std::uint64_t bytes) {
  say("allocate " + place(space, label) + " " + text(bytes));
}
void kokkosp_deallocate_data(Space space, const char* label, const void* /*data*/, std::uint64_t bytes) {
  say("free " + place(space, label) + " " + text(bytes));
}
void kokkosp_begin_deep_copy(Space to_space, const char* to, const void* /*to_data*/, Space from_space,
                             const char* from, const void* /*from_data*/, std::uint64_t bytes) {
  say("copy " + place(from_space, from) + " to " + place(to_space, to) + " " + text(bytes));
}
void kokkosp_end_deep_copy() { say("end copy"); }

void kokkosp_dual_view_sync(const char* label, const void* /*data*/, bool device) {
  say(std::string("sync '") + label + (device ? "' device" : "' host"));
}
void kokkosp_dual_view_modify(const char* label, const void* /*data*/, bool device) {
  say(std::string("modify '") + label + (device ? "' device" : "' host"));
}
}
