// Shared, device, constant and managed variables become references into simulated memory.
#pragma once

#include <set>

#include "sim/rewriter/edits.hpp"
#include "sim/rewriter/outline.hpp"

namespace warpcheck::rewriter {

/// Give it the items in the order of the source.
class VariableRewriter {
 public:
  VariableRewriter(const Tokens& tokens, Edits& edits) : tokens_(&tokens), edits_(&edits) {}

  void at_namespace_scope(const Item& declaration);
  /// The caller must put what this returns at the start of the body, and `closing` at its end.
  struct Prologue {
    std::string opening;
    std::string closing;
  };
  Prologue in_function(const Item& function, bool runs_only_on_device);

 private:
  struct NamespaceShared {
    std::string scope;
    std::string_view name;
    std::size_t declared_at;
  };

  std::vector<Declarator> shared_declaration(std::size_t begin, std::size_t end, bool in_function);
  void rebind_in_lambdas(const Declarator& variable, std::size_t begin, std::size_t end);
  void device_variable(const Item& declaration, std::size_t qualifier, bool in_function);
  [[nodiscard]] bool mentions(std::size_t begin, std::size_t end, std::string_view name) const;

  const Tokens* tokens_;
  Edits* edits_;
  std::vector<NamespaceShared> namespace_shared_;
  std::set<std::string> declared_;
};

}  // namespace warpcheck::rewriter
