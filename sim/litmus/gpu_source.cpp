#include "sim/litmus/gpu_source.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "models/models.hpp"
#include "sim/explore/search.hpp"
#include "sim/litmus/interpreter.hpp"

namespace warpcheck::litmus {
namespace {

using Kind = Instruction::Kind;

bool is_barrier(const Instruction& each) { return each.kind == Kind::arrive || each.kind == Kind::barrier; }

void collect_terms(const Condition& condition, std::map<std::string, Term>& terms) {
  for (const Term& term : condition.terms) {
    if (!term.operand.name.empty()) terms[name_of(term)] = term;
  }
  for (const Condition& part : condition.parts) collect_terms(part, terms);
}

/// A GPU's barrier counts warps, and so waits for ever if a member comes less often than the others.
bool barriers_are_safe(const Test& test) {
  std::map<std::pair<std::uint64_t, Value>, std::ptrdiff_t> uses;
  for (const Thread& thread : test.threads) {
    for (const Instruction& each : thread.code) {
      if (!is_barrier(each)) continue;
      const auto count = std::ranges::count_if(thread.code, [&](const Instruction& other) {
        return is_barrier(other) && other.first.number == each.first.number;
      });
      if (uses.try_emplace({thread.placement.block, each.first.number}, count).first->second != count ||
          each.first.number > 15 || (each.kind == Kind::arrive && count > 1) ||
          std::ranges::count(thread.code, Kind::jump, &Instruction::kind) > 0) {
        return false;
      }
    }
  }
  if (uses.empty()) return true;
  bool can_deadlock = false;
  Interpreter program(test);
  explore::Search search(program, models::kPtx, {},
                         [&](const explore::Leaf& leaf) { return !(can_deadlock = leaf.is_deadlock); });
  search.work();
  return !can_deadlock && search.gaps().empty();
}

std::string spell(const Operand& operand) {
  return operand.name.empty() ? fmt::format("Value({}ULL)", operand.number) : "r_" + operand.name;
}

std::string spell_access(const Instruction& each) {
  static const std::map<std::string_view, std::string_view> updates{
      {"exch", "exchange"}, {"and", "bit_and"}, {"or", "bit_or"}, {"xor", "bit_xor"}};
  const auto how = [&](memory_order order) {
    return fmt::format("memory_order({}), scope({})", static_cast<int>(order), static_cast<int>(each.reach));
  };
  const std::string cell = fmt::format("cells[{}]", each.location);
  const std::string first = spell(each.first);
  if (each.kind == Kind::fence) return fmt::format("fence({})", how(each.order));
  if (each.kind == Kind::load)
    return each.is_strong ? fmt::format("atomic_read({}, {})", cell, how(detail::order_for_load(each.order)))
                          : fmt::format("weak_load({})", cell);
  if (each.kind == Kind::store) {
    return each.is_strong
               ? fmt::format("atomic_write({}, {}, {})", cell, first, how(detail::order_for_store(each.order)))
               : fmt::format("weak_store({}, {})", cell, first);
  }
  if (each.name == "cas")
    return fmt::format("atomic_swap_if({}, {}, {}, memory_order({}), {})", cell, first, spell(each.second),
                       static_cast<int>(each.order), how(each.order));
  return fmt::format("atomic_update(operation::{}, {}, {}, {})",
                     updates.contains(each.name) ? updates.at(each.name) : each.name, cell, first, how(each.order));
}

std::string spell(const Instruction& each, const Interpreter& program, unsigned thread) {
  static const std::map<std::string_view, std::string_view> symbols{
      {"add", "+"},  {"sub", "-"},  {"mul", "*"}, {"div", "/"},  {"and", "&"}, {"or", "|"},  {"xor", "^"},
      {"beq", "=="}, {"bne", "!="}, {"blt", "<"}, {"ble", "<="}, {"bgt", ">"}, {"bge", ">="}};
  const std::string assign = each.target.empty() ? "" : fmt::format("r_{} = ", each.target);
  const std::string expression = symbols.contains(each.name) ? fmt::format("{} {} {}", spell(each.first),
                                                                           symbols.at(each.name), spell(each.second))
                                                             : "true";
  switch (each.kind) {
    case Kind::set: return assign + spell(each.first);
    case Kind::compute: return assign + expression;
    case Kind::label: return fmt::format("p{}_{}:", thread, each.target);
    case Kind::jump:
      return fmt::format("if ({}) {{ if (++jumps > kMostJumps) return false; goto p{}_{}; }}", expression, thread,
                         each.target);
    case Kind::arrive:
    case Kind::barrier:
      return fmt::format(R"(asm volatile("barrier.{} {}, {};" ::: "memory"))",
                         each.kind == Kind::arrive ? "arrive" : "sync", each.first.number,
                         32 * std::popcount(program.members_of(thread, each.first.number)));
    default: return assign + spell_access(each);
  }
}

std::string spell_thread(const Test& test, unsigned number) {
  const Thread& thread = test.threads[number];
  std::map<std::string, Value> registers = thread.registers;
  std::string code;
  const Interpreter program(test);
  for (const Instruction& each : thread.code) {
    if (each.kind < Kind::label) registers.try_emplace(each.target);
    registers.try_emplace(each.first.name);
    registers.try_emplace(each.second.name);
    code += fmt::format("      {};\n", spell(each, program, number));
  }
  registers.erase("");
  std::size_t index = 0;
  for (const auto& [name, term] : terms_of(test)) {
    if (term.thread == number) code += fmt::format("      terms[{}] = r_{};\n", index, term.operand.name);
    ++index;
  }
  for (const auto& [name, value] : registers)
    code.insert(0, fmt::format("      Value r_{} = {};\n", name, spell({{}, value})));
  return code;
}

std::string spell_test(const Test& test, std::size_t number) {
  std::map<std::uint64_t, std::pair<std::size_t, unsigned>> blocks;
  std::string threads;
  std::string seated;
  unsigned seats = 0;
  for (unsigned thread = 0; thread < test.threads.size(); ++thread) {
    auto& [block, taken] = blocks.try_emplace(test.threads[thread].placement.block, blocks.size(), 0).first->second;
    const std::string here = fmt::format("(block == {} && seat == {})", block, taken++);
    seats = std::max(seats, taken);
    seated += here + " || ";
    threads += fmt::format("    if {} {{\n{}    }}\n", here, spell_thread(test, thread));
  }
  std::string initial;
  for (const auto& [location, value] : test.initial_values)
    initial += fmt::format("location == {} ? {} : ", location, spell({{}, value}));
  std::string finals;
  std::size_t index = 0;
  for (const auto& [name, term] : terms_of(test)) {
    if (!term.thread) finals += fmt::format("terms[{}] = *cells[{}]; ", index, test.location_of(name));
    ++index;
  }
  return fmt::format(R"(struct Test{} {{
  static constexpr unsigned kBlocks = {}, kSeats = {}, kThreads = {}, kLocations = {}, kTerms = {};
  __device__ static Value initial(unsigned location) {{ return {}0; }}
  __device__ static bool is_seated(unsigned block, unsigned seat) {{ return {}false; }}
  __device__ static void finish(Value** cells, Word* terms) {{ {}}}
  __device__ __forceinline__ static bool run(unsigned block, unsigned seat, Value** cells, Word* terms) {{
    unsigned jumps = 0;
{}    return true;
  }}
}};
)",
                     number, blocks.size(), seats, test.threads.size(), test.locations.size(), index, initial, seated,
                     finals, threads);
}

}  // namespace

std::map<std::string, Term> terms_of(const Test& test) {
  std::map<std::string, Term> terms;
  collect_terms(test.condition, terms);
  return terms;
}

std::string why_not_on_gpu(const Test& test) {
  if (test.threads.size() > 32) return "it has more than 32 threads";
  for (const Thread& thread : test.threads) {
    if (thread.placement.device != test.threads.front().placement.device) return "it needs more than one GPU";
    for (const Instruction& each : thread.code) {
      if (each.kind == Kind::update && (each.name == "mul" || each.name == "div"))
        return "a GPU has no atomic " + each.name;
    }
  }
  return barriers_are_safe(test) ? "" : "its barriers might hang a GPU";
}

std::string gpu_source(std::span<const Test> tests) {
  std::string types;
  std::string calls;
  for (std::size_t number = 0; number < tests.size(); ++number) {
    types += spell_test(tests[number], number);
    calls += fmt::format("  run_test<Test{}>(writer);\n", number);
  }
  return fmt::format(
      "#include <litmus.cuh>\nnamespace warpcheck::recorder {{\n{}}}\n"
      "int main() {{\n  using namespace warpcheck::recorder;\n  Writer writer;\n{}}}\n",
      types, calls);
}

}  // namespace warpcheck::litmus
