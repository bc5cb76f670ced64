// Collects reports from the iterations of kernels, up to a capacity.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <limits>
#include <utility>
#include <vector>

namespace heddle::Experimental {

/// Collects reports from the iterations of kernels, up to a capacity. Copies share the reports. The members that
/// kernels cannot call wait for all work.
template <class Report, class DeviceType = DefaultExecutionSpace::device_type>
class ErrorReporter {
 public:
  using report_type = Report;
  using device_type = DeviceType;
  using execution_space = typename DeviceType::execution_space;

  /// Throws if the capacity is negative or does not fit in an `int`.
  ErrorReporter(detail::Number capacity) : ErrorReporter("ErrorReporter", capacity) {}
  ErrorReporter(detail::Label label, detail::Number capacity)
      : attempts_(view_alloc(label)),
        reporters_(view_alloc(label), checked(label, capacity)),
        reports_(view_alloc(label), capacity.as()) {}

  /// Stores a report with a number that says who made it. Returns false, and drops the report, if there is no room.
  HEDDLE_FUNCTION bool add_report(int reporter, report_type report) const {
    const std::uint64_t slot = heddle::atomic_fetch_inc(attempts_.data());
    if (slot >= reports_.size()) return false;
    reporters_(slot) = reporter;
    reports_(slot) = report;
    return true;
  }

  /// Whether a further report would be dropped. A kernel may ask too.
  HEDDLE_FUNCTION bool full() const {
    std::uint64_t attempts = 0;
    HEDDLE_IF_ON_DEVICE((attempts = heddle::atomic_load(attempts_.data());))
    HEDDLE_IF_ON_HOST((attempts = attempts_on_host();))
    return attempts >= reports_.size();
  }

  HEDDLE_FUNCTION int capacity() const { return static_cast<int>(reports_.size()); }
  /// How many reports are stored.
  int num_reports() const { return heddle::min(num_report_attempts(), capacity()); }
  /// How many reports were stored or dropped, up to the largest `int`.
  int num_report_attempts() const {
    return static_cast<int>(heddle::min<std::uint64_t>(attempts_on_host(), std::numeric_limits<int>::max()));
  }

  /// Who reported, and what, in the order of arrival.
  std::pair<std::vector<int>, std::vector<report_type>> get_reports() const {
    const int count = num_reports();
    return {first_of(reporters_, count), first_of(reports_, count)};
  }

  /// Forgets all reports and attempts.
  void clear() const { heddle::deep_copy(attempts_, 0); }

  /// Changes the capacity, and keeps the reports that still fit. Growing forgets the attempts that were dropped. Copies
  /// of this object keep the old reports.
  void resize(detail::Number capacity) {
    ErrorReporter resized(reports_.impl_label(), capacity);
    const pair kept(0, heddle::min(num_reports(), resized.capacity()));
    heddle::deep_copy(heddle::subview(resized.reporters_, kept), heddle::subview(reporters_, kept));
    heddle::deep_copy(heddle::subview(resized.reports_, kept), heddle::subview(reports_, kept));
    if (resized.capacity() > this->capacity())
      heddle::deep_copy(resized.attempts_, kept.second);
    else
      heddle::deep_copy(resized.attempts_, attempts_);
    *this = resized;
  }

  /// Kokkos 4's spelling of `capacity`.
  int getCapacity() const { return capacity(); }
  /// Kokkos 4's spelling of `num_reports`.
  int getNumReports() const { return num_reports(); }
  /// Kokkos 4's spelling of `num_report_attempts`.
  int getNumReportAttempts() const { return num_report_attempts(); }
  /// Kokkos 4's spelling of `get_reports`.
  void getReports(std::vector<int>& reporters, std::vector<report_type>& reports) const {
    auto both = get_reports();
    reporters = std::move(both.first);
    reports = std::move(both.second);
  }
  /// The same, into two newly allocated Views.
  template <class Reporters, class Reports>
  requires is_view_v<Reporters> && is_view_v<Reports>
  void getReports(Reporters& reporters, Reports& reports) const {
    const pair stored(0, num_reports());
    reporters = Reporters(heddle::view_alloc(reports_.impl_label()), stored.second);
    reports = Reports(heddle::view_alloc(reports_.impl_label()), stored.second);
    heddle::deep_copy(reporters, heddle::subview(reporters_, stored));
    heddle::deep_copy(reports, heddle::subview(reports_, stored));
  }

 private:
  static int checked(detail::Label label, detail::Number capacity) {
    if (capacity.negative() || !capacity.fits<int>())
      detail::fail({"ErrorReporter ", label, ": the capacity must be from 0 to 2^31 - 1, not ", capacity});
    return capacity.as<int>();
  }

  std::uint64_t attempts_on_host() const {
    if constexpr (SpaceAccessibility<HostSpace, DeviceType>::accessible) {
      if (detail::running_worker().in_kernel) return heddle::atomic_load(attempts_.data());
    }
    std::uint64_t attempts = 0;
    heddle::deep_copy(attempts, attempts_);
    return attempts;
  }

  template <class T>
  static std::vector<T> first_of(const View<T*, DeviceType>& all, int count) {
    const auto host = heddle::create_mirror_view_and_copy(HostSpace(), heddle::subview(all, pair(0, count)));
    return std::vector<T>(host.data(), host.data() + count);
  }

  View<std::uint64_t, DeviceType> attempts_;
  View<int*, DeviceType> reporters_;
  View<report_type*, DeviceType> reports_;
};

}  // namespace heddle::Experimental

#include <heddle/base/restore_macros.hpp>
