// The names of C++ types, made fit for a reader. These are pure functions of the text.
#pragma once

#include <cstddef>
#include <string>

namespace heddle::detail::tools {

/// Replaces each of nvcc's wrappers of a lambda by the function that holds the lambda, and its number there.
std::string unwrap_lambdas(std::string name);

/// Leaves out what says least until the name has at most `width` characters: namespaces inside brackets, parameters,
/// and template arguments from the deepest. `width` is at least 3.
std::string shorten(std::string name, std::size_t width);

}  // namespace heddle::detail::tools
