#include "ptx/module.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>

#include "machine/fault.hpp"

namespace heddle::interpreter {

Module::Module(std::span<const std::string_view> texts, int device) : device_(device) {
  for (const std::string_view text : texts) read(text, files_.emplace_back());
}

void Module::read(std::string_view text, File& file) {
  Linkage linkage = Linkage::internal;
  for (Reader reader(text); !reader.peek().empty();) {
    const std::string_view word = reader.peek();
    if (word == ".entry" || word == ".func") {
      add_function(reader, file, linkage);
    } else if (word == ".global" || word == ".const" || word == ".shared") {
      const Reader declaration = reader;
      add(reader.take_declaration().name, {&file, linkage, {}, declaration});
      reader.skip_past(";");
    } else if (reader.accept(".target")) {
      const std::string_view number = reader.take().substr(std::string_view("sm_").size());
      std::from_chars(number.data(), number.data() + number.size(), architecture_);
    } else if (word == "{") {
      reader.skip_block();  // A section for debuggers.
    } else {
      reader.take();
    }
    linkage = word == ".visible"                     ? Linkage::visible
              : word == ".weak" || word == ".common" ? Linkage::weak
              : word == ".extern"                    ? Linkage::external
                                                     : Linkage::internal;
  }
}

void Module::add_function(Reader& reader, File& file, Linkage linkage) {
  const Reader start = reader;
  reader.take();
  if (reader.peek() == "(") reader.skip_past(")");
  const std::string_view name = reader.take();
  while (reader.peek() != "{") {
    if (reader.accept(".pragma")) {
      reader.skip_past(";");
    } else if (reader.take() == ";") {
      file.try_emplace(name, Entity{&file, Linkage::external, {name}});
      return;
    }
  }
  reader.skip_block();
  const auto decode = [this, start, &file] {
    return parse_function(start, [&](std::string_view used) { return symbol(file, used); });
  };
  add(name, {&file, linkage, {name, decode}});
}

void Module::add(std::string_view name, Entity entity) {
  File& file = *entity.file;
  Entity& added = file.insert_or_assign(name, std::move(entity)).first->second;
  if (added.linkage < Linkage::weak) return;
  Entity*& chosen = shared_[name];
  if (chosen == nullptr || chosen->linkage < added.linkage)
    chosen = &added;
  else if (chosen != &added && added.linkage == Linkage::visible)
    fail(cudaErrorInvalidPtx, "two source files define ", name);
}

/// The compilers give what is private to a file a name of its own, if the host can name it.
Module::Entity* Module::find_for_host(std::string_view name) {
  if (const auto found = shared_.find(name); found != shared_.end()) return found->second;
  for (File& file : files_) {
    if (const auto found = file.find(name); found != file.end() && found->second.linkage == Linkage::internal)
      return &found->second;
  }
  return nullptr;
}

Function* Module::kernel(std::string_view name) {
  Entity* const found = find_for_host(name);
  return found != nullptr ? &found->function.ready() : nullptr;
}

std::optional<Symbol> Module::variable(std::string_view name) {
  const Entity* const found = find_for_host(name);
  return found != nullptr ? symbol(*found->file, name) : std::nullopt;
}

std::optional<Symbol> Module::symbol(File& file, std::string_view name) {
  const auto own = file.find(name);
  if (own == file.end()) return std::nullopt;
  const auto linked = own->second.linkage != Linkage::internal ? shared_.find(name) : shared_.end();
  Entity& entity = linked != shared_.end() ? *linked->second : own->second;
  if (!entity.declaration) return Symbol{entity.function.address()};
  if (!entity.symbol) make(entity);
  return entity.symbol;
}

void Module::make(Entity& variable) {
  Reader reader = *variable.declaration;
  const bool is_shared = reader.peek() == ".shared";
  const Declaration declared = reader.take_declaration();
  if (is_shared) {
    const Word address = declared.bytes == 0 ? dynamic_shared_address : declare_shared_variable(declared.bytes);
    variable.symbol = {address, declared.bytes, true};
    return;
  }

  if (variable.linkage == Linkage::external) fail(cudaErrorInvalidPtx, "no source file defines ", declared.name);
  const Word address = global_memory().allocate(MemoryKind::device, declared.bytes, device_);
  if (address == 0) fail(cudaErrorMemoryAllocation, "there is no room for the variable ", declared.name);
  variable.symbol = {address, declared.bytes};  // Already now, since its value may hold its own address.
  std::fill_n(bytes_at(address), declared.bytes, std::byte{0});
  if (!reader.accept("=")) return;
  for (Word offset = 0; !reader.accept(";");) {
    if (reader.accept("{") || reader.accept("}") || reader.accept(",")) continue;
    if (offset >= declared.bytes) fail(cudaErrorInvalidPtx, "the variable ", declared.name, " has too many values");
    const Word value = parse_value(reader, *variable.file);
    std::memcpy(bytes_at(address) + offset, &value, declared.element_bytes);
    offset += declared.element_bytes;
  }
}

/// A number, an address such as `generic(name) + 8`, or one byte of an address, such as `0xFF00(name)`.
Word Module::parse_value(Reader& reader, File& file) {
  const auto in_brackets = [&] {
    reader.expect("(");
    const Word inner = parse_value(reader, file);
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
    const std::optional<Symbol> named = symbol(file, name);
    if (!named) fail(cudaErrorInvalidPtx, "the PTX has no symbol ", name);
    value = named->address;
  }
  return reader.accept("+") ? value + reader.take_number() : value;
}

}  // namespace heddle::interpreter
