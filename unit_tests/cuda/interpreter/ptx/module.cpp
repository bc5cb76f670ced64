#include "ptx/module.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "machine/fault.hpp"

namespace heddle::interpreter {

Module::Module(std::string_view text, int device) : device_(device) {
  for (Reader reader(text); !reader.peek().empty();) {
    const std::string_view word = reader.peek();
    if (word == ".entry" || word == ".func") {
      add_function(reader);
    } else if (word == ".global" || word == ".const" || word == ".shared") {
      const Reader declaration = reader;
      variables_.insert_or_assign(reader.take_declaration().name, Variable{declaration});
      reader.skip_past(";");
    } else if (reader.accept(".target")) {
      const std::string_view number = reader.take().substr(std::string_view("sm_").size());
      std::from_chars(number.data(), number.data() + number.size(), architecture_);
    } else if (word == "{") {
      reader.skip_block();  // A section for debuggers.
    } else {
      reader.take();
    }
  }
}

void Module::add_function(Reader& reader) {
  const Reader start = reader;
  reader.take();
  if (reader.peek() == "(") reader.skip_past(")");
  const std::string_view name = reader.take();
  Function& function = functions_[name];
  function.name = name;
  while (reader.peek() != "{") {
    if (reader.accept(".pragma"))
      reader.skip_past(";");
    else if (reader.take() == ";")
      return;
  }
  reader.skip_block();
  function.decode = [this, start] {
    return parse_function(start, [this](std::string_view used) { return symbol(used); });
  };
}

Function* Module::kernel(std::string_view name) {
  const auto found = functions_.find(name);
  return found != functions_.end() ? &found->second.ready() : nullptr;
}

std::optional<Symbol> Module::symbol(std::string_view name) {
  if (const auto function = functions_.find(name); function != functions_.end())
    return Symbol{function->second.address()};
  const auto found = variables_.find(name);
  if (found == variables_.end()) return std::nullopt;
  if (!found->second.symbol) make(found->second);
  return found->second.symbol;
}

void Module::make(Variable& variable) {
  Reader reader = variable.declaration;
  const bool is_shared = reader.peek() == ".shared";
  const Declaration declared = reader.take_declaration();
  if (is_shared) {
    const Word address = declared.bytes == 0 ? dynamic_shared_address : declare_shared_variable(declared.bytes);
    variable.symbol = {address, declared.bytes, true};
    return;
  }

  const Word address = global_memory().allocate(MemoryKind::device, declared.bytes, device_);
  if (address == 0) fail(cudaErrorMemoryAllocation, "there is no room for the variable ", declared.name);
  variable.symbol = {address, declared.bytes};  // Already now, since its value may hold its own address.
  std::fill_n(bytes_at(address), declared.bytes, std::byte{0});
  if (!reader.accept("=")) return;
  for (Word offset = 0; !reader.accept(";");) {
    if (reader.accept("{") || reader.accept("}") || reader.accept(",")) continue;
    if (offset >= declared.bytes) fail(cudaErrorInvalidPtx, "the variable ", declared.name, " has too many values");
    const Word value = parse_value(reader);
    std::memcpy(bytes_at(address) + offset, &value, declared.element_bytes);
    offset += declared.element_bytes;
  }
}

/// A number, an address such as `generic(name) + 8`, or one byte of an address, such as `0xFF00(name)`.
Word Module::parse_value(Reader& reader) {
  const auto in_brackets = [&] {
    reader.expect("(");
    const Word inner = parse_value(reader);
    reader.expect(")");
    return inner;
  };
  Word value = 0;
  if (reader.at_number()) {
    value = reader.take_number();
    if (reader.peek() == "(") value = (in_brackets() & value) >> std::countr_zero(value);
  } else if (reader.accept("generic")) {
    value = in_brackets();
  } else {
    const std::string_view name = reader.take();
    const std::optional<Symbol> named = symbol(name);
    if (!named) fail(cudaErrorInvalidPtx, "the PTX has no symbol ", name);
    value = named->address;
  }
  return reader.accept("+") ? value + reader.take_number() : value;
}

}  // namespace heddle::interpreter
