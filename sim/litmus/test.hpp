// A PTX litmus test, in the format of Dat3M.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/explore/program.hpp"

namespace warpcheck::litmus {

using explore::Value;

/// A register, or with no name a number.
struct Operand {
  std::string name;
  Value number = 0;
};

struct Instruction {
  enum class Kind : std::uint8_t { set, compute, load, store, update, fence, arrive, barrier, label, jump };

  Kind kind = Kind::label;
  unsigned line = 0;
  std::string name;    ///< of the operation or the comparison
  std::string target;  ///< a register or a label
  explore::Location location = 0;
  Operand first, second;
  memory_order order = memory_order::relaxed;
  scope reach = scope::system;
  bool is_strong = false;
};

struct Thread {
  explore::Placement placement;
  std::map<std::string, Value> registers;
  std::vector<Instruction> code;
};

/// What a condition may name: a thread's register, a location, or a number.
struct Term {
  std::optional<unsigned> thread;
  Operand operand;
};

/// Such as "P1:r0" or "x".
inline std::string name_of(const Term& term) {
  return term.thread ? 'P' + std::to_string(*term.thread) + ':' + term.operand.name : term.operand.name;
}

struct Condition {
  enum class Kind : std::uint8_t { equal, unequal, all, any, negation };

  Kind kind = Kind::all;
  std::vector<Term> terms;
  std::vector<Condition> parts;
};

struct Test {
  enum class Quantifier : std::uint8_t { exists, never, always };

  std::string name;
  std::vector<std::string> locations;
  std::map<explore::Location, Value> initial_values;
  std::vector<Thread> threads;
  Quantifier quantifier = Quantifier::exists;
  Condition condition;

  /// `locations.size()` if there is none of this name.
  [[nodiscard]] explore::Location location_of(const std::string& location) const {
    return static_cast<explore::Location>(std::ranges::find(locations, location) - locations.begin());
  }
};

/// Such as "P1:r0=1 x=0".
std::string spell_state(const std::map<std::string, Value>& values);

/// Throws UsageError for bad syntax and driver::Unsupported for proxies and quorum barriers, with the file and line.
Test parse(std::string_view text, const std::string& file);

}  // namespace warpcheck::litmus
