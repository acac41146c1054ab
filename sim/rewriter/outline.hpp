// Just enough of C++'s grammar to find functions, variables and their names.
#pragma once

#include <optional>

#include "sim/rewriter/tokens.hpp"

namespace warpcheck::rewriter {

/// One thing at namespace or class scope. All positions are indices of tokens; `end` is one past the last.
struct Item {
  enum class Kind : std::uint8_t { declaration, function, scope_boundary };

  Kind kind;
  std::size_t begin;
  std::size_t end;
  std::size_t body;   ///< a function's `{`
  std::string scope;  ///< such as "::outer::inner"
  bool in_class;
};

std::vector<Item> outline(const Tokens& tokens);

/// The index after any `template <...>` at `begin`.
std::size_t after_template_header(const Tokens& tokens, std::size_t begin);
/// The names of the header's parameters, as arguments, up to the first that has none.
std::string template_arguments(const Tokens& tokens, std::size_t begin);
/// The `(` of the parameters, if the tokens declare a function.
std::optional<std::size_t> find_parameters(const Tokens& tokens, std::size_t begin, std::size_t end);
/// The index after an attribute or `alignas` at `at`; `at` itself if there is none.
std::size_t after_attribute(const Tokens& tokens, std::size_t at);

struct Declarator {
  std::size_t name;
  std::size_t initializer;  ///< equal to `end` if it has none
  std::size_t end;
};
/// The comma-separated variables or parameters in [begin, end). The name of an unnamed parameter is its type's.
std::vector<Declarator> find_declarators(const Tokens& tokens, std::size_t begin, std::size_t end);

/// If a lambda starts at this `[`, the `{` of its body.
std::optional<std::size_t> lambda_body(const Tokens& tokens, std::size_t at);

}  // namespace warpcheck::rewriter
