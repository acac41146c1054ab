#include "sim/report/fixes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <map>
#include <optional>
#include <regex>

#include "sim/platform/files.hpp"

namespace warpcheck::sim {
namespace {

struct Line {
  std::string indent, code, comment;

  [[nodiscard]] std::string with(const std::string& other_code) const { return indent + other_code + comment; }
  [[nodiscard]] std::string whole() const { return with(code); }
  [[nodiscard]] std::ptrdiff_t brackets_opened() const {
    const auto count = [&](std::string_view brackets) {
      return std::ranges::count_if(code, [&](char letter) { return brackets.contains(letter); });
    };
    return count("({[") - count(")}]");
  }
  [[nodiscard]] bool has(const std::string& pattern) const { return std::regex_search(code, std::regex(pattern)); }
  [[nodiscard]] bool is_statement() const { return code.ends_with(';') && brackets_opened() == 0; }
};

class Source {
 public:
  explicit Source(const source_line& place) : file_(place.file), lines_(lines_of(place.file)) {}

  /// Empty if there is no such line, or it is too long to be written by hand.
  Line operator[](int number) const {
    constexpr std::size_t kLongest = 400;
    const auto index = static_cast<std::size_t>(number - 1);
    if (index >= lines_.size() || lines_[index].size() > kLongest) return {};
    const std::string& text = lines_[index];
    const std::size_t begin = std::min(text.find_first_not_of(" \t"), text.size());
    const std::string code = boost::trim_right_copy(text.substr(begin, text.find("//") - begin));
    return {text.substr(0, begin), code, text.substr(begin + code.size())};
  }

  /// Not so after `if (...)` with no brace, nor in the middle of a statement.
  [[nodiscard]] bool takes_statement_before(int number) const {
    --number;
    while (number > 0 && ((*this)[number].code.empty() || (*this)[number].code.starts_with('#'))) --number;
    return (*this)[number].has("[;{}]$");
  }
  [[nodiscard]] Fix replace(int number, std::string text) const { return {{file_, number, std::move(text)}}; }

