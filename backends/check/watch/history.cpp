#include <heddle/backends/check/watch/history.hpp>

#include <algorithm>
#include <string_view>

#include <heddle/base/error.hpp>
#include <heddle/base/forward.hpp>

namespace heddle::detail::check {
namespace {

/// For each instance: how many operations are kept with no fence, and how many of those can still name their threads.
constexpr std::size_t most_operations = 4096, most_with_spans = 16;
/// The spans of the blocks that are running are among the last.
constexpr std::size_t recent_spans = 16;

/// The first of the operations that had not been waited for at `time`.
template <class Operations>
auto first_open(Operations& operations, std::uint64_t time) {
  return std::ranges::partition_point(operations, [&](const DeviceOperation& one) { return one.awaited_at < time; });
}

/// For nodes of one submission.
bool is_unordered(const DeviceOperation& earlier, const DeviceOperation& later) {
  return earlier.node != later.node && !later.ancestors->has(earlier.node);
}

}  // namespace

std::string DeviceOperation::title() const {
  if (std::string_view(name).starts_with("cuda")) return name;
  const std::string what = std::string_view(name) == "View" ? "the initialisation of View" : name;
  return what + (label.empty() ? " (no label)" : " \"" + label + '"');
}

Trace DeviceOperation::traced(Trace access) const {
  access.insert(access.end(), trace.begin(), trace.end());
  return access;
}

ReportedAccess DeviceOperation::reported_access(std::string what, Trace access) const {
  return {std::move(what), traced(std::move(access)), kernel_type};
}

bool DeviceOperation::find(Stamp stamp, Who& who) const {
  if (stamp == first) return false;
  if (!grid.has_teams && stamp - first <= grid.iterations) {
    who = {stamp - first - 1, 0, 0, 0};
    return true;
  }
  if (spans.empty()) return false;
  auto from = spans.end() - static_cast<std::ptrdiff_t>(std::min(spans.size(), recent_spans));
  if (stamp < from->first) from = spans.begin();
  const StampSpan& span = *std::prev(std::ranges::upper_bound(from, spans.end(), stamp, {}, &StampSpan::first));
  const auto offset = static_cast<unsigned>(stamp - span.first);
  who = {span.who.iteration, span.who.block, offset / ticks_per_span, span.who.tick + offset % ticks_per_span};
  return true;
}

std::string DeviceOperation::name_of(const Who& who) const {
  using std::to_string;
  if (grid.has_teams) {
    return (grid.lanes > 1 ? "lane " + to_string(who.rank % grid.lanes) + " of " : "") + "thread " +
           to_string(who.rank / grid.lanes) + " of team " + to_string(who.iteration);
  }
  if (who.iteration == no_iteration) return "thread " + to_string(who.rank) + " of block " + to_string(who.block);
  long long point[max_rank] = {static_cast<long long>(who.iteration)};
  const int rank = entry->point_of(body.get(), who.iteration, point);
  std::string text = to_string(point[0]);
  for (int r = 1; r < rank; ++r) text += ", " + to_string(point[r]);
  return "iteration " + (rank > 1 ? '(' + text + ')' : text);
}

ReportedAccess DeviceOperation::access_of(Record record, bool in_full) const {
  const std::string whole =
      title() + (ancestors != nullptr ? " in a graph" : "") + " on instance " + std::to_string(instance);
  const std::string start = check::name_of(use_of(record)) + std::string(" by ");
  if (entry == nullptr) return {start + whole, trace};
  Who who{};
  const std::string thread = find(check::stamp_of(record), who) ? name_of(who) : "a thread";
  const std::uintptr_t code = code_at(site_of(record), reinterpret_cast<std::uintptr_t>(entry->run));
  return {start + thread + (in_full ? " of " + whole : ""), code != 0 ? traced({code}) : Trace{}, kernel_type};
}

const char* name_of(Use use) {
  if (use == Use::touch) return "access";
  if (is_atomic(use)) return writes(use) ? "atomic write" : "atomic read";
  return writes(use) ? "write" : "read";
}

DeviceOperation& History::begin(DeviceOperation operation) {
  std::deque<DeviceOperation>& kept = instances_[operation.instance];
  if (kept.size() == most_operations) kept.pop_front();
  if (kept.size() >= most_with_spans) kept[kept.size() - most_with_spans].spans = std::vector<StampSpan>();
  DeviceOperation& placed = kept.emplace_back(std::move(operation));
  placed.first = take(placed, 1 + (placed.grid.has_teams ? 0 : placed.grid.iterations));
  return placed;
}

Stamp History::take(DeviceOperation& operation, std::uint64_t count) {
  if (count >= stamp_limit - next_) {
    fail_fatally({operation.name, " ", Label(operation.label),
                  ": Check can follow 2^37 iterations, or steps of all threads between barriers, in one launch"});
  }
  operation.end = next_ + count;
  return std::exchange(next_, operation.end);
}

void History::restart() {
  instances_.clear();
  next_ = 1;
}

void History::await(const Frontier* reached, std::uint64_t oldest) {
  const std::uint64_t time = now();
  for (auto& [number, kept] : instances_) {
    const std::uint64_t end = reached != nullptr ? reached->end_of(number) : ~std::uint64_t{0};
    for (auto one = first_open(kept, time); one != kept.end() && one->position < end; ++one) one->awaited_at = time;
    kept.erase(kept.begin(), first_open(kept, std::min(oldest, time + 1)));
  }
  std::erase_if(instances_, [](const auto& entry) { return entry.second.empty(); });
}

bool History::is_all_awaited() const {
  return std::ranges::all_of(instances_, [&](const auto& entry) { return entry.second.back().awaited_at <= time_; });
}

const DeviceOperation* History::concurrent(Stamp stamp, const DeviceOperation* own) const {
  for (const auto& [number, kept] : instances_) {
    const bool is_own_instance = own != nullptr && number == own->instance;
    if (is_own_instance && own->ancestors == nullptr) continue;
    const auto found = std::ranges::upper_bound(kept, stamp, {}, &DeviceOperation::end);
    if (found == kept.end() || stamp < found->first) continue;
    if (is_own_instance) return own->is_submitted_with(*found) && is_unordered(*found, *own) ? &*found : nullptr;
    if (own != nullptr && own->comes_after(*found)) return nullptr;
    return found->awaited_at < (own != nullptr ? own->queued_at : time_ + 1) ? nullptr : &*found;
  }
  return nullptr;
}

Stamp History::settled_for(const DeviceOperation& operation) const {
  Stamp settled = operation.first;
  for (const auto& [number, kept] : instances_) {
    if (number != operation.instance) {
      const auto open = std::partition_point(first_open(kept, operation.queued_at), kept.end(),
                                             [&](const DeviceOperation& one) { return operation.comes_after(one); });
      if (open != kept.end()) settled = std::min(settled, open->first);
      continue;
    }
    for (auto other = kept.rbegin(); other != kept.rend() && operation.is_submitted_with(*other); ++other) {
      if (is_unordered(*other, operation)) settled = std::min(settled, other->first);
    }
  }
  return settled;
}

}  // namespace heddle::detail::check
