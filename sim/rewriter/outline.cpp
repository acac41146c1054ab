#include "sim/rewriter/outline.hpp"

namespace warpcheck::rewriter {
namespace {

/// The next token at the outer level of a declaration, stepping over brackets, attributes and template arguments.
std::size_t step(const Tokens& tokens, std::size_t at) {
  if (const std::size_t next = after_attribute(tokens, at); next != at) return next;
  if (tokens.is_any(at, {"decltype", "__typeof__", "typeof", "noexcept", "throw", "explicit", "requires"}) &&
      tokens[at + 1] == "(") {
    return tokens.after(at + 1);
  }
  if (tokens[at] == "<" && tokens.is_word(at - 1) && tokens[at - 1] != "operator") return tokens.after_angles(at);
  return tokens.after(at);
}

bool opens_class(const Tokens& tokens, std::size_t begin, std::size_t brace) {
  bool has_key = false;
  for (std::size_t at = after_template_header(tokens, begin); at < brace; at = step(tokens, at)) {
    if (tokens.is_any(at, {"enum", "=", "(", "["}) && after_attribute(tokens, at) == at) return false;
    has_key = has_key || tokens.is_any(at, {"struct", "class", "union"});
  }
  return has_key;
}

/// Whether the brace belongs to a constructor's list of member initializers.
bool initializes_member(const Tokens& tokens, std::size_t parameters, std::size_t brace) {
  return tokens.find_outer(parameters, brace, ":") != brace && !tokens.is_any(brace - 1, {")", "}", "..."});
}

class Outliner {
 public:
  explicit Outliner(const Tokens& tokens) : tokens_(&tokens) {}

  void read_scope(std::size_t begin, std::size_t end, const std::string& scope, bool in_class, unsigned depth) {
    constexpr unsigned kDeepest = 256;
    const Tokens& tokens = *tokens_;
    const auto add = [&](Item::Kind kind, std::size_t last, std::size_t body = 0) {
      items.push_back({kind, begin, last + 1, body, scope, in_class});
      begin = last + 1;
    };
    for (std::size_t at = begin; at < end && depth < kDeepest; at = tokens.after(at)) {
      if (tokens[at] == ";") add(Item::Kind::declaration, at);
      if (tokens[at] == ":" && tokens.is_any(at - 1, {"public", "protected", "private"}) && at == begin + 1) {
        add(Item::Kind::scope_boundary, at);
      }
      if (tokens[at] != "{" || tokens.partner(at) == at) continue;

      const std::size_t close = tokens.partner(at);
      const std::size_t keyword = tokens.find_outer(begin, at, "namespace");
      if (keyword != at || (tokens[at - 2] == "extern" && tokens.is_literal(at - 1))) {
        const std::string name = keyword == at ? "" : tokens.spell(keyword + 1, at);
        add(Item::Kind::scope_boundary, at);
        read_scope(at + 1, close, name.empty() ? scope : std::string(scope).append("::").append(name), false,
                   depth + 1);
        begin = close;
        add(Item::Kind::scope_boundary, close);
      } else if (opens_class(tokens, begin, at)) {
        // What follows the class, up to the semicolon, makes one declaration with it.
        read_scope(at + 1, close, scope, true, depth + 1);
      } else if (const auto parameters = find_parameters(tokens, begin, at);
                 parameters && !initializes_member(tokens, *parameters, at)) {
        add(Item::Kind::function, close, at);
      }
    }
  }

  std::vector<Item> items;

 private:
  const Tokens* tokens_;
};

}  // namespace

std::vector<Item> outline(const Tokens& tokens) {
  Outliner outliner(tokens);
  outliner.read_scope(0, tokens.size(), "", false, 0);
  return std::move(outliner.items);
}

std::size_t after_attribute(const Tokens& tokens, std::size_t at) {
  if (tokens.is_any(at, {"__attribute__", "alignas", "__declspec"}) && tokens[at + 1] == "(")
    return tokens.after(at + 1);
  return tokens[at] == "[" && tokens[at + 1] == "[" ? tokens.after(at) : at;
}

std::size_t after_template_header(const Tokens& tokens, std::size_t begin) {
  while (tokens[begin] == "template" && tokens[begin + 1] == "<") begin = tokens.after_angles(begin + 1);
  return begin;
}

std::string template_arguments(const Tokens& tokens, std::size_t begin) {
  std::string arguments;
  std::size_t first = begin + 2;
  for (const Declarator& parameter : find_declarators(tokens, first, after_template_header(tokens, begin) - 1)) {
    const bool is_named = parameter.name > first && parameter.name + 1 == parameter.initializer &&
                          tokens[parameter.name - 1] != "::" &&
                          !tokens.is_any(parameter.name, {"class", "typename", "int", "long", "short", "char"});
    if (!is_named) break;
    arguments.append(arguments.empty() ? "" : ", ").append(tokens[parameter.name]);
    if (tokens[parameter.name - 1] == "...") arguments += "...";
    first = parameter.end + 1;
  }
  return arguments;
}

std::optional<std::size_t> find_parameters(const Tokens& tokens, std::size_t begin, std::size_t end) {
  for (std::size_t at = after_template_header(tokens, begin); at < end; at = step(tokens, at)) {
    if (tokens[at] == "operator") return tokens.find_outer(tokens[at + 1] == "(" ? at + 3 : at + 1, end, "(");
    if (tokens[at] == "=") break;
    if (tokens[at] != "(") continue;
    // `(*name)` groups a declarator, and `(1)` initializes a variable.
    if (tokens.is_any(at + 1, {"*", "&", "-"}) || tokens.is_literal(at + 1)) break;
    return at;
  }
  return std::nullopt;
}

std::vector<Declarator> find_declarators(const Tokens& tokens, std::size_t begin, std::size_t end) {
  std::vector<Declarator> found;
  for (std::size_t at = begin; at < end; ++at) {
    Declarator next{at, 0, 0};
    bool name_is_final = false;
    for (; at < end && !tokens.is_any(at, {",", "="}); at = step(tokens, at)) {
      const bool ends = tokens.after(at) == end || tokens[tokens.after(at)] == ",";
      if (ends && (tokens[at] == "{" || (tokens[at] == "(" && tokens[at - 1] != ")" && tokens[at + 1] != "*"))) break;
      if (name_is_final || after_attribute(tokens, at) != at) continue;
      if (tokens.is_word(at)) next.name = at;
      if (tokens[at] == "(") {
        for (std::size_t inner = at; inner < tokens.partner(at) && tokens[inner] != "["; ++inner) {
          if (tokens.is_word(inner)) next.name = inner;
        }
      }
      name_is_final = tokens.is_any(at, {"(", "["});
    }
    next.initializer = std::min(at, end);
    while (at < end && tokens[at] != ",") at = step(tokens, at);
    next.end = std::min(at, end);
    found.push_back(next);
  }
  return found;
}

std::optional<std::size_t> lambda_body(const Tokens& tokens, std::size_t at) {
  const bool subscripts = tokens.is_any(at - 1, {")", "]", "[", ">"}) || tokens.is_literal(at - 1) ||
                          (tokens.is_word(at - 1) && tokens[at - 1] != "return");
  if (tokens[at] != "[" || subscripts || tokens[at + 1] == "[") return std::nullopt;
  for (at = tokens.after(at); at < tokens.size() && !tokens.is_any(at, {";", ",", ")", "}", "="});
       at = step(tokens, at)) {
    if (tokens[at] == "{") return at;
  }
  return std::nullopt;
}

}  // namespace warpcheck::rewriter
