#pragma once

#include <doctest/doctest.h>
#include <warpcheck/warpcheck.hpp>

#include <set>
#include <string>

namespace test {

using namespace warpcheck;

/// Such as "data-race", "warning data-race" or "incomplete"; "clean" if the report is empty.
inline std::string verdict(const report& found) {
  std::set<std::string> parts;
  for (const finding& each : found.findings()) {
    parts.insert((each.severity == severity::warning ? "warning " : "") + std::string(name_of(each.kind)));
  }
  if (!found.gaps().empty()) parts.insert("incomplete");
  std::string joined;
  for (const std::string& part : parts) joined += (joined.empty() ? "" : ", ") + part;
  return joined.empty() ? "clean" : joined;
}

inline bool mentions(const report& found, std::string_view words) { return found.text().contains(words); }

/// A grid of this many blocks of this size always uses several workers.
inline constexpr unsigned kLargeGrid = 64;
inline constexpr unsigned kBlock = 256;

inline device on_four_workers() { return device({.jobs = 4}); }

}  // namespace test

#define CHECK_VERDICT(launch, expected)          \
  do {                                           \
    const warpcheck::report& checked = (launch); \
    INFO(checked.text());                        \
    CHECK(test::verdict(checked) == (expected)); \
  } while (false)
