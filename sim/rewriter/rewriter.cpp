#include "sim/rewriter/rewriter.hpp"

#include <fmt/format.h>

#include "sim/rewriter/local_arrays.hpp"
#include "sim/rewriter/variables.hpp"

namespace warpcheck::rewriter {
namespace {

/// For the `>` that ends template arguments, the index of their `<`.
std::size_t opening_angle(const Tokens& tokens, std::size_t close) {
  int depth = 0;
  for (std::size_t at = close; at < tokens.size() && !tokens.is_any(at, {";", "{"});
       at = std::min(at, tokens.partner(at)) - 1) {
    if (tokens[at] == ">") ++depth;
    if (tokens[at] == "<" && tokens.is_word(at - 1) && tokens[at + 1] != "<" && --depth == 0) return at;
  }
  return close;
}

/// The first token of the expression that names the kernel before `<<<`.
std::size_t start_of_callee(const Tokens& tokens, std::size_t launch) {
  const auto is_name = [&](std::size_t at) {
    return tokens.is_word(at) && !tokens.is_any(at, {"if", "while", "for", "else", "do", "return", "constexpr"});
  };
  for (std::size_t at = launch; at > 0;) {
    if (tokens[at - 1] == ">") at = opening_angle(tokens, at - 1);
    at = std::min(at - 1, tokens.partner(at - 1));
    if (tokens[at] == "[" || (tokens[at] == "(" && (is_name(at - 1) || tokens[at - 1] == ">"))) continue;
    if (tokens[at - 1] == "template") --at;
    if (!tokens.is_any(at - 1, {"::", ".", "->"})) return at;
    --at;
    if (tokens[at] == "::" && !is_name(at - 1) && tokens[at - 1] != ">") return at;
  }
  return 0;
}

void rewrite_launch(const Tokens& tokens, Edits& edits, std::size_t open) {
  const auto closes = [&](std::size_t at) {
    return tokens[at] == ">" && tokens[at + 1] == ">" && tokens[at + 2] == ">" && tokens[at + 3] == "(";
  };
  std::size_t close = open + 3;
  while (close < tokens.size() && tokens[close] != ";" && !closes(close)) close = tokens.after(close);
  if (!closes(close)) return;
  edits.insert_before(start_of_callee(tokens, open),
                      fmt::format("(::warpcheck::cuda::configure({}), ", tokens.spell(open + 3, close)));
  edits.erase(open, close + 3);
  edits.insert_after(tokens.partner(close + 3), ")");
}

/// An expression for the kernel's own address that also registers its parameters.
std::string identity_of(const Tokens& tokens, const Item& kernel, std::size_t parameters, std::size_t name) {
  std::string signature;
  std::size_t first = parameters + 1;
  for (const Declarator& parameter : find_declarators(tokens, first, tokens.partner(parameters))) {
    signature += (signature.empty() ? "" : ", ") + tokens.spell(first, parameter.initializer);
    first = parameter.end + 1;
  }
  std::string self = tokens.spell(name, parameters);
  if (tokens[kernel.begin] == "template" && name + 1 == parameters) {
    self += fmt::format("<{}>", template_arguments(tokens, kernel.begin));
  }
  const bool is_qualified = tokens[name - 1] == "::";
  return fmt::format("::warpcheck::cuda::kernel_identity<void({}), &{}>::address", signature,
                     is_qualified ? self : kernel.scope + "::" + self);
}

/// The body becomes a lambda, which the function hands to the simulator: a call then converts its arguments, picks
/// an overload and deduces templates exactly as a launch does.
void rewrite_kernel(const Tokens& tokens, Edits& edits, const Item& kernel, bool templates_need_identity) {
  const std::size_t parameters = find_parameters(tokens, kernel.begin, kernel.body).value_or(kernel.body);
  const std::size_t name = (tokens[parameters - 1] == ">" ? opening_angle(tokens, parameters - 1) : parameters) - 1;
  const bool is_known = !kernel.in_class && (tokens[kernel.begin] != "template" || templates_need_identity);
  edits.insert_after(kernel.body,
                     fmt::format(" ::warpcheck::cuda::launch(\"{}\", {}, [=]() mutable -> void {{", tokens[name],
                                 is_known ? identity_of(tokens, kernel, parameters, name) : "nullptr"));
  for (std::size_t at = kernel.body; at < kernel.end; ++at) {
    if (tokens.is_any(at, {"__func__", "__FUNCTION__"})) edits.replace(at, fmt::format("\"{}\"", tokens[name]));
  }
}

void refuse_inline_assembly(const Tokens& tokens, Edits& edits, std::size_t begin, std::size_t end) {
  for (std::size_t at = begin; at < end; ++at) {
    if (!tokens.is_any(at, {"asm", "__asm__", "__asm"})) continue;
    const std::size_t open = tokens.find_outer(at, end, "(");
    const bool only_stops_the_compiler = tokens[open + 1] == "\"\"" && !tokens.is_literal(open + 2);
    if (open == end || only_stops_the_compiler) continue;
    edits.replace(at, "::warpcheck::abi::unsupported(\"inline PTX\")");
    edits.erase(at + 1, tokens.after(open));
  }
}

void check_device_code(const Tokens& tokens, Edits& edits, std::size_t begin, std::size_t end) {
  refuse_inline_assembly(tokens, edits, begin, end);
  check_local_arrays(tokens, edits, begin, end);
}

void rewrite_function(const Tokens& tokens, Edits& edits, VariableRewriter& variables, const Item& function,
                      bool templates_need_identity) {
  const auto is = [&](std::string_view qualifier) { return tokens.contains(function.begin, function.body, qualifier); };
  const bool only_on_device = is("__global__") || (is("__device__") && !is("__host__"));
  if (is("__global__")) rewrite_kernel(tokens, edits, function, templates_need_identity);
  const VariableRewriter::Prologue prologue = variables.in_function(function, only_on_device);
  edits.insert_after(function.body, prologue.opening);
  edits.insert_before(function.end - 1, prologue.closing + (is("__global__") ? "}); " : ""));
  if (is("__global__") || is("__device__")) {
    check_device_code(tokens, edits, function.body, function.end);
    return;
  }
  for (std::size_t at = function.body; at < function.end; ++at) {
    const std::optional<std::size_t> body = lambda_body(tokens, at);
    if (body && tokens.contains(at, *body, "__device__")) {
      check_device_code(tokens, edits, *body, tokens.after(*body));
      at = tokens.partner(*body);
    }
  }
}

}  // namespace

std::string rewrite(std::string_view preprocessed) {
  const Tokens tokens(preprocessed);
  Edits edits(tokens);
  bool names_kernels_by_address = false;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (is_cuda_qualifier(tokens[at]) || (tokens[at] == "__noinline__" && !tokens.is_any(at - 1, {"(", ","}))) {
      edits.erase(at, at + 1);
    }
    if (tokens[at] == "<" && tokens[at + 1] == "<" && tokens[at + 2] == "<" && tokens[at - 1] != "operator") {
      rewrite_launch(tokens, edits, at);
    }
    names_kernels_by_address =
        names_kernels_by_address ||
        tokens.is_any(at, {"cudaLaunchKernel", "cudaLaunchCooperativeKernel", "cudaFuncSetAttribute"});
  }
  VariableRewriter variables(tokens, edits);
  for (const Item& item : outline(tokens)) {
    if (item.kind == Item::Kind::function) rewrite_function(tokens, edits, variables, item, names_kernels_by_address);
    if (item.kind == Item::Kind::declaration && !item.in_class) variables.at_namespace_scope(item);
  }
  return edits.apply();
}

}  // namespace warpcheck::rewriter
