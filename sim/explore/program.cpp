#include "sim/explore/program.hpp"

#include <warpcheck/relation.hpp>

#include <algorithm>
#include <array>
#include <utility>

namespace warpcheck::explore {

std::vector<Value> Node::inputs() const {
  std::vector<Value> values;
  for (const Node* node = this; node->parent != nullptr; node = node->parent) {
    if (node->parent->step.kind == Step::Kind::read) values.push_back(node->input);
  }
  std::ranges::reverse(values);
  return values;
}

std::unique_ptr<Node> Program::grow(unsigned thread, const Node* node, Value input) {
  std::size_t known = 0;
  for (const Node* earlier = node; earlier != nullptr; earlier = earlier->parent) ++known;
  std::vector<Value> inputs;
  if (node != nullptr) {
    inputs = node->inputs();
    inputs.push_back(input);
  }
  std::vector<Step> steps = run(thread, inputs);
  if (steps.size() <= known)
    steps.resize(known + 1, {.kind = Step::Kind::fail, .text = "a thread does not repeat its steps"});

  std::unique_ptr<Node> first;
  for (std::size_t index = known; index < steps.size(); ++index) {
    auto made = std::make_unique<Node>();
    made->step = std::move(steps[index]);
    made->thread = thread;
    made->parent = node;
    made->input = std::exchange(input, 0);
    node = (first ? node->children.emplace_back(std::move(made)) : first = std::move(made)).get();
  }
  return first;
}

const Node& Program::first_step(unsigned thread) {
  const std::scoped_lock lock(mutex_);
  if (!roots_.at(thread)) roots_[thread] = grow(thread, nullptr, 0);
  return *roots_[thread];
}

const Node& Program::step_after(const Node& node, Value input) {
  if (node.step.kind != Step::Kind::read) return *node.children.front();
  const std::scoped_lock children(node.lock);
  for (const auto& child : node.children) {
    if (child->input == input) return *child;
  }
  const std::scoped_lock lock(mutex_);
  return *node.children.emplace_back(grow(node.thread, &node, input));
}

Value Program::initial(Location location) {
  const std::scoped_lock lock(mutex_);
  return initial_value(location);
}

bool Program::depends(const Node& write, const Node& read) {
  // The later reads get what they got before, as far as they are still made.
  std::vector<std::pair<Location, Value>> later_reads;
  for (const Node* node = &write; node != &read; node = node->parent) {
    if (node->parent->step.kind == Step::Kind::read) later_reads.emplace_back(node->parent->step.location, node->input);
  }
  const Value actual = later_reads.back().second;
  later_reads.pop_back();
  const auto still_writes = [&](Value other) {
    auto unused = later_reads;
    const Node* node = &step_after(read, other);
    for (std::size_t steps = 0; node->step.kind < Step::Kind::end && steps < max_events; ++steps) {
      const Step& step = node->step;
      if (step.kind == Step::Kind::write && step.location == write.step.location && step.value == write.step.value)
        return true;
      Value input = 0;
      if (step.kind == Step::Kind::read) {
        const auto same =
            std::find_if(unused.rbegin(), unused.rend(), [&](const auto& made) { return made.first == step.location; });
        input = same != unused.rend() ? same->second : initial(step.location);
        if (same != unused.rend()) unused.erase(std::next(same).base());
      }
      node = &step_after(*node, input);
    }
    return false;
  };
  return !std::ranges::all_of(std::array{initial(read.step.location), actual ^ 1U}, still_writes);
}

}  // namespace warpcheck::explore
