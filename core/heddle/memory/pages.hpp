// The system calls for memory. They are POSIX's. What only Linux offers is advice, which may have no effect.
#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::detail {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

std::size_t page_bytes();
/// 0 if the system does not say.
std::size_t physical_memory_bytes();
/// Whether even pages that are never touched count against a limit of the process.
bool has_mapping_limit();
/// Where malloc's main heap ends now; 0 unless the C library is glibc.
std::uintptr_t heap_end();

// These two take a whole number of pages, and give zeros, or null if the system has no room.

/// Pages of the size that the system would give malloc.
char* map_pages(std::size_t bytes);
/// Small pages, most of which are expected to stay untouched.
char* map_sparse_pages(std::size_t bytes);
void unmap_pages(char* start, std::size_t bytes);

// These three take any part of a mapping.

/// Makes it zero, and gives its whole pages back to the system.
void discard_pages(char* start, std::size_t bytes);
/// Lets the system take these whole pages back. What they hold afterwards is not defined.
void release_pages(char* start, std::size_t bytes);
/// Only for memory that will all be touched: one byte makes a whole huge page resident.
void prefer_huge_pages(char* start, std::size_t bytes);

/// Makes an access to these pages a fault, if that can be done without splitting their mapping.
bool guard_pages(char* start, std::size_t bytes);
/// The same by splitting the mapping, of which a process may have only so many.
bool forbid_pages(char* start, std::size_t bytes);

}  // namespace heddle::detail
