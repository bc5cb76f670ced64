#include <heddle/base/configuration.hpp>

bool heddle::detail::HEDDLE_DETAIL_CONFIGURATION::library_must_match_headers() noexcept { return true; }
