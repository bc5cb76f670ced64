// What the detector remembers of one access, in one word.
#pragma once

#include <cstdint>

namespace heddle::detail::check {

/// Stands for one thread or iteration, between two of its synchronisations. Later launches have higher stamps.
using Stamp = std::uint64_t;

/// From the top: a Stamp, a Use, and the low bits of the code's address, which are its site.
using Record = std::uint64_t;
inline constexpr int site_bits = 22, stamp_shift = site_bits + 4;
inline constexpr Stamp stamp_limit = Stamp{1} << (64 - stamp_shift);

/// How far an earlier access is from the running thread. Only one that is `ordered` cannot race with it.
enum class Distance : unsigned { ordered, lane, thread, team, instance };

/// Bit 0 is set for a write, and bit 1 for an atomic. The next two are for `agreed_write`. A `touch` is only reported.
/// An `exchange` is the atomic write of a program's compare-and-exchange.
enum class Use : unsigned { read = 0, write = 1, atomic_read = 2, atomic_write = 3, touch = 4, exchange = 7 };

/// A write of the value that others, up to this far away, have written too.
constexpr Use agreed_write(Distance among) {
  return static_cast<Use>(1 | static_cast<unsigned>(among == Distance::instance ? Distance::team : among) << 2);
}
constexpr Distance agreed_among(Use use) { return static_cast<Distance>(static_cast<unsigned>(use) >> 2); }
constexpr bool writes(Use use) { return (static_cast<unsigned>(use) & 1) != 0; }
constexpr bool is_atomic(Use use) { return (static_cast<unsigned>(use) & 2) != 0; }
constexpr bool conflict(Use a, Use b) { return (writes(a) || writes(b)) && !(is_atomic(a) && is_atomic(b)); }
/// Whether the conflict is harmless if the plain read is only the guess of a compare-and-exchange.
constexpr bool may_be_guess(Use a, Use b) {
  return (a == Use::read && is_atomic(b)) || (b == Use::read && is_atomic(a));
}

constexpr unsigned site_at(std::uintptr_t code) { return (code >> 2) & ((1U << site_bits) - 1); }
constexpr Record make_record(Stamp stamp, Use use, std::uintptr_t code) {
  return stamp << stamp_shift | Record{static_cast<unsigned>(use)} << site_bits | site_at(code);
}
constexpr Stamp stamp_of(Record record) { return record >> stamp_shift; }
constexpr Use use_of(Record record) { return static_cast<Use>(record >> site_bits & 15); }
constexpr unsigned site_of(Record record) { return record & ((1U << site_bits) - 1); }

/// The records of stamp 0, which precedes everything.
inline constexpr Record nothing = 0, never_written = 1, written_long_ago = 2;

/// The history of 1, 2, 4 or 8 bytes. Two other accesses are enough: if they are as far apart as any, whoever races
/// with a third races with one of them.
struct ShadowCell {
  Record write;      ///< The latest; `nothing` if the cell is not in use.
  Record others[2];  ///< Reads, and writes that `write` does not follow.
};

}  // namespace heddle::detail::check
