#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "sim/rewriter/tokens.hpp"

namespace warpcheck::rewriter {

/// Changes to a text, made token by token so that everything stays on its line.
class Edits {
 public:
  explicit Edits(const Tokens& tokens) : tokens_(&tokens) {}

  void insert_before(std::size_t token, std::string text) {
    add(tokens_->start_of(token), 0, Order::before, std::move(text));
  }
  void insert_after(std::size_t token, std::string text) {
    add(tokens_->end_of(token), 0, Order::after, std::move(text));
  }
  /// Of several replacements of one token, the first holds.
  void replace(std::size_t token, std::string text) {
    add(tokens_->start_of(token), (*tokens_)[token].size(), Order::instead, std::move(text));
  }
  void erase(std::size_t begin, std::size_t end) {
    for (; begin < end; ++begin) replace(begin, std::string((*tokens_)[begin].size(), ' '));
  }

  [[nodiscard]] std::string apply() {
    std::ranges::stable_sort(edits_, {}, [](const Edit& edit) { return std::pair(edit.position, edit.order); });
    std::string result;
    std::size_t copied = 0;
    for (const Edit& edit : edits_) {
      if (edit.position < copied) continue;
      result.append(tokens_->text().substr(copied, edit.position - copied)).append(edit.text);
      copied = edit.position + edit.length;
    }
    return result.append(tokens_->text().substr(copied));
  }

 private:
  enum class Order : std::uint8_t { after, before, instead };
  struct Edit {
    std::size_t position;
    std::size_t length;
    Order order;
    std::string text;
  };
  void add(std::size_t position, std::size_t length, Order order, std::string text) {
    edits_.push_back({position, length, order, std::move(text)});
  }

  const Tokens* tokens_;
  std::vector<Edit> edits_;
};

}  // namespace warpcheck::rewriter
