#include <heddle/tools/profile.hpp>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include <heddle/tools/escape.hpp>

namespace heddle::detail::tools {
namespace {

constexpr const char* all_labels = "(all labels)";

/// Text in a column, at the left or the right.
std::string left(std::string text, std::size_t width) {
  text.resize(std::max(text.size(), width), ' ');
  return text;
}
std::string right(const std::string& text, std::size_t width) {
  return std::string(text.size() < width ? width - text.size() : 1, ' ') + text;
}
std::string right(std::uint64_t number, std::size_t width) { return right(std::to_string(number), width); }

/// The quotient, or 0 if the divisor is 0.
std::string right(std::uint64_t above, double below, int decimals, std::size_t width) {
  char text[48];
  std::snprintf(text, sizeof(text), "%.*f", decimals, below > 0 ? static_cast<double>(above) / below : 0.0);
  return right(text, width);
}

class Page {
 public:
  explicit Page(std::string prefix) : prefix_(std::move(prefix)) {}

  void line(const std::string& text) { text_.append(prefix_).append(text).append("\n"); }

  /// Prints the rows of the tables in turn, the greatest `order` first: their `figures`, group and label.
  template <class Row, class Figures>
  void table(const char* title, const std::string& headings, const char* groups,
             std::initializer_list<const LabelTable<Row>*> tables, std::uint64_t Row::*order, const Figures& figures) {
    std::size_t width = std::string_view(groups).size(), rows = 0;
    for (const LabelTable<Row>* table : tables) {
      rows += table->rows().size();
      for (const auto& [key, row] : table->rows()) width = std::max(width, key.first.size());
    }
    if (rows == 0) return;
    line("");
    line(title);
    line(headings + "  " + left(groups, width) + "  label");
    for (const LabelTable<Row>* table : tables) {
      std::multimap<std::uint64_t, std::string> sorted;
      for (const auto& [key, row] : table->rows()) {
        sorted.emplace(~(row.*order),
                       figures(row) + "  " + left(printable(key.first), width) + "  " + printable(key.second));
      }
      for (const auto& entry : sorted) line(entry.second);
    }
  }

  const std::string& text() const { return text_; }

 private:
  std::string prefix_, text_;
};

/// The kernels that took the longest, and the rest.
std::pair<LabelTable<Times>, LabelTable<Times>> split_off_slowest(const LabelTable<Times>& kernels) {
  constexpr std::size_t most_shown = 20;
  std::multimap<Nanoseconds, const LabelTable<Times>::Key*, std::greater<>> sorted;
  for (const auto& [key, row] : kernels.rows()) sorted.emplace(row.total, &key);
  LabelTable<Times> slowest, rest;
  for (const auto& [total, key] : sorted) (slowest.rows().size() < most_shown ? slowest : rest).copy_row(*key, kernels);
  return {slowest, rest};
}

Times sum_of(const LabelTable<Times>& table) {
  Times sum;
  for (const auto& [key, row] : table.rows()) {
    sum.calls += row.calls;
    sum.total += row.total;
    sum.longest = std::max(sum.longest, row.longest);
  }
  return sum;
}

}  // namespace

void Times::add(const TimedEvent& event) {
  ++calls;
  bytes += event.bytes;
  if (!event.recursive) total += event.stop - event.start;
  longest = std::max(longest, event.stop - event.start);
}

void Profile::add(const TimedEvent& event) {
  const std::string_view label = event.brief.empty() ? or_unlabelled(event.label) : event.brief;
  if (event.unfinished && unfinished_++ == 0) first_unfinished_ = label;
  if (event.activity == Activity::copy) {
    const std::string route = event.from_space + " -> " + event.space;
    routes_.row(route, all_labels).add(event);
    copies_.row(route, std::string(or_unlabelled(event.from_label)).append(" -> ").append(label)).add(event);
  } else if (event.activity == Activity::fence) {
    fences_.row(event.space, label).add(event);
  } else if (event.activity == Activity::region || event.activity == Activity::section) {
    regions_.row(name_of(event.activity), label).add(event);
  } else {
    const std::string pattern = name_of(event.activity) + std::string_view("parallel_").size();
    kernels_.row(left(pattern, 8) + event.space, label).add(event);
  }
}

void Profile::add(const MemoryChange& change) {
  spaces_.row(change.space, all_labels).add(change);
  labels_.row(change.space, or_unlabelled(change.label)).add(change);
}

void Profile::print(Nanoseconds elapsed, const char* ending) const {
  Page page(rank_ ? "[rank " + std::to_string(*rank_) + "] " : "");
  page.line("Heddle's profile:" + right(elapsed, 1e9, 6, 0) + " seconds from initialize to " + ending);
  const Times all = sum_of(kernels_);
  page.line("In kernels:" + right(all.total, 1e9, 6, 0) + " seconds, over" + right(all.calls, 0) + " launches");
  if (unfinished_ != 0) {
    page.line("Begun and never ended: " + printable(first_unfinished_) +
              (unfinished_ > 1 ? ", and " + std::to_string(unfinished_ - 1) + " more" : ""));
  }

  const std::string time_headings = "     seconds       %       calls      mean us       max us";
  const auto times = [&](const Times& row) {
    return right(row.total, 1e9, 6, 12) + right(row.total, static_cast<double>(elapsed) / 100, 1, 8) +
           right(row.calls, 12) + right(row.total, 1e3 * static_cast<double>(row.calls), 1, 13) +
           right(row.longest, 1e3, 1, 13);
  };
  const auto [slowest, rest] = split_off_slowest(kernels_);
  LabelTable<Times> rest_in_all;
  if (const std::size_t count = rest.rows().size(); count != 0)
    rest_in_all.row("", "(" + std::to_string(count) + " more, under Other kernels)") = sum_of(rest);
  page.table("Kernels", time_headings, "pattern space", {&slowest, &rest_in_all}, &Times::total, times);
  page.table("Regions", time_headings, "kind", {&regions_}, &Times::total, times);
  page.table("Fences", time_headings, "space", {&fences_}, &Times::total, times);
  page.table("Copies", "     seconds    GB/s       calls           bytes", "spaces", {&routes_, &copies_},
             &Times::total, [](const Times& row) {
               return right(row.total, 1e9, 6, 12) + right(row.bytes, static_cast<double>(row.total), 1, 8) +
                      right(row.calls, 12) + right(row.bytes, 16);
             });
  page.table("Peak memory", "         MiB           bytes  allocations", "space", {&spaces_, &labels_},
             &MemoryUse::peak, [](const MemoryUse& row) {
               return right(row.peak, 1 << 20, 3, 12) + right(row.peak, 16) + right(row.allocations, 13);
             });
  page.table("Other kernels", time_headings, "pattern space", {&rest}, &Times::total, times);

  std::fflush(stdout);
  std::fwrite(page.text().data(), 1, page.text().size(), stdout);
  std::fflush(stdout);
}

}  // namespace heddle::detail::tools
