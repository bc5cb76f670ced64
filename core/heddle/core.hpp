// Heddle's core: policies, patterns, reducers and Views, on every enabled back end.
#pragma once

#include <heddle/base/standard.hpp>

#include <heddle/base/hide_macros.hpp>

#include <heddle/base/configuration.hpp>
#include <heddle/base/error.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/base/timer.hpp>
#include <heddle/base/values.hpp>
#include <heddle/copy/deep_copy.hpp>
#include <heddle/copy/local_deep_copy.hpp>
#include <heddle/copy/mirror.hpp>
#include <heddle/copy/resize.hpp>
#include <heddle/generated/backends.hpp>
#include <heddle/parallel/dispatch.hpp>
#include <heddle/parallel/nested.hpp>
#include <heddle/parallel/unique_token.hpp>
#include <heddle/policy/md_range_policy.hpp>
#include <heddle/policy/range_policy.hpp>
#include <heddle/policy/team_policy.hpp>
#include <heddle/reduce/exact_sum.hpp>
#include <heddle/reduce/reducers.hpp>
#include <heddle/reduce/search_reducers.hpp>
#include <heddle/runtime/runtime.hpp>
#include <heddle/space/partition.hpp>
#include <heddle/tools/profiling.hpp>
#include <heddle/view/compare.hpp>
#include <heddle/view/subview.hpp>
#include <heddle/view/view.hpp>

namespace heddle {

/// The number of threads of the default host execution space.
[[nodiscard]] inline int num_threads() { return DefaultHostExecutionSpace::concurrency(); }

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
