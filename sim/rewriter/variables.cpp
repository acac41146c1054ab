#include "sim/rewriter/variables.hpp"

#include <fmt/format.h>

namespace warpcheck::rewriter {
namespace {

/// A shared variable's type and descriptor are named after the token that declares it.
std::string binding(const Tokens& tokens, std::size_t name) {
  return fmt::format(
      " __attribute__((unused)) auto& {0} = "
      "*static_cast<warpcheck_type_{1}*>(::warpcheck::abi::shared_memory(&warpcheck_shared_{1}));",
      tokens[name], name);
}

std::size_t statement_start(const Tokens& tokens, std::size_t at, std::size_t limit) {
  while (at > limit && !tokens.is_any(at - 1, {";", "{", "}", ":"})) at = std::min(at - 1, tokens.partner(at - 1));
  return at;
}

std::size_t end_of_block(const Tokens& tokens, std::size_t at) { return tokens.find_outer(at, tokens.size(), "}"); }

}  // namespace

bool VariableRewriter::mentions(std::size_t begin, std::size_t end, std::string_view name) const {
  for (; begin < end; ++begin) {
    if ((*tokens_)[begin] == name && !tokens_->is_any(begin - 1, {".", "->", "::"})) return true;
  }
  return false;
}

// `__shared__ float a[8], b;` becomes a typedef of the same shape, and then a descriptor and a reference for each name.
std::vector<Declarator> VariableRewriter::shared_declaration(std::size_t begin, std::size_t end, bool in_function) {
  const Tokens& tokens = *tokens_;
  const bool is_dynamic = tokens.find_outer(begin, end, "extern") != end;
  edits_->insert_before(begin, "typedef ");
  for (std::size_t at = begin; at < end;) {
    const std::size_t next = std::max(tokens.after(at), after_attribute(tokens, at));
    const bool is_linkage = tokens.is_literal(at) && tokens[at - 1] == "extern";
    const bool aligns_struct = tokens.is_any(at - 1, {"struct", "union"});
    if (tokens.is_any(at, {"extern", "static"}) || is_linkage ||
        (after_attribute(tokens, at) != at && !aligns_struct)) {
      edits_->erase(at, next);
    }
    at = next;
  }
  std::vector<Declarator> variables = find_declarators(tokens, begin, end);
  for (const Declarator& variable : variables) {
    edits_->replace(variable.name, fmt::format("warpcheck_type_{}", variable.name));
    edits_->insert_after(
        end, fmt::format(" static constexpr ::warpcheck::abi::shared_variable warpcheck_shared_{0}{{\"{1}\", {2}}};",
                         variable.name, tokens[variable.name],
                         is_dynamic ? "0" : fmt::format("sizeof(warpcheck_type_{})", variable.name)));
    if (in_function) edits_->insert_after(end, binding(tokens, variable.name));
  }
  return variables;
}

// A lambda does not capture a shared variable, so it must not capture, and perhaps copy, the reference either.
void VariableRewriter::rebind_in_lambdas(const Declarator& variable, std::size_t begin, std::size_t end) {
  const Tokens& tokens = *tokens_;
  for (std::size_t at = begin; at < end; ++at) {
    const std::optional<std::size_t> body = lambda_body(tokens, at);
    if (!body || !mentions(*body, tokens.partner(*body), tokens[variable.name])) continue;
    if (mentions(at, *body, tokens[variable.name])) {
      at = tokens.partner(*body);
      continue;
    }
    edits_->insert_after(*body, binding(tokens, variable.name) + " {");
    edits_->insert_before(tokens.partner(*body), "}");
  }
}

// `__device__ int x = 1;` keeps its initial value under another name, and `x` refers to simulated memory.
void VariableRewriter::device_variable(const Item& declaration, std::size_t qualifier, bool in_function) {
  const Tokens& tokens = *tokens_;
  const std::size_t begin = after_template_header(tokens, declaration.begin);
  const std::size_t end = declaration.end - 1;
  const auto has = [&](std::string_view word) { return tokens.find_outer(begin, end, word) != end; };
  const std::string_view kind = has("__managed__") ? "managed" : has("__constant__") ? "constant" : "device";
  if (has("constexpr") || has("typedef") || tokens[begin] == "template" || qualifier < begin) return;

  for (const Declarator& variable : find_declarators(tokens, begin, end)) {
    // A constant scalar may be needed in a constant expression, and cannot be raced on or overrun.
    const bool is_defined = !has("extern") || variable.initializer != variable.end;
    const bool is_constant_scalar =
        has("const") && !has("*") && !has("extern") && (in_function || tokens[variable.name + 1] != "[");
    if (is_constant_scalar || tokens[variable.name - 1] == "&") continue;
    const std::string_view name = tokens[variable.name];
    const std::string initial = fmt::format("warpcheck_initial_{}", name);
    const std::string facts = fmt::format("\"{}\", ::warpcheck::cuda::variable_kind::{}", name, kind);
    edits_->replace(variable.name, initial);

    std::string added;
    if (begin != declaration.begin) {
      added = fmt::format(" {} auto& {} = ::warpcheck::cuda::define_variable({}<{}>, {});",
                          tokens.spell(declaration.begin, begin), name, initial,
                          template_arguments(tokens, declaration.begin), facts);
    } else if (in_function) {
      added = fmt::format(" auto& {} = ::warpcheck::cuda::define_variable({}, {});", name, initial, facts);
    } else {
      if (is_defined) {
        added = fmt::format(
            " static const ::warpcheck::cuda::variable_reservation warpcheck_reserved_{0} "
            "__attribute__((init_priority(200)))({1}, {2});"
            " static auto& warpcheck_defined_{0} __attribute__((unused)) = ::warpcheck::cuda::define_variable({1}, "
            "{2});",
            variable.name, initial, facts);
      }
      if (tokens[variable.name - 1] != "::" &&
          declared_.insert(fmt::format("{}::{}", declaration.scope, name)).second) {
        added += fmt::format(" static auto& {} __attribute__((unused)) = ::warpcheck::cuda::declare_variable({});",
                             name, initial);
      }
    }
    edits_->insert_after(end, added);
  }
}

void VariableRewriter::at_namespace_scope(const Item& declaration) {
  const Tokens& tokens = *tokens_;
  const std::size_t end = declaration.end - 1;
  if (tokens.find_outer(declaration.begin, end, "__shared__") != end) {
    for (const Declarator& variable : shared_declaration(declaration.begin, end, false)) {
      const std::string_view name = tokens[variable.name];
      if (!declared_.insert(fmt::format("{}::{}", declaration.scope, name)).second) continue;
      edits_->insert_after(
          end,
          fmt::format(
              " static constexpr ::warpcheck::cuda::shared_name<warpcheck_type_{0}, &warpcheck_shared_{0}> {1}{{}};",
              variable.name, name));
      namespace_shared_.push_back({declaration.scope, name, variable.name});
    }
    return;
  }
  for (const std::string_view qualifier : {"__device__", "__constant__", "__managed__"}) {
    const std::size_t found = tokens.find_outer(declaration.begin, end, qualifier);
    if (found == end || found > tokens.find_outer(after_template_header(tokens, declaration.begin), end, "=")) continue;
    if (!find_parameters(tokens, declaration.begin, end)) device_variable(declaration, found, false);
    return;
  }
}

VariableRewriter::Prologue VariableRewriter::in_function(const Item& function, bool runs_only_on_device) {
  const Tokens& tokens = *tokens_;
  for (std::size_t at = function.body; at < function.end; ++at) {
    if (tokens[at] != "__shared__" && !(tokens[at] == "static" && runs_only_on_device)) continue;
    const std::size_t begin = statement_start(tokens, at, function.body);
    const std::size_t end = tokens.find_outer(at, function.end, ";");
    if (end == function.end) break;
    if (tokens.find_outer(at, end, "__shared__") != end) {
      for (const Declarator& variable : shared_declaration(begin, end, true)) {
        rebind_in_lambdas(variable, end, end_of_block(tokens, end));
      }
    } else if (find_parameters(tokens, begin, tokens.find_outer(begin, end, "{"))) {
      continue;
    } else {
      device_variable({Item::Kind::declaration, begin, end + 1, 0, {}, false}, at, true);
    }
    at = end;
  }

  Prologue prologue;
  for (const NamespaceShared& shared : namespace_shared_) {
    for (std::size_t at = function.body; at < function.end; ++at) {
      if (tokens[at] != shared.name || tokens[at - 1] != "::") continue;
      std::size_t first = at;
      while (tokens[first - 1] == "::") first -= tokens.is_word(first - 2) && tokens[first - 2] != "return" ? 2 : 1;
      const std::string qualifier = tokens.spell(first, at - 1);
      if (!shared.scope.ends_with(qualifier) || (qualifier.empty() && !shared.scope.empty())) continue;
      edits_->insert_before(first, "::warpcheck::cuda::resolve(");
      edits_->insert_after(at, ")");
    }
    const bool is_visible = (function.scope + "::").starts_with(shared.scope + "::") ||
                            tokens.contains(shared.declared_at, function.body, "using");
    if (!is_visible || !mentions(function.body, function.end, shared.name) ||
        mentions(function.begin, function.body, shared.name)) {
      continue;
    }
    prologue.opening += fmt::format(
        " auto& warpcheck_bound_{0} = ::warpcheck::cuda::resolve({1}); __attribute__((unused)) auto& {1} = "
        "warpcheck_bound_{0}; {{",
        shared.declared_at, shared.name);
    prologue.closing += '}';
  }
  return prologue;
}

}  // namespace warpcheck::rewriter
