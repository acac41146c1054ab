#include "sim/litmus/interpreter.hpp"

#include <fmt/format.h>
#include <warpcheck/relation.hpp>

#include <algorithm>

namespace warpcheck::litmus {
namespace {

using explore::Step;
using Kind = Instruction::Kind;

Value compute(std::string_view name, Value first, Value second) {
  const auto left = static_cast<std::int64_t>(first);
  const auto right = static_cast<std::int64_t>(second);
  if (name == "add") return first + second;
  if (name == "sub") return first - second;
  if (name == "mul") return first * second;
  if (name == "div") return right == 0 ? ~Value{0} : right == -1 ? -first : static_cast<Value>(left / right);
  if (name == "and") return first & second;
  if (name == "or") return first | second;
  if (name == "xor") return first ^ second;
  if (name == "min") return left < right ? first : second;
  if (name == "max") return left < right ? second : first;
  return second;
}

bool jumps(std::string_view name, Value first, Value second) {
  const auto order = static_cast<std::int64_t>(first) <=> static_cast<std::int64_t>(second);
  if (std::is_lt(order)) return name != "beq" && name != "bgt" && name != "bge";
  if (std::is_gt(order)) return name != "beq" && name != "blt" && name != "ble";
  return name != "bne" && name != "blt" && name != "bgt";
}

/// One run of one thread.
class Machine {
 public:
  Machine(const Thread& thread, std::span<const Value> inputs) : thread_(&thread), inputs_(inputs) {
    for (const auto& [name, value] : thread.registers) registers_[name] = {value, 0};
  }

  std::vector<Step> run() {
    constexpr unsigned kMostInstructions = 100000;
    for (unsigned count = 0; next_ < thread_->code.size(); ++count) {
      const Instruction& instruction = thread_->code[next_++];
      if (count == kMostInstructions || steps_.size() > max_events) {
        steps_.push_back(
            {.kind = Step::Kind::fail, .origin = instruction.line, .text = "this loop goes on too long to explore"});
        return std::move(steps_);
      }
      if (!execute(instruction)) return std::move(steps_);
    }
    Step& end = steps_.emplace_back();
    for (const auto& [name, held] : registers_) end.text += fmt::format(" {}={}", name, held.value);
    return std::move(steps_);
  }

 private:
  /// A value, and the reads that it comes from, by their number in the thread.
  struct Held {
    Value value = 0;
    event_set sources = 0;
  };
  /// Since the thread last passed a label.
  struct Iteration {
    std::map<std::string, Held> registers;  ///< as they were then
    std::size_t reads = 0;
    bool has_effect = false;
  };

  Held get(const Operand& operand) { return operand.name.empty() ? Held{operand.number} : registers_[operand.name]; }
  void note_effect() {
    for (auto& [label, iteration] : iterations_) iteration.has_effect = true;
  }

  Step& add(Step::Kind kind, const Instruction& from) {
    return steps_.emplace_back(Step{.kind = kind,
                                    .location = from.location,
                                    .order = from.order,
                                    .reach = from.reach,
                                    .is_strong = from.is_strong,
                                    .is_update = from.kind == Kind::update,
                                    .order_on_failure = from.order,
                                    .origin = from.line});
  }
  void write(const Instruction& from, Held held) {
    Step& step = add(Step::Kind::write, from);
    step.value = held.value;
    step.is_reduction = from.kind == Kind::update && from.target.empty();
    step.sources = held.sources | control_;
  }

  bool read(const Instruction& from) {
    const Held first = get(from.first);
    const Held second = get(from.second);
    Step& step = add(Step::Kind::read, from);

    if (from.name == "cas") step.expected = first.value;
    if (reads_ == inputs_.size()) return false;
    const Held found{inputs_[reads_], only(reads_)};
    ++reads_;
    if (!from.target.empty()) registers_[from.target] = found;
    if (from.kind == Kind::load || (from.name == "cas" && found.value != first.value)) return true;
    const Value value = from.name == "cas" ? second.value : compute(from.name, found.value, first.value);
    write(from, {value, found.sources | first.sources | second.sources});
    if (value != found.value) note_effect();
    return true;
  }

