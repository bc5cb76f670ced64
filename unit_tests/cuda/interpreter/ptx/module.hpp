// The functions and variables of one source file's PTX, on one device. Each is made when it is first asked for.
#pragma once

#include <optional>
#include <string_view>
#include <unordered_map>

#include "machine/code.hpp"
#include "ptx/function_parser.hpp"
#include "ptx/reader.hpp"

namespace heddle::interpreter {

class Module {
 public:
  /// The text must outlive the module.
  Module(std::string_view text, int device);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  /// Decoded; null if there is none.
  Function* kernel(std::string_view name);
  std::optional<Symbol> symbol(std::string_view name);
  /// Such as 90.
  int architecture() const { return architecture_; }

 private:
  struct Variable {
    Reader declaration;
    std::optional<Symbol> symbol = {};
  };

  void add_function(Reader& reader);
  void make(Variable& variable);
  Word parse_value(Reader& reader);

  std::unordered_map<std::string_view, Function> functions_;
  std::unordered_map<std::string_view, Variable> variables_;
  int device_, architecture_ = 0;
};

}  // namespace heddle::interpreter
