// Decodes one function of a module.
#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "machine/code.hpp"
#include "ptx/reader.hpp"

namespace heddle::interpreter {

struct Symbol {
  Word address;
  Word bytes = 0;  ///< Of a variable.
  bool is_shared = false;
};

/// Looks up a name of the module.
using FindSymbol = std::function<std::optional<Symbol>(std::string_view name)>;

/// `reader` is at the function's `.entry` or `.func`.
Function parse_function(Reader reader, const FindSymbol& find_symbol);

}  // namespace heddle::interpreter
