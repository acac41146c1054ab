#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace warpcheck::rewriter {

enum class TokenKind : std::uint8_t { word, literal, punctuation };

/// Punctuation is one character, except `::`, `->` and `...`, so that `>>` can close two lists.
struct Token {
  std::string_view text;
  TokenKind kind;
  std::uint32_t file;
  std::uint32_t line;
  std::uint32_t partner;  ///< of a bracket, the index of the other; otherwise its own
};

struct SourceFile {
  std::string_view quoted_name;  ///< as a line marker spells it
  bool is_system;
  bool has_cuda;
};

/// Preprocessed source. It has the tokens of the user's files, and of those system headers that use CUDA's qualifiers.
/// An index past either end gives an empty token, so that malformed code reaches the compiler for its diagnosis.
class Tokens {
 public:
  /// The text must outlive this object.
  explicit Tokens(std::string_view text);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const std::vector<SourceFile>& files() const { return files_; }
  [[nodiscard]] std::size_t size() const { return tokens_.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t index) const {
    return index < size() ? tokens_[index].text : "";
  }
  [[nodiscard]] bool is_word(std::size_t index) const {
    return index < size() && tokens_[index].kind == TokenKind::word;
  }
  [[nodiscard]] bool is_literal(std::size_t index) const {
    return index < size() && tokens_[index].kind == TokenKind::literal;
  }
  [[nodiscard]] bool is_any(std::size_t index, std::initializer_list<std::string_view> texts) const;

  [[nodiscard]] std::size_t partner(std::size_t index) const { return index < size() ? tokens_[index].partner : index; }
  /// The index after the token, or after the whole group if it opens one.
  [[nodiscard]] std::size_t after(std::size_t index) const { return std::max(index, partner(index)) + 1; }
  /// For a `<` that opens template arguments, the index after their `>`.
  [[nodiscard]] std::size_t after_angles(std::size_t index) const;
  /// The first token in [begin, end) with this text that is not inside brackets; `end` if there is none.
  [[nodiscard]] std::size_t find_outer(std::size_t begin, std::size_t end, std::string_view text) const;
  [[nodiscard]] bool contains(std::size_t begin, std::size_t end, std::string_view text) const;

  [[nodiscard]] std::size_t start_of(std::size_t index) const;
  [[nodiscard]] std::size_t end_of(std::size_t index) const { return start_of(index) + (*this)[index].size(); }
  /// The tokens of [begin, end) on one line.
  [[nodiscard]] std::string spell(std::size_t begin, std::size_t end) const;
  /// A directive that puts what follows it on this token's line.
  [[nodiscard]] std::string line_marker(std::size_t index) const;

 private:
  void match_brackets();

  std::string_view text_;
  std::vector<SourceFile> files_;
  std::vector<Token> tokens_;
};

bool is_cuda_qualifier(std::string_view word);

/// The path that a line marker's quoted name stands for.
std::string unquote(std::string_view quoted_name);

}  // namespace warpcheck::rewriter
