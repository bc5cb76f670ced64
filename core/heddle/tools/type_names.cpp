#include <heddle/tools/type_names.hpp>

#include <algorithm>
#include <cctype>
#include <string_view>
#include <vector>

namespace heddle::detail::tools {
namespace {

constexpr std::string_view ellipsis = "...";

/// What lies between two brackets, round or angled. Outermost ones have the depth 1.
struct Brackets {
  std::size_t begin, end, depth;
  std::size_t size() const { return end - begin; }
};

/// In the order in which they close.
std::vector<Brackets> brackets_of(std::string_view name) {
  std::vector<Brackets> found;
  std::vector<std::size_t> open;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (name.substr(0, i).ends_with("operator")) i = std::min(name.find_first_not_of("<>=-", i), name.size() - 1);
    if (name[i] == '<' || name[i] == '(') {
      open.push_back(i + 1);
    } else if (!open.empty() && name[i] == (name[open.back() - 1] == '<' ? '>' : ')')) {
      found.push_back({open.back(), i, open.size()});
      open.pop_back();
    }
  }
  return found;
}

/// The template arguments of the name that `text` starts with, and where that name ends. None if they do not close.
std::vector<std::string_view> template_arguments(std::string_view text, std::size_t& end) {
  const std::vector<Brackets> all = brackets_of(text);
  const auto own = std::ranges::find(all, std::size_t{1}, &Brackets::depth);
  if (own == all.end()) return {};
  std::string masked(text.substr(0, own->end));
  for (auto inner = all.begin(); inner != own; ++inner) {
    if (inner->depth == 2) masked.replace(inner->begin, inner->size(), inner->size(), '_');
  }
  std::vector<std::string_view> arguments;
  for (std::size_t first = own->begin; first < own->end;) {
    const std::size_t last = std::min(masked.find(", ", first), own->end);
    arguments.push_back(text.substr(first, last - first));
    first = last + 2;
  }
  end = own->end + 1;
  return arguments;
}

/// The wrapper has a tag among its arguments, which has the function's address second and the lambda's number last.
std::string lambda_in_wrapper(std::string_view text, std::size_t& end) {
  for (const std::string_view argument : template_arguments(text, end)) {
    std::size_t unused = 0;
    const auto tag = template_arguments(argument, unused);
    if (!argument.starts_with("__nv_dl_") || tag.size() < 3) continue;
    std::string_view function = tag[1];
    if (function.starts_with('&')) function.remove_prefix(1);
    if (function.starts_with('(') && function.ends_with(')')) function = function.substr(1, function.size() - 2);
    if (function.starts_with("void ")) function.remove_prefix(5);
    return std::string(function).append("::{lambda#").append(tag.back().substr(0, tag.back().find('u'))).append("}");
  }
  return {};
}

bool is_in_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// Drops each `word::` that is before another word and inside brackets.
std::string without_inner_scopes(std::string_view name) {
  std::string kept;
  std::size_t done = 0;
  for (const Brackets& outer : brackets_of(name)) {
    if (outer.depth != 1) continue;
    kept.append(name.substr(done, outer.begin - done));
    for (done = outer.begin; done < outer.end; ++done) {
      if (is_in_word(kept.back()) && name.substr(done, 2) == "::" && is_in_word(name[done + 2])) {
        while (is_in_word(kept.back())) kept.pop_back();
        ++done;
      } else {
        kept += name[done];
      }
    }
  }
  return kept.append(name.substr(done));
}

/// Empties the brackets that `is_chosen` picks, from the last, until the name fits.
template <class Choice>
void empty_brackets(std::string& name, std::size_t width, const Choice& is_chosen) {
  const std::vector<Brackets> all = brackets_of(name);
  std::size_t untouched = name.size();
  for (auto one = all.rbegin(); one != all.rend() && name.size() > width; ++one) {
    if (one->end > untouched || one->size() <= ellipsis.size() || !is_chosen(*one)) continue;
    name.replace(one->begin, one->size(), ellipsis);
    untouched = one->begin;
  }
}

}  // namespace

std::string unwrap_lambdas(std::string name) {
  for (const std::string_view wrapper : {"__nv_hdl_wrapper_t<", "__nv_dl_wrapper_t<"}) {
    for (std::size_t at = name.rfind(wrapper); at != std::string::npos;) {
      std::size_t length = 0;
      const std::string lambda = lambda_in_wrapper(std::string_view(name).substr(at), length);
      if (!lambda.empty()) name.replace(at, length, lambda);
      at = at == 0 ? std::string::npos : name.rfind(wrapper, at - 1);
    }
  }
  return name;
}

std::string shorten(std::string name, std::size_t width) {
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = name.find(anonymous, at)) != std::string::npos;) name.erase(at, anonymous.size());
  if (name.size() <= width) return name;

  name = without_inner_scopes(name);
  empty_brackets(name, width, [&](const Brackets& one) { return name[one.begin - 1] == '('; });
  std::size_t deepest = 0;
  for (const Brackets& one : brackets_of(name)) deepest = std::max(deepest, one.depth);
  for (std::size_t depth = deepest; depth > 1; --depth)
    empty_brackets(name, width, [&](const Brackets& one) { return one.depth == depth; });

  // The outermost arguments lose only their end, the longest first.
  while (name.size() > width) {
    Brackets longest{};
    for (const Brackets& one : brackets_of(name)) {
      if (one.depth == 1 && one.size() > longest.size()) longest = one;
    }
    if (longest.size() <= ellipsis.size()) break;
    const std::size_t keep = longest.size() - std::min(longest.size(), name.size() - width + ellipsis.size());
    name.replace(longest.begin + keep, longest.size() - keep, ellipsis);
  }
  if (name.size() > width) name.replace((width - ellipsis.size()) / 2, name.size() - width + ellipsis.size(), ellipsis);
  return name;
}

}  // namespace heddle::detail::tools
