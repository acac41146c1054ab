#include "sim/rewriter/local_arrays.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "sim/rewriter/outline.hpp"

namespace warpcheck::rewriter {
namespace {

/// Whether the statement starts with a type and then a name.
bool starts_declaration(const Tokens& tokens, std::size_t at) {
  if (tokens.is_any(at,
                    {"return", "else", "do", "delete", "new", "case", "goto", "using", "throw", "sizeof", "co_return"}))
    return false;
  unsigned names = 0;
  for (; tokens.is_word(at) || tokens[at] == "::" || (names > 0 && tokens.is_any(at, {"*", "<", "&"})) ||
         after_attribute(tokens, at) != at;) {
    if (after_attribute(tokens, at) != at) {
      at = after_attribute(tokens, at);
      continue;
    }
    names += tokens.is_word(at) && tokens[at - 1] != "::" ? 1 : 0;
    at = tokens[at] == "<" ? tokens.after_angles(at) : at + 1;
  }
  return names >= 2;
}

/// Whether a `:` ends a label, and is not half of a `?:`.
bool ends_label(const Tokens& tokens, std::size_t colon) {
  std::size_t at = colon;
  while (at > 0 && !tokens.is_any(at - 1, {";", "{", "}", "?"})) --at;
  return tokens[at - 1] != "?";
}

/// Whether an `&` takes an address, and is not a bitwise and.
bool takes_address(const Tokens& tokens, std::size_t at) {
  if (tokens[at] != "&") return false;
  if (tokens[at - 1] != ")")
    return tokens.is_any(at - 1, {"return", "else", "do"}) ||
           !(tokens.is_word(at - 1) || tokens.is_literal(at - 1) || tokens.is_any(at - 1, {"]", "&"}));
  // What could be a cast is taken for one.
  return tokens.is_any(at - 2, {"*", ">"}) ||
         !tokens.is_any(tokens.partner(at - 1) + 2, {"<", ">", "+", "-", "|", "^", "[", ","});
}

}  // namespace

void check_local_arrays(const Tokens& tokens, Edits& edits, std::size_t begin, std::size_t end) {
  // Where each array's scope ends. The check lets through whatever else the name may mean before then.
  std::map<std::string_view, std::size_t> arrays;
  std::set<std::size_t> declarators;
  for (std::size_t at = begin; at < end; ++at) {
    if (tokens.is_any(at - 1, {";", "{", "}"}) || (tokens[at - 1] == ":" && ends_label(tokens, at - 1)) ||
        (tokens[at - 1] == "(" && tokens[at - 2] == "for")) {
      const std::size_t stop = tokens.find_outer(at, end, ";");
      // In `{x * a[i]}` the braces close before any `;`.
      const bool declares = starts_declaration(tokens, at) && tokens.find_outer(at, stop, "}") == stop;
      for (const Declarator& variable : declares ? find_declarators(tokens, at, stop) : std::vector<Declarator>()) {
        declarators.insert(variable.name);
        if (tokens[variable.name + 1] != "[" || tokens.contains(at, stop, "__shared__")) continue;
        std::size_t& scope_end = arrays[tokens[variable.name]];
        scope_end = std::max(scope_end, tokens.find_outer(stop, end, "}"));
      }
    }
    const auto array = arrays.find(tokens[at]);
    if (array == arrays.end() || at > array->second || tokens[at + 1] != "[" || declarators.contains(at) ||
        tokens.is_any(at - 1, {".", "->", "::"}) ||
        (tokens.is_word(at - 1) && !tokens.is_any(at - 1, {"return", "else", "do"}))) {
      continue;
    }
    const std::size_t close = tokens.partner(at + 1);
    // `&a[n]` is how the end of an array is written.
    const bool may_be_end = takes_address(tokens, at - 1) && tokens[close + 1] != "[";
    edits.insert_after(at + 1, fmt::format("::warpcheck::cuda::local_array<decltype({})>::index((", tokens[at]));
    edits.insert_before(close, fmt::format("), {}, \"{}\")", may_be_end ? 1 : 0, tokens[at]));
  }
}

}  // namespace warpcheck::rewriter
