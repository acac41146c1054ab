#include <fmt/format.h>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <charconv>
#include <utility>

#include "sim/driver/unsupported.hpp"
#include "sim/litmus/test.hpp"
#include "sim/options/options.hpp"

namespace warpcheck::litmus {
namespace {

using Kind = Instruction::Kind;
using Names = std::initializer_list<std::string_view>;

bool is_one_of(std::string_view word, Names names) { return std::ranges::find(names, word) != names.end(); }
bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_word_letter(char letter) { return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_'; }

class Parser {
 public:
  Parser(std::string_view text, const std::string& file) : text_(text), file_(&file) {}

  Test run() {
    if (!accept("PTX") && !accept("ptx")) fail("a litmus test starts with `PTX` and its name");
    const std::size_t name_start = std::exchange(at_, std::min(text_.find('\n', at_), text_.size()));
    test_.name = boost::trim_copy(std::string(text_.substr(name_start, at_ - name_start)));

    initial_state();
    thread_headers();
    while (!looks_at("exists") && !looks_at("~") && !looks_at("forall")) row();
    check_labels();
    const bool is_negated = accept("~");
    test_.quantifier = accept("forall") ? Test::Quantifier::always
                       : is_negated     ? Test::Quantifier::never
                                        : Test::Quantifier::exists;
    if (test_.quantifier != Test::Quantifier::always) expect("exists");
    test_.condition = disjunction(0);
    accept(";");
    skip_space();
    if (at_ < text_.size()) fail("expected the end of the file");
    return std::move(test_);
  }

 private:
  [[nodiscard]] unsigned line() const {
    return 1 + static_cast<unsigned>(std::ranges::count(text_.substr(0, at_), '\n'));
  }
  [[noreturn]] void fail(const std::string& what) const {
    throw UsageError(fmt::format("{}:{}: {}", *file_, line(), what));
  }
  [[noreturn]] void refuse(std::string_view what) const {
    throw driver::Unsupported(fmt::format("{}:{}: warpcheck does not support {}", *file_, line(), what));
  }

  void skip_space() {
    for (;;) {
      at_ = std::min(text_.find_first_not_of(" \t\n", at_), text_.size());
      const std::string_view rest = text_.substr(at_);
      const std::string_view closer = rest.starts_with("\"")   ? "\""
                                      : rest.starts_with("(*") ? "*)"
                                      : rest.starts_with("//") ? "\n"
                                                               : "";
      if (closer.empty()) return;
      const std::size_t end = rest.find(closer, 1);
      if (end == std::string_view::npos && closer != "\n") fail("this comment does not end");
      at_ = end == std::string_view::npos ? text_.size() : at_ + end + closer.size();
    }
  }
  bool looks_at(std::string_view text) {
    skip_space();
    return text_.substr(at_).starts_with(text);
  }
  bool accept(std::string_view text) {
    if (!looks_at(text)) return false;
    at_ += text.size();
    return true;
  }
  void expect(std::string_view text) {
    if (!accept(text)) fail(fmt::format("expected `{}`", text));
  }

  std::string word() {
    skip_space();
    const std::size_t start = at_;
    while (at_ < text_.size() && is_word_letter(text_[at_])) ++at_;
    if (start == at_) fail(at_ == text_.size() ? "the file ends too soon" : "expected a name");
    return std::string(text_.substr(start, at_ - start));
  }
  Value number() {
    skip_space();
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
    if (error != std::errc()) fail("expected a number");
    at_ = static_cast<std::size_t>(end - text_.data());
    return static_cast<Value>(value);
  }
  Operand operand() {
    const bool is_number = looks_at("-") || (at_ < text_.size() && is_digit(text_[at_]));
    return is_number ? Operand{{}, number()} : Operand{word()};
  }
  explore::Location location_named(const std::string& name) {
    const explore::Location location = test_.location_of(name);
    if (location == test_.locations.size()) test_.locations.push_back(name);
    return location;
  }

  Term term() {
    Operand first = operand();
    if (!accept(":")) return {std::nullopt, std::move(first)};
    if (!first.name.empty()) {
      const char* end = first.name.data() + first.name.size();
      const auto [stop, error] = std::from_chars(first.name.data() + 1, end, first.number);
      if (!first.name.starts_with('P') || error != std::errc() || stop != end)
        fail(fmt::format("`{}` names no thread, such as P0", first.name));
    }
    if (first.number >= explore::kMaxThreads) fail(fmt::format("a test may have {} threads", explore::kMaxThreads));
    return {static_cast<unsigned>(first.number), {word()}};
  }

  void initial_state() {
    expect("{");
    while (!accept("}")) {
      const Term place = term();
      if (looks_at("@")) refuse("proxies");
      expect("=");
      if (place.thread) {
        test_.threads.resize(std::max<std::size_t>(test_.threads.size(), *place.thread + 1));
        test_.threads[*place.thread].registers[place.operand.name] = number();
      } else {
        test_.initial_values[location_named(place.operand.name)] = number();
      }
      if (looks_at("@")) refuse("proxies");
      if (!looks_at("}")) expect(";");
    }
  }

  void thread_headers() {
    std::size_t count = 0;
    do {
      if (word() != fmt::format("P{}", count)) fail(fmt::format("expected `P{}`", count));
      if (++count > explore::kMaxThreads) fail(fmt::format("a test may have {} threads", explore::kMaxThreads));
      test_.threads.resize(std::max(test_.threads.size(), count));
      explore::Placement& placement = test_.threads[count - 1].placement;
      expect("@");
      expect("cta");
      placement.block = number();
      expect(",");
      expect("gpu");
      placement.device = static_cast<unsigned>(number());
      placement.warp = static_cast<unsigned>(count);
    } while (accept("|"));
    expect(";");
    if (count < test_.threads.size())
      fail(fmt::format("the initial state names P{}, which does not exist", test_.threads.size() - 1));
  }

  void row() {
    for (Thread& thread : test_.threads) {
      if (!looks_at("|") && !looks_at(";")) thread.code.push_back(instruction());
      expect(&thread == &test_.threads.back() ? ";" : "|");
    }
  }

  void qualifiers(Instruction& made) {
    static const std::map<std::string_view, memory_order> orders{
        {"relaxed", memory_order::relaxed}, {"volatile", memory_order::relaxed}, {"acquire", memory_order::acquire},
        {"release", memory_order::release}, {"acq_rel", memory_order::acq_rel},  {"sc", memory_order::seq_cst}};
    static const std::map<std::string_view, scope> scopes{
        {"cta", scope::block}, {"gpu", scope::device}, {"sys", scope::system}};
    while (accept(".")) {
      const std::string part = word();
      if (is_one_of(part, {"proxy", "alias", "surface", "texture", "constant"})) refuse("proxies");
      if (orders.contains(part)) {
        made.order = orders.at(part);
        made.is_strong = true;
      } else if (scopes.contains(part)) {
        made.reach = scopes.at(part);
      } else if (is_one_of(part, {"weak", "sync", "arrive", "add", "sub", "mul", "div", "and", "or", "xor", "min",
                                  "max", "exch", "cas"})) {
        made.name = part;
      } else {
        fail(fmt::format("unknown qualifier `.{}`", part));
      }
    }
  }

  void access(Instruction& made, const std::string& opcode, bool is_qualified) {
    if (opcode == "ld" || opcode == "atom") {
      made.target = word();
      expect(",");
    }
    if (opcode == "ld" && !is_qualified) {
      made.kind = Kind::set;
      made.first = operand();
      return;
    }
    made.kind = opcode == "ld" ? Kind::load : opcode == "st" ? Kind::store : Kind::update;
    made.location = location_named(word());
    if (made.kind == Kind::load) return;
    expect(",");
    made.first = operand();
    if (made.kind != Kind::update) return;
    made.is_strong = true;
    if (is_one_of(made.name, {"", "weak", "sync", "arrive"})) fail("an atomic needs an operation, such as `.add`");
    if (made.name != "cas") return;
    expect(",");
    made.second = operand();
  }

  Instruction instruction() {
    const std::string opcode = word();
    Instruction made{.line = line()};
    if (accept(":")) return {.line = made.line, .target = opcode};
    if (is_one_of(opcode, {"sust", "suld", "tld", "cold", "suatom", "sured"})) refuse("proxies");
    const bool is_qualified = looks_at(".");
    qualifiers(made);
    const auto two_operands = [&] {
      made.name = opcode;
      made.first = operand();
      expect(",");
      made.second = operand();
    };
    if (is_one_of(opcode, {"ld", "st", "atom", "red"})) {
      access(made, opcode, is_qualified);
    } else if (opcode == "fence") {
      made.kind = Kind::fence;
      if (!std::exchange(made.is_strong, true)) made.order = memory_order::acq_rel;
    } else if (opcode == "bar") {
      made.kind = made.name == "arrive" ? Kind::arrive : Kind::barrier;
      made.first = operand();
      if (looks_at(",") || !made.first.name.empty()) refuse("barriers with an id of their own or a quorum");
    } else if (is_one_of(opcode, {"add", "sub", "mul", "div", "and", "or", "xor"})) {
      made.kind = Kind::compute;
      made.target = word();
      expect(",");
      two_operands();
    } else if (is_one_of(opcode, {"goto", "beq", "bne", "blt", "ble", "bgt", "bge"})) {
      made.kind = Kind::jump;
      if (opcode != "goto") {
        two_operands();
        expect(",");
      }
      made.target = word();
    } else {
      fail(fmt::format("unknown instruction `{}`", opcode));
    }
    return made;
  }

  void check_labels() const {
    for (const Thread& thread : test_.threads) {
      for (const Instruction& jump : thread.code) {
        const auto is_target = [&](const Instruction& label) {
          return label.kind == Kind::label && label.target == jump.target;
        };
        if (jump.kind == Kind::jump && std::ranges::none_of(thread.code, is_target)) {
          throw UsageError(fmt::format("{}:{}: this thread has no label `{}`", *file_, jump.line, jump.target));
        }
      }
    }
  }

  Condition disjunction(unsigned depth) {
    Condition any{.kind = Condition::Kind::any};
    do {
      Condition& all = any.parts.emplace_back();
      do all.parts.push_back(comparison(depth));
      while (accept("/\\"));
    } while (accept("\\/"));
    return any;
  }

  Condition comparison(unsigned depth) {
    constexpr unsigned kDeepest = 200;
    if (depth > kDeepest) fail("the condition is nested too deeply");
    if (accept("~") || accept("not ")) return {.kind = Condition::Kind::negation, .parts = {comparison(depth + 1)}};
    if (accept("(")) {
      Condition inner = disjunction(depth + 1);
      expect(")");
      return inner;
    }
    Condition compared{.kind = Condition::Kind::equal, .terms = {known_term()}};
    if (accept("!=")) {
      compared.kind = Condition::Kind::unequal;
    } else if (!accept("==")) {
      expect("=");
    }
    compared.terms.push_back(known_term());
    return compared;
  }

  Term known_term() {
    Term named = term();
    const std::string& name = named.operand.name;
    if (named.thread && *named.thread >= test_.threads.size())
      fail(fmt::format("there is no thread P{}", *named.thread));
    if (named.thread) {
      const Thread& thread = test_.threads[*named.thread];
      if (!thread.registers.contains(name) && std::ranges::count(thread.code, name, &Instruction::target) == 0) {
        fail(fmt::format("P{} has no register `{}`", *named.thread, name));
      }
    } else if (!name.empty() && std::ranges::count(test_.locations, name) == 0) {
      fail(fmt::format("there is no location `{}`", name));
    }
    return named;
  }

  std::string_view text_;
  const std::string* file_;
  std::size_t at_ = 0;
  Test test_;
};

}  // namespace

Test parse(std::string_view text, const std::string& file) { return Parser(text, file).run(); }

}  // namespace warpcheck::litmus
