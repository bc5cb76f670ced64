// The functions that the driver gives to device code: printf, assert, malloc and free.
#include <cstdio>
#include <cstring>
#include <string>

#include "instructions/families.hpp"
#include "machine/fault.hpp"

namespace heddle::interpreter {
namespace {

template <class T>
T read_value(Thread& thread, Word address) {
  T value;
  std::memcpy(&value, thread.touch(Space::generic, address, sizeof(T), Access::read, sizeof(T)), sizeof(T));
  return value;
}

std::string read_text(Thread& thread, Word address) {
  if (address == 0) return "(null)";
  std::string text;
  while (const char next = read_value<char>(thread, address++)) text += next;
  return text;
}

/// The arguments lie one after another, each aligned to its size. Gives their number.
int print(Thread& thread, const std::string& format, Word arguments) {
  int count = 0;
  const auto next = [&]<class T>(T /*type*/) {
    ++count;
    arguments = round_up(arguments, sizeof(T)) + sizeof(T);
    return read_value<T>(thread, arguments - sizeof(T));
  };
  for (std::size_t at = 0; at < format.size();) {
    const std::size_t end = format[at] == '%' ? format.find_first_of("%cdiouxXpeEfFgGaAs", at + 1) : std::string::npos;
    if (end == std::string::npos) {
      std::putchar(format[at++]);
      continue;
    }
    std::string field = format.substr(at, end + 1 - at);
    at = end + 1;
    for (std::size_t star = 0; (star = field.find('*')) != std::string::npos;)
      field.replace(star, 1, std::to_string(next(s32())));
    if (field.find_first_not_of("-+ #.0123456789hlzjt", 1) != field.size() - 1)
      std::fputs(field.c_str(), stdout);
    else if (field.back() == '%')
      std::putchar('%');
    else if (field.back() == 's')
      std::printf(field.c_str(), read_text(thread, next(Word())).c_str());
    else if (std::strchr("eEfFgGaA", field.back()) != nullptr)
      std::printf(field.c_str(), next(double()));
    else if (field.find_first_of("lzjtp") != std::string::npos)
      std::printf(field.c_str(), next(Word()));
    else
      std::printf(field.c_str(), next(u32()));
  }
  std::fflush(stdout);
  return count;
}

}  // namespace

void system_call(Thread& thread, std::string_view name, std::span<const Operand> results,
                 std::span<const Operand> arguments) {
  const auto argument = [&](std::size_t k) { return read_value<Word>(thread, thread.get(arguments[k])); };
  const auto give = [&](auto value) {
    for (const Operand& result : results)
      std::memcpy(thread.touch(Space::local, thread.get(result), sizeof(value), Access::write, 1), &value,
                  sizeof(value));
  };
  if (name == "vprintf") {
    give(print(thread, read_text(thread, argument(0)), argument(1)));
  } else if (name == "malloc") {
    give(global_memory().allocate(MemoryKind::device, argument(0), thread.device()));
  } else if (name == "free") {
    if (argument(0) == 0) return;
    const Allocation* const allocation = global_memory().find(argument(0));
    if (allocation == nullptr || allocation->start != argument(0))
      fail(cudaErrorIllegalAddress, "a free of what is not allocated");
    global_memory().release(allocation->start);
  } else if (name == "__assertfail") {
    const auto three = [&](std::uint32_t first) {
      return std::to_string(thread.get({first})) + "," + std::to_string(thread.get({first + 1})) + "," +
             std::to_string(thread.get({first + 2}));
    };
    std::fprintf(stderr, "%s:%u: %s: block: [%s], thread: [%s] Assertion `%s` failed.\n",
                 read_text(thread, argument(1)).c_str(), read_value<u32>(thread, thread.get(arguments[2])),
                 read_text(thread, argument(3)).c_str(), three(registers::block_index).c_str(),
                 three(registers::thread_index).c_str(), read_text(thread, argument(0)).c_str());
    throw Fault{cudaErrorAssert};
  } else {
    fail(cudaErrorNotSupported, "the function ", name, " is unknown, or no source file defines it");
  }
}

}  // namespace heddle::interpreter
