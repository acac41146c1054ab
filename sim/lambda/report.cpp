#include <warpcheck/report.hpp>

#include <utility>

#include "sim/report/json.hpp"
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

bool report::clean() const {
  const bool has_warning = !findings().empty() || !notices().empty();
  return gaps().empty() && !sim::has_error(read()) && !(has_warning && sim::simulator().options().strict);
}

std::string report::text() const { return sim::render_text(read()); }
std::string report::json() const { return sim::json_text(sim::json_of(read())); }

}  // namespace warpcheck
