#include <warpcheck/report.hpp>

#include <algorithm>
#include <utility>

#include "sim/report/render.hpp"
#include "sim/runtime/simulator.hpp"

namespace warpcheck {

report::report(results found, bool already_printed) : results_(std::move(found)), read_(already_printed) {}

report::report(report&& other) noexcept
    : results_(std::move(other.results_)), read_(std::exchange(other.read_, true)) {}

report& report::operator=(report&& other) noexcept {
  std::swap(results_, other.results_);
  std::swap(read_, other.read_);
  return *this;
}

report::~report() {
  if (!read_) sim::simulator().reporter().add(std::move(results_));
}

const results& report::read() const {
  read_ = true;
  return results_;
}

bool report::clean() const {
  const bool has_warning = !findings().empty() || !notices().empty();
  return gaps().empty() && !sim::has_error(read()) && !(has_warning && sim::simulator().options().strict);
}

bool report::has(finding_kind kind) const {
  return std::ranges::any_of(
      findings(), [&](const finding& found) { return found.kind == kind && found.severity == severity::error; });
}

const std::vector<finding>& report::findings() const { return read().findings; }
const std::vector<std::string>& report::gaps() const { return read().gaps; }
const std::vector<std::string>& report::notices() const { return read().notices; }
std::string report::text() const { return sim::render_text(read()); }
std::string report::json() const { return sim::render_json(read()); }

}  // namespace warpcheck