  bool pass_label(const Instruction& label) {
    const auto last = iterations_.find(label.target);
    const auto is_unchanged = [&](const auto& now) {
      return last->second.registers[now.first].value == now.second.value;
    };
    if (last != iterations_.end() && !last->second.has_effect && std::ranges::all_of(registers_, is_unchanged)) {
      add(Step::Kind::spin, label).value = reads_ - last->second.reads;
      return false;
    }
    iterations_[label.target] = {.registers = registers_, .reads = reads_};
    return true;
  }

  /// False if the run stops here.
  bool execute(const Instruction& instruction) {
    if (instruction.kind == Kind::load || instruction.kind == Kind::update) return read(instruction);
    if (instruction.kind == Kind::label) return pass_label(instruction);
    const Held first = get(instruction.first);
    const Held second = get(instruction.second);
    switch (instruction.kind) {
      case Kind::set:
      case Kind::compute:
        registers_[instruction.target] = {
            instruction.kind == Kind::set ? first.value : compute(instruction.name, first.value, second.value),
            first.sources | second.sources};
        break;
      case Kind::store:
        write(instruction, first);
        note_effect();
        break;
      case Kind::fence: add(Step::Kind::fence, instruction); break;
      case Kind::jump:
        control_ |= first.sources | second.sources;
        if (!jumps(instruction.name, first.value, second.value)) break;
        for (next_ = 0; thread_->code[next_].kind != Kind::label || thread_->code[next_].target != instruction.target;)
          ++next_;
        break;
      default:
        add(instruction.kind == Kind::arrive ? Step::Kind::arrive : Step::Kind::barrier, instruction).location =
            first.value;
        note_effect();
    }
    return true;
  }

  const Thread* thread_;
  std::span<const Value> inputs_;
  std::size_t next_ = 0;
  std::size_t reads_ = 0;
  event_set control_ = 0;
  std::map<std::string, Held> registers_;
  std::map<std::string, Iteration> iterations_;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<explore::Placement> Interpreter::threads() const {
  std::vector<explore::Placement> placements(test_->threads.size());
  std::ranges::transform(test_->threads, placements.begin(), &Thread::placement);
  return placements;
}

std::vector<Step> Interpreter::run(unsigned thread, std::span<const Value> inputs) {
  return Machine(test_->threads[thread], inputs).run();
}

Value Interpreter::initial_value(explore::Location location) {
  const auto given = test_->initial_values.find(location);
  return given == test_->initial_values.end() ? 0 : given->second;
}

explore::ThreadSet Interpreter::members_of(unsigned thread, explore::Location barrier) const {
  const explore::Placement& own = test_->threads[thread].placement;
  const auto names_it = [&](const Instruction& each) {
    return (each.kind == Kind::arrive || each.kind == Kind::barrier) && each.first.number == barrier;
  };
  explore::ThreadSet members = 0;
  for (std::size_t index = 0; index < test_->threads.size(); ++index) {
    const Thread& other = test_->threads[index];
    if (other.placement.block == own.block && other.placement.device == own.device &&
        std::ranges::any_of(other.code, names_it)) {
      members |= explore::ThreadSet{1} << index;
    }
  }
  return members;
}

bool Interpreter::depends(const explore::Node& write, const explore::Node& read) {
  return has(write.step.sources, read.inputs().size());
}

std::string Interpreter::describe(const explore::Node& node) const {
  return fmt::format("P{} at line {}", node.thread, node.step.origin);
}

Value Interpreter::register_at(const explore::Node& end, const std::string& name) {
  const std::size_t found = end.step.text.find(' ' + name + '=');
  return found == std::string::npos ? 0 : std::strtoull(end.step.text.c_str() + found + name.size() + 2, nullptr, 10);
}

}  // namespace warpcheck::litmus
