// A shadow record is one word that says who accessed a cell, when, and from which line:
//
//   one access   [ tick: 37 ][ thread: 10 ][ site: 15 ][ marked ][ 0 ]
//   a set        [ tick: 37 ][ index of its first node: 26      ][ 1 ]
//
// In global memory a tick is [ serial: 30 ][ time: 7 ]; a block whose time passes 127 takes a further serial for each
// such lap. In shared memory it is the slot's own clock, which runs on from block to block. Either way old records
// compare low, so one comparison shows that a record no longer matters. A set has the highest tick of its members.
#pragma once

#include "sim/engine/running.hpp"
#include "sim/memory/arena.hpp"
#include "sim/order/keys.hpp"
#include "sim/order/site.hpp"

namespace warpcheck::sim {

/// An access in the act, or one whose check was put off.
struct Event {
  Offset offset;
  std::size_t size;
  SiteId site;
  Epoch epoch;
};

using Record = std::uint64_t;

inline constexpr Record kSetBit = 1;
/// The cell holds more than the record shows, so no access may skip its check on the strength of the record.
inline constexpr Record kMarkBit = 2;
inline constexpr unsigned kSiteShift = 2;

inline constexpr unsigned kTickShift = 27;
inline constexpr unsigned kLapBits = 7;
inline constexpr Time kLapLength = Time{1} << kLapBits;

/// Left in a word's cells when it is split into bytes.
inline constexpr Record kSplitRecord = ~Record{0};

inline constexpr Record kThreadMask = Record{0x3ff} << kThreadShift;
inline constexpr Record kTickMask = ~Record{0} << kTickShift;
inline constexpr Record kSamePhaseMask = kTickMask | kMarkBit | kSetBit;
inline constexpr Record kSameEpochMask = ~Record{0} << kThreadShift | kMarkBit | kSetBit;

constexpr bool is_set(Record record) { return (record & kSetBit) != 0; }
constexpr bool is_marked(Record record) { return (record & (kMarkBit | kSetBit)) != 0; }
constexpr SiteId site_of(Record record) { return static_cast<SiteId>(record >> kSiteShift & 0x7fffU); }
constexpr ThreadIndex thread_of(Record record) {
  return static_cast<ThreadIndex>((record & kThreadMask) >> kThreadShift);
}
constexpr Serial serial_of(Record record) { return static_cast<Serial>(record >> (kTickShift + kLapBits)); }
constexpr Time time_in_lap(Record record) { return static_cast<Time>(record >> kTickShift) % kLapLength; }
constexpr Record with_site(Record stamp, SiteId site) { return stamp | Record{site} << kSiteShift; }
constexpr Record first_record_of(Serial serial) { return Record{serial} << (kTickShift + kLapBits); }

}  // namespace warpcheck::sim