 private:
  std::string file_;
  std::vector<std::string> lines_;
};

std::string as_pattern(const std::string& text) { return std::regex_replace(text, std::regex(R"([^\w\s])"), R"(\$&)"); }

/// The code with the scope that it names made `needed`.
std::string with_named_scope(const std::string& code, scope needed) {
  const auto name = [&](const char* block) {
    return needed == scope::system ? "system" : needed == scope::device ? "device" : block;
  };
  // A wider scope on the same line stays as it is.
  const char* device = needed == scope::system ? "|device" : "";
  std::string changed = code;
  for (const auto& [start, block] :
       {std::pair(R"(\b(thread_scope_|scope::)(?:thread|warp|block)", "block"),
        std::pair(R"(\b(memory_scope(?:_|::))(?:work_item|sub_group|work_group)", "work_group")}) {
    changed = std::regex_replace(changed, std::regex(fmt::format(R"({}{})\b)", start, device)),
                                 std::string("$1") + name(block));
  }
  return changed;
}

struct Update {
  std::string before, after;  ///< on its line
  std::string target, operation, operand;
};

/// Reads `x = v`, `x += v`, `x = x + v`, `x++` and their kin, by themselves or as the body of something on their line.
std::optional<Update> update_in(const Line& line) {
  std::string code = line.code;
  std::smatch part;
  const bool is_in_braces = std::regex_match(line.code, part, std::regex(R"(([^{}]*\)\s*\{\s*)([^{}]*;)(\s*\};?))"));
  std::string before = is_in_braces ? part.str(1) : "";
  const std::string after = is_in_braces ? part.str(3) : "";
  if (is_in_braces) code = part[2];
  if (std::regex_search(code, std::regex(R"(^(if|for)\s*\()"))) {
    std::size_t start = code.find('(') + 1;
    for (int depth = 1; depth > 0 && start < code.size(); ++start)
      depth += code[start] == '(' ? 1 : code[start] == ')' ? -1 : 0;
    start = std::min(code.find_first_not_of(" \t", start), code.size());
    before += code.substr(0, start);
    code.erase(0, start);
  }
  if (line.brackets_opened() != 0) return std::nullopt;
  const std::string place = R"((\*?\w+(?:\[[^;=]+\]|\.\w+|->\w+)*|\(\*\w+\)))";
  const auto is = [&](const std::string& pattern) { return std::regex_match(code, part, std::regex(pattern)); };
  if (is(place + R"(\s*=\s*\1\s*([-+])\s*([\w.]+(?:\[[^;\]]+\])*);)") ||
      is(place + R"(\s*([-+&|^]?)=\s*([^;=][^;]*);)")) {
    // In `a = 1, b = 2;` the operand ends at the comma.
    if (std::regex_search(part.str(3), std::regex(R"(,[^)\]}]*$|,[^()]*[^=!<>]=[^=])"))) return std::nullopt;
    // Any other use of the old value would stay a plain read.
    if (std::regex_search(part.str(3), std::regex("(^|\\W)" + as_pattern(part[1]) + "(\\W|$)"))) return std::nullopt;
    return Update{before, after, part[1], part[2], part[3]};
  }
  if (is(R"(([-+])\1)" + place + ';')) return Update{before, after, part[2], part[1], "1"};
  if (is(place + R"(([-+])\2;)") && !code.starts_with('*')) return Update{before, after, part[1], part[2], "1"};
  return std::nullopt;
}

}  // namespace

Fix fence_before(const source_line& signal, const std::string& fence) {
  const Source source(signal);
  const Line line = source[signal.line];
  if (line.code.empty() || line.has(R"(^(\}|else\b|case\b)|\b(__device__|__global__|WARPCHECK_\w+)\b)")) return {};
  if (source.takes_statement_before(signal.line))
    return source.replace(signal.line, fmt::format("{}{};\n{}", line.indent, fence, line.whole()));
  const bool is_body = line.is_statement() && source[signal.line - 1].has(R"(^(if|for|while)\b.*\)$|\belse$)");
  return is_body ? source.replace(signal.line, line.with(fmt::format("{{ {}; {} }}", fence, line.code))) : Fix();
}

Fix fence_after(const source_line& read, const std::string& fence) {
  constexpr int kLongestLoop = 8;
  const Source source(read);
  const Line line = source[read.line];
  const auto after = [&](int number, const std::string& indent) {
    return source.replace(number, fmt::format("{}\n{}{};", source[number].whole(), indent, fence));
  };
  if (line.has(R"(\b(return|__device__|__global__|WARPCHECK_\w+)\b)") && !line.has(R"(^if\b.*\)\s*return;$)"))
    return {};
  if (line.has(R"(^(\} else )?if\b.*\{$)")) return after(read.line, line.indent + "  ");
  if (line.has(R"(^\}\s*while\b.*;$)")) return after(read.line, line.indent);
  if (!source.takes_statement_before(read.line) || line.code.starts_with('}')) return {};
  std::ptrdiff_t depth = 0;
  for (int number = read.line; number < read.line + kLongestLoop && depth >= 0; ++number) {
    depth += source[number].brackets_opened();
    if (depth == 0 && source[number].has("[;}]$"))
      return source[number + 1].has(R"(^else\b)") ? Fix() : after(number, line.indent);
  }
  return {};
}

Fix widen(const source_line& narrow, scope needed) {
  const Source source(narrow);
  const Line line = source[narrow.line];
  const std::regex suffixed(R"(\b(atomic[A-Z][A-Za-z]+|__threadfence)(?:_block)?(?=\s*\())");
  const std::string code =
      std::regex_replace(with_named_scope(line.code, needed), suffixed, needed == scope::system ? "$1_system" : "$1");
  if (code != line.code) return source.replace(narrow.line, line.with(code));

  // The scope may be part of a type, which is declared further up.
  const std::regex declaration(R"(^(?:using|.*\bauto)\s+(\w+)\s*=|>\s*&?\s*(\w+)\s*[({;=,)])");
  std::string names = line.code;
  for (int number = narrow.line - 1; number > 0; --number) {
    const Line above = source[number];
    std::smatch declared;
    if (!std::regex_search(above.code, declared, declaration) &&
        !std::regex_search(above.code, declared, std::regex(R"(^(?:const )?[A-Z]\w*\s+(\w+)[({]())")))
      continue;
    if (!std::regex_search(names, std::regex("\\b" + declared.str(1) + declared.str(2) + "\\b"))) continue;
    if (const std::string wider = with_named_scope(above.code, needed); wider != above.code)
      return source.replace(number, above.with(wider));
    names = above.code;
  }
  return {};
}

Fix make_atomic(const source_line& store, abi::dialect spoken) {
  static const std::map<std::string, std::pair<std::string_view, std::string_view>> names{
      {"+", {"add", "Add"}}, {"-", {"sub", "Add"}}, {"&", {"and", "And"}},
      {"|", {"or", "Or"}},   {"^", {"xor", "Xor"}}, {"", {"store", "Exch"}}};
  const Source source(store);
  const std::optional<Update> update = update_in(source[store.line]);
  if (!update) return {};
  const std::string& target = update->target;
  const std::string& operation = update->operation;
  const std::string& operand = update->operand;
  const auto& [name, cuda_name] = names.at(operation);
  const auto becomes = [&](const std::string& call) {
    return source.replace(store.line, source[store.line].with(update->before + call + ';' + update->after));
  };

  if (spoken == abi::dialect::lambdas)
    return becomes(fmt::format("warpcheck::atomic_{}({}, {})", name, target, operand));
  if (spoken == abi::dialect::sycl) {
    return becomes(
        fmt::format("sycl::atomic_ref<std::remove_reference_t<decltype(({0}))>, sycl::memory_order::relaxed, "
                    "sycl::memory_scope::device>({0}) {1}= {2}",
                    target, operation, operand));
  }
  if (operation.empty() && spoken == abi::dialect::cuda) {
    Fix atomic_store =
        becomes(fmt::format("cuda::atomic_ref({}).store({}, cuda::memory_order_relaxed)", target, operand));
    int first_code = 1;
    while (first_code < store.line && source[first_code].code.empty()) ++first_code;
    if (read_file(store.file).contains("<cuda/atomic>")) return atomic_store;
    return together(source.replace(first_code, "#include <cuda/atomic>\n" + source[first_code].whole()), atomic_store);
  }
  // There is no atomicSub for floats.
  return becomes(fmt::format("atomic{}({}, {})", cuda_name, target.starts_with('*') ? target.substr(1) : '&' + target,
                             operation == "-" ? "-(" + operand + ')' : operand));
}

Fix join_update(const source_line& load, const source_line& update) {
  const Source source(load);
  const Line loading = source[load.line];
  const Line updating = source[update.line];
  if (load.file != update.file || load.line >= update.line || loading.indent != updating.indent ||
      !loading.is_statement() || loading.has(R"(^(if|for|while)\b)"))
    return {};
  for (int number = load.line; number < update.line; ++number) {
    const Line line = source[number];
    if (!line.code.empty() && (line.indent != loading.indent || line.has(R"(\b(return|break|continue|goto)\b)")))
      return {};
  }

  std::string call = updating.code.substr(0, updating.code.size() - 1);
  std::string target;
  std::smatch part;
  if (const auto counted = update_in(updating);
      counted && counted->before.empty() && (counted->operation == "+" || counted->operation == "-")) {
    target = counted->target;
    call = fmt::format("{}.fetch_{}({})", target, counted->operation == "+" ? "add" : "sub", counted->operand);
  } else if (std::regex_match(
                 updating.code, part,
                 std::regex(R"((\w+)\.fetch_(?:add|sub)\(.*\);|[\w:]*atomic(?:Add|Sub|_add|_sub)\(&?([^,]+),.*\);)"))) {
    target = part.str(1) + part.str(2);
  } else {
    return {};
  }
  // The operand moves up with the call, so it must not be something that is worked out on the way.
  for (int number = load.line; number < update.line; ++number) {
    const std::string code = source[number].code;
    if (std::regex_search(code, part, std::regex(R"((\w+)\s*[-+*]?=[^=])")) &&
        std::regex_search(call, std::regex("\\b" + part.str(1) + "\\b")))
      return {};
  }

  const std::string name = as_pattern(target);
  const bool is_object = call.starts_with(target + '.');
  const std::regex loads(is_object
                             ? fmt::format(R"(\b{}\b(?:\.load\([^()]*\))?)", name)
                             : fmt::format(R"([\w:]*atomic_load\({0}\)|\*\(volatile [\w ]+\*\)\s*&?{0}(?!\w))", name));
  if (!std::regex_search(loading.code, part, loads) || std::regex_search(part.suffix().str(), loads)) return {};
  return together(source.replace(load.line, loading.with(part.prefix().str() + call + part.suffix().str())),
                  source.replace(update.line, ""));
}

Fix together(Fix one, const Fix& other) {
  if (one.empty() || other.empty()) return {};
  for (const edit& change : other) {
    const auto twin = std::ranges::find_if(
        one, [&](const edit& known) { return known.file == change.file && known.line == change.line; });
    if (twin == one.end()) {
      one.push_back(change);
    } else if (twin->text != change.text) {
      return {};
    }
  }
  return one;
}

}  // namespace warpcheck::sim
