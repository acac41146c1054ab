#include "sim/rewriter/tokens.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <unordered_map>

namespace warpcheck::rewriter {
namespace {

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

constexpr bool is_word_letter(char letter) {
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
         letter == '$' || letter == '\\' || static_cast<unsigned char>(letter) >= 0x80;
}

class Lexer {
 public:
  Lexer(std::string_view text, std::vector<SourceFile>& files) : text_(text), files_(&files) {
    files.push_back({"\"\"", false, false});
  }

  std::vector<Token> run() {
    std::vector<Token> tokens;
    while (at_ < text_.size()) {
      const char letter = text_[at_];
      if (letter == '#' && (at_ == 0 || text_[at_ - 1] == '\n')) {
        directive();
      } else if (static_cast<unsigned char>(letter) <= ' ') {
        line_ += letter == '\n' ? 1 : 0;
        ++at_;
      } else {
        const std::size_t start = at_;
        const TokenKind kind = token();
        const std::string_view spelling = text_.substr(start, at_ - start);
        tokens.push_back({spelling, kind, file_, line_, 0});
        if (kind == TokenKind::literal) line_ += static_cast<std::uint32_t>(std::ranges::count(spelling, '\n'));
        if (kind == TokenKind::word && is_cuda_qualifier(spelling)) (*files_)[file_].has_cuda = true;
      }
    }
    return tokens;
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  void directive() {
    const std::size_t end = std::min(text_.find('\n', at_), text_.size());
    const std::string_view line = text_.substr(at_, end - at_);
    at_ = end;
    const std::size_t open = line.find('"');
    const std::size_t close = line.rfind('"');
    if (line.size() < 3 || !is_digit(line[2]) || open == close) return;
    std::from_chars(line.data() + 2, line.data() + line.size(), line_);
    --line_;
    const std::string_view name = line.substr(open, close - open + 1);
    const auto [entry, is_new] = by_name_.try_emplace(name, files_->size());
    if (is_new) files_->push_back({name, line.find('3', close) != std::string_view::npos, false});
    file_ = entry->second;
  }

  void quoted() {
    const char quote = text_[at_++];
    while (at_ < text_.size() && peek() != quote && peek() != '\n') at_ += peek() == '\\' ? 2 : 1;
    at_ = std::min(text_.size(), at_ + (peek() == quote ? 1 : 0));
  }

  void raw_string() {
    const std::size_t open = std::min(text_.find('(', at_), text_.size());
    const std::string closer = fmt::format("){}\"", text_.substr(at_ + 1, open - at_ - 1));
    const std::size_t close = text_.find(closer, open);
    at_ = close == std::string_view::npos ? text_.size() : close + closer.size();
  }

  TokenKind token() {
    const std::size_t start = at_;
    if (peek() == '"' || peek() == '\'') {
      quoted();
      return TokenKind::literal;
    }
    if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
      while (is_word_letter(peek()) || peek() == '.' || (peek() == '\'' && is_word_letter(peek(1)))) ++at_;
      return TokenKind::literal;
    }
    if (is_word_letter(peek())) {
      while (is_word_letter(peek())) ++at_;
      const std::string_view word = text_.substr(start, at_ - start);
      if (peek() != '"' || !(word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R")) {
        return TokenKind::word;
      }
      raw_string();
      return TokenKind::literal;
    }
    const std::string_view rest = text_.substr(at_);
    at_ += rest.starts_with("...") ? 3 : rest.starts_with("::") || rest.starts_with("->") ? 2 : 1;
    return TokenKind::punctuation;
  }

  std::string_view text_;
  std::vector<SourceFile>* files_;
  std::unordered_map<std::string_view, std::uint32_t> by_name_;
  std::size_t at_ = 0;
  std::uint32_t file_ = 0;
  std::uint32_t line_ = 1;
};

}  // namespace

bool is_cuda_qualifier(std::string_view word) {
  return word.starts_with("__") && (word == "__global__" || word == "__device__" || word == "__host__" ||
                                    word == "__shared__" || word == "__constant__" || word == "__managed__");
}

std::string unquote(std::string_view quoted_name) {
  const std::string_view inner = quoted_name.substr(1, quoted_name.size() - 2);
  std::string path;
  for (std::size_t at = 0; at < inner.size(); ++at) {
    if (inner[at] != '\\' || at + 1 == inner.size()) {
      path += inner[at];
    } else if (is_digit(inner[++at])) {
      unsigned code = 0;
      const char* digits = inner.data() + at;
      at += static_cast<std::size_t>(
                std::from_chars(digits, digits + std::min<std::size_t>(3, inner.size() - at), code, 8).ptr - digits) -
            1;
      path += static_cast<char>(code);
    } else {
      path += inner[at] == 'n' ? '\n' : inner[at] == 't' ? '\t' : inner[at];
    }
  }
  return path;
}

Tokens::Tokens(std::string_view text) : text_(text) {
  tokens_ = Lexer(text, files_).run();
  std::erase_if(tokens_,
                [&](const Token& token) { return files_[token.file].is_system && !files_[token.file].has_cuda; });
  match_brackets();
}

void Tokens::match_brackets() {
  constexpr std::string_view kOpeners = "([{";
  constexpr std::string_view kClosers = ")]}";
  std::vector<std::uint32_t> open;
  for (std::uint32_t index = 0; index < tokens_.size(); ++index) {
    Token& token = tokens_[index];
    token.partner = index;
    if (token.kind != TokenKind::punctuation) continue;
    if (kOpeners.contains(token.text[0])) open.push_back(index);
    const std::size_t which = kClosers.find(token.text[0]);
    if (which == std::string_view::npos || open.empty() || tokens_[open.back()].text[0] != kOpeners[which]) continue;
    token.partner = open.back();
    tokens_[open.back()].partner = index;
    open.pop_back();
  }
}

bool Tokens::is_any(std::size_t index, std::initializer_list<std::string_view> texts) const {
  return std::ranges::find(texts, (*this)[index]) != texts.end();
}

std::size_t Tokens::after_angles(std::size_t index) const {
  int depth = 0;
  for (std::size_t at = index; at < size() && !is_any(at, {";", "}", ")"}); at = after(at)) {
    if (is_any(at, {"<", ">"}) && (*this)[at + 1] == "=" && end_of(at) == start_of(at + 1) && depth > 0) continue;
    // Only a name can take template arguments; any other `<` compares or shifts.
    if ((*this)[at] == "<" && (at == index || is_word(at - 1)) && (*this)[at + 1] != "<") ++depth;
    if ((*this)[at] == ">" && --depth == 0) return at + 1;
  }
  return index + 1;
}

std::size_t Tokens::find_outer(std::size_t begin, std::size_t end, std::string_view text) const {
  while (begin < end && (*this)[begin] != text) begin = after(begin);
  return std::min(begin, end);
}

bool Tokens::contains(std::size_t begin, std::size_t end, std::string_view text) const {
  while (begin < end && (*this)[begin] != text) ++begin;
  return begin < end;
}

std::size_t Tokens::start_of(std::size_t index) const {
  return index < size() ? static_cast<std::size_t>(tokens_[index].text.data() - text_.data()) : text_.size();
}

std::string Tokens::spell(std::size_t begin, std::size_t end) const {
  std::string spelled;
  for (std::size_t index = begin; index < end; ++index) {
    if (is_cuda_qualifier((*this)[index])) continue;
    if (index > begin && end_of(index - 1) != start_of(index)) spelled += ' ';
    spelled += (*this)[index];
  }
  return spelled;
}

std::string Tokens::line_marker(std::size_t index) const {
  const Token& token = tokens_.at(index);
  return fmt::format("\n# {} {}\n", token.line, files_[token.file].quoted_name);
}

}  // namespace warpcheck::rewriter
