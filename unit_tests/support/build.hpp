// What kind of build the tests run in.
#pragma once

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define HEDDLE_TEST_SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || __has_feature(undefined_behavior_sanitizer)
#define HEDDLE_TEST_SANITIZED
#endif
#endif

namespace heddle::test {

/// Whether a loop that only counts is replaced by its result.
#if defined(__OPTIMIZE__) && !defined(HEDDLE_TEST_SANITIZED)
inline constexpr bool optimised_and_plain = true;
#else
inline constexpr bool optimised_and_plain = false;
#endif

}  // namespace heddle::test
