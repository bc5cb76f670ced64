// sort and sort_by_key. Both are stable, and take one more copy of their Views.
//
// Given an instance they are asynchronous. With none they wait for all earlier work, and are complete on return.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <heddle/algorithms/errors.hpp>
#include <heddle/algorithms/sorting/sort_rows.hpp>

namespace heddle {

/// Sorts a View of rank 1 stably, by `less`. Given an instance it is asynchronous; with none it waits for all earlier
/// work, and is complete on return.
template <detail::ExecutionSpace Space, class Data, class... Properties, class Less = detail::sorting::Ascending>
void sort(const Space& space, const View<Data, Properties...>& keys, Less less = {}) {
  detail::check_reach<Space, View<Data, Properties...>>();
  detail::sorting::sort_rows(space, detail::sorting::rows_of(detail::sorting::column_of(keys)), keys.extent(0), less);
}

template <class Data, class... Properties, class Less = detail::sorting::Ascending>
void sort(const View<Data, Properties...>& keys, Less less = {}) {
  detail::run_fenced<typename View<Data, Properties...>::execution_space>(
      [&](const auto& space) { heddle::sort(space, keys, less); });
}

/// Sorts the elements `[begin, end)`, and leaves the rest. Throws if that range is not within the View.
template <detail::ExecutionSpace Space, class Data, class... Properties>
void sort(const Space& space, const View<Data, Properties...>& keys, detail::Number begin, detail::Number end) {
  detail::check_reach<Space, View<Data, Properties...>>();
  detail::check_run("sort", keys.impl_label(), keys.extent(0), begin, end);
  detail::sorting::sort_rows(space, detail::sorting::rows_of(detail::sorting::column_of(keys, begin.as())),
                             end.as() - begin.as(), detail::sorting::Ascending());
}

template <class Data, class... Properties>
void sort(const View<Data, Properties...>& keys, detail::Number begin, detail::Number end) {
  detail::run_fenced<typename View<Data, Properties...>::execution_space>(
      [&](const auto& space) { heddle::sort(space, keys, begin, end); });
}

namespace Experimental {

/// Sorts `keys` stably, and moves each value along with its key. Throws if the lengths differ.
template <detail::ExecutionSpace Space, class Keys, class Values, class Less = detail::sorting::Ascending>
void sort_by_key(const Space& space, const Keys& keys, const Values& values, Less less = {}) {
  detail::check_reach<Space, Keys, Values>();
  detail::sorting::sort_rows(space, detail::sorting::paired_rows("sort_by_key", keys, values), keys.extent(0), less);
}

}  // namespace Experimental
}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
