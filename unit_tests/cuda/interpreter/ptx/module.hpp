// The functions and variables of one source file's PTX, or of several that are linked, on one device. Each is made when
// it is first asked for.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>

#include "machine/code.hpp"
#include "ptx/function_parser.hpp"
#include "ptx/reader.hpp"

namespace heddle::interpreter {

class Module {
 public:
  /// The texts must outlive the module.
  Module(std::span<const std::string_view> texts, int device);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  /// Decoded; null if there is none.
  Function* kernel(std::string_view name);
  /// As the host names it.
  std::optional<Symbol> variable(std::string_view name);
  /// Such as 90.
  int architecture() const { return architecture_; }

 private:
  enum class Linkage { internal, external, weak, visible };

  struct Entity;
  using File = std::unordered_map<std::string_view, Entity>;

  /// A function, or a variable if it has a declaration.
  struct Entity {
    File* file = nullptr;
    Linkage linkage = Linkage::internal;
    Function function = {};
    std::optional<Reader> declaration = {};
    std::optional<Symbol> symbol = {};
  };

  void read(std::string_view text, File& file);
  void add_function(Reader& reader, File& file, Linkage linkage);
  void add(std::string_view name, Entity entity);
  Entity* find_for_host(std::string_view name);
  std::optional<Symbol> symbol(File& file, std::string_view name);
  void make(Entity& variable);
  Word parse_value(Reader& reader, File& file);

  std::deque<File> files_;
  std::unordered_map<std::string_view, Entity*> shared_;  ///< The definition that every file's use of a name means.
  int device_, architecture_ = 0;
};

}  // namespace heddle::interpreter
