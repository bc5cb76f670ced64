#include <heddle/containers/dual_view/marks.hpp>

#include <algorithm>
#include <cstring>

#include <heddle/runtime/runtime.hpp>

namespace heddle::detail {
namespace {

constexpr std::size_t marks_per_word = 64;

bool is_same_slice(const StridedArray& a, const StridedArray& b) {
  return a.data == b.data && a.rank == b.rank && std::equal(a.extent, a.extent + a.rank, b.extent) &&
         std::equal(a.stride, a.stride + a.rank, b.stride);
}

}  // namespace

Marks::Marks(const Box& whole, CopyListed copy_listed)
    : whole_(whole), span_(span_in_elements(whole.host)), copy_listed_(copy_listed) {}

bool Marks::is_whole(const Box& box) const {
  return box.host.data == whole_.host.data && box.device.data == whole_.device.data &&
         span_in_elements(box.host) == span_;
}

std::size_t Marks::offset_of(const Box& box) const {
  return (reinterpret_cast<std::uintptr_t>(box.host.data) - reinterpret_cast<std::uintptr_t>(whole_.host.data)) /
         whole_.host.element_bytes;
}

bool Marks::add(const Box& box) {
  const std::size_t span = span_in_elements(box.host);
  if (span == 0) return true;
  if (span > span_ || offset_of(box) > span_ - span) return false;
  if (std::ranges::any_of(listed_, [&](const Box& one) { return is_same_slice(one.host, box.host); })) return true;
  if (listed_.size() == most_listed) spill();
  listed_.push_back(box);
  return true;
}

void Marks::clear() {
  listed_.clear();
  bits_.clear();
}

void Marks::spill() {
  bits_.resize(span_ / marks_per_word + 1);
  for (const Box& box : listed_) {
    const CopyPlan plan = plan_fill(box.host);
    const CopyPlan::Dimension& row = plan.dimension[0];
    const std::size_t start = offset_of(box);
    for_each_row(plan, [&](std::size_t at, std::size_t /*from*/) {
      if (row.to == 1) return set_run(start + at, row.extent);
      for (std::size_t i = 0; i < row.extent; ++i) set_run(start + at + i * row.to, 1);
    });
  }
  listed_.clear();
}

void Marks::set_run(std::size_t first, std::size_t count) {
  while (count != 0) {
    const std::size_t shift = first % marks_per_word, taken = std::min(count, marks_per_word - shift);
    bits_[first / marks_per_word] |= (taken == marks_per_word ? ~std::uint64_t{0} : (std::uint64_t{1} << taken) - 1)
                                     << shift;
    first += taken;
    count -= taken;
  }
}

template <class Visit>
void Marks::for_each_set(const Visit& visit) const {
  const CopyPlan plan = plan_common_corner(whole_.host, whole_.device);
  const CopyPlan::Dimension& row = plan.dimension[0];
  for_each_row(plan, [&](std::size_t host, std::size_t device) {
    for (std::size_t i = 0; i < row.extent; ++i) {
      const std::size_t at = host + i * row.to;
      const std::uint64_t rest_of_word = bits_[at / marks_per_word] >> at % marks_per_word;
      if ((rest_of_word & 1) != 0) visit(at, device + i * row.from);
      if (rest_of_word == 0 && row.to == 1) i += marks_per_word - 1 - at % marks_per_word;
    }
  });
}

void Marks::copy(Side to, FunctionRef<const Box&> copy_box) {
  if (bits_.empty()) {
    for (const Box& box : listed_) copy_box(box);
    return;
  }
  spill();
  heddle::fence();
  const std::size_t bytes = whole_.host.element_bytes;
  auto* const host = static_cast<char*>(const_cast<void*>(whole_.host.data));
  std::vector<std::size_t> on_host, on_device;
  std::vector<char> packed;
  const auto flush = [&] {
    const std::size_t count = on_host.size();
    packed.resize(count * bytes);
    if (to == Side::device) {
      for (std::size_t i = 0; i < count; ++i) std::memcpy(&packed[i * bytes], host + on_host[i] * bytes, bytes);
    }
    copy_listed_(to, const_cast<void*>(whole_.device.data), on_device.data(), packed.data(), count);
    if (to == Side::host) {
      for (std::size_t i = 0; i < count; ++i) std::memcpy(host + on_host[i] * bytes, &packed[i * bytes], bytes);
    }
    on_host.clear();
    on_device.clear();
  };
  for_each_set([&](std::size_t host_offset, std::size_t device_offset) {
    if (on_host.size() == most_packed) flush();
    on_host.push_back(host_offset);
    on_device.push_back(device_offset);
  });
  flush();
}

}  // namespace heddle::detail
