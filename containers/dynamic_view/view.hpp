// An array of rank 1 that grows in chunks, so that its elements never move.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/containers/dynamic_view/copy.hpp>
#include <heddle/copy/view_like.hpp>
#include <heddle/core.hpp>

namespace heddle {
namespace detail {

/// A View cannot have a pointer as its element.
template <class T>
struct ChunkStart {
  T* data;
};

}  // namespace detail

namespace Experimental {

/// An array of rank 1 that grows in chunks, so that its elements never move. Copies share the elements and the size.
template <class Data, class... Properties>
class DynamicView : public ViewTraits<Data, Properties...>,
                    public detail::NumberedStrides<DynamicView<Data, Properties...>> {
 public:
  using traits = ViewTraits<Data, Properties...>;
  using typename traits::device_type;
  using typename traits::memory_space;
  using typename traits::pointer_type;
  using typename traits::reference_type;
  static_assert(traits::rank == 1 && traits::rank_dynamic == 1, "heddle: a DynamicView has one dynamic dimension");

  using array_type = DynamicView<Data, device_type>;
  using const_type = DynamicView<typename traits::const_data_type, device_type>;
  using non_const_type = DynamicView<typename traits::non_const_data_type, device_type>;
  using host_mirror_type = DynamicView<typename traits::non_const_data_type, typename traits::host_mirror_space>;
  using HostMirror = host_mirror_type;
  using uniform_type = array_type;
  using uniform_const_type = const_type;
  using uniform_runtime_type = array_type;
  using uniform_runtime_const_type = const_type;
  /// Not const, so that a mirror in the same memory is always the DynamicView itself.
  using impl_view_type = View<typename traits::non_const_data_type, Properties...>;

 private:
  using T = typename traits::non_const_value_type;
  using Chunk = View<T*, memory_space>;
  using Start = detail::ChunkStart<T>;

 public:
  DynamicView() = default;

  /// Starts empty. The chunk size is raised to a power of two, and `max_extent` to whole chunks.
  DynamicView(detail::Label label, detail::Number min_chunk_size, detail::Number max_extent)
      : DynamicView(view_alloc(label), min_chunk_size, max_extent) {}
  /// WithoutInitializing applies to every chunk.
  template <detail::IsAllocOptions Options>
  DynamicView(const Options& options, detail::Number min_chunk_size, detail::Number max_extent)
      : initializes_((Options::flags & detail::no_initialization) == 0) {
    const detail::Label name = options.label.label();
    if (!min_chunk_size.fits<unsigned>() || !max_extent.fits<std::ptrdiff_t>() || max_extent.negative()) {
      detail::fail(
          {"DynamicView ", name, " cannot have chunks of ", min_chunk_size, " and up to ", max_extent, " elements"});
    }
    shift_ = heddle::countr_zero(heddle::bit_ceil(min_chunk_size.as()));
    chunks_ = decltype(chunks_)(view_alloc(name, SequentialHostInit), chunks_for(max_extent.as()));
    starts_ = decltype(starts_)(view_alloc(name, WithoutInitializing), chunks_.size());
    size_ = decltype(size_)(view_alloc(name, WithoutInitializing));
    host_size_ = heddle::create_mirror_view(WithoutInitializing, size_);
    host_size_() = 0;
    heddle::deep_copy(size_, host_size_);
  }

  template <class OtherData, class... Other>
  requires detail::Assignable<traits, ViewTraits<OtherData, Other...>> HEDDLE_FUNCTION DynamicView(
      const DynamicView<OtherData, Other...>& other)
      : starts_(other.starts_),
        size_(other.size_),
        host_size_(other.host_size_),
        chunks_(other.chunks_),
        shift_(other.shift_),
        initializes_(other.initializes_) {}

  template <class Index>
  HEDDLE_FORCEINLINE_FUNCTION reference_type operator()(Index index) const {
    static_assert(detail::NumberLike<Index> && !std::is_floating_point_v<Index>,
                  "heddle: a DynamicView's index is an integer");
    const auto i = static_cast<std::size_t>(index);
    if constexpr (detail::bounds_checked) {
      if (i >= size()) detail::refuse_index(impl_label(), 0, index, size());
    }
    using Element = View<typename traits::value_type, memory_space, typename traits::memory_traits>;
    return Element(starts_(i >> shift_).data + (i & (chunk_size() - 1)))();
  }

  /// Sets the size, from the host, after all work has ended. Throws if that is more than `chunk_max()` chunks hold. If
  /// it fails, the size and the elements stay as they were.
  void resize_serial(detail::Number size) {
    if (size.negative() || size.as() > chunk_max() * chunk_size())
      detail::fail(
          {"DynamicView ", impl_label(), " holds up to ", chunk_max() * chunk_size(), " elements, not ", size});
    if (!host_size_.is_allocated()) return;
    heddle::fence();
    const std::size_t had = chunks_for(this->size()), needs = chunks_for(size.as());
    if (needs > had) add_chunks(had, needs);
    for (std::size_t c = needs; c < had; ++c) chunks_(c) = Chunk();
    host_size_() = size.as();
    heddle::deep_copy(size_, host_size_);
  }

  HEDDLE_FUNCTION std::size_t size() const noexcept {
    const std::size_t* stored = size_.data();
    HEDDLE_IF_ON_HOST((stored = host_size_.data();))
    return stored != nullptr ? *stored : 0;
  }
  HEDDLE_FUNCTION std::size_t extent(detail::Number r) const { return r.as() == 0 ? size() : 1; }
  HEDDLE_FUNCTION int extent_int(detail::Number r) const {
    return detail::narrow<int>(extent(r), "extent_int of DynamicView ", [this] { return impl_label(); });
  }
  HEDDLE_FORCEINLINE_FUNCTION std::size_t chunk_size() const noexcept { return std::size_t{1} << shift_; }
  /// The greatest number of chunks that it can have.
  HEDDLE_FUNCTION std::size_t chunk_max() const noexcept { return starts_.size(); }
  /// The size, rounded up to whole chunks.
  HEDDLE_FUNCTION std::size_t allocation_extent() const noexcept { return chunks_for(size()) * chunk_size(); }
  /// Whether the size is above 0.
  HEDDLE_FUNCTION bool is_allocated() const { return size() != 0; }
  HEDDLE_FUNCTION int use_count() const { return starts_.use_count(); }
  detail::StringFor<Data> label() const { return starts_.label(); }

  /// Null, since the elements are not in one block. For the same reason `span()` and `stride()` are 0.
  HEDDLE_FUNCTION constexpr pointer_type data() const { return nullptr; }
  HEDDLE_FUNCTION constexpr std::size_t span() const { return 0; }
  HEDDLE_FUNCTION constexpr bool span_is_contiguous() const { return false; }
  HEDDLE_FUNCTION constexpr std::size_t stride(detail::Number /*r*/) const { return 0; }

  HEDDLE_FUNCTION detail::Label impl_label() const { return starts_.impl_label(); }

  template <class V>
  DynamicView impl_alias() const {
    return *this;
  }
  /// It has the same chunks and size.
  template <class V, class Options>
  auto impl_mirror(const Options& options) const {
    using Space = std::conditional_t<std::is_void_v<typename Options::given_memory_space>,
                                     typename traits::host_mirror_space, typename V::memory_space>;
    DynamicView<typename traits::non_const_data_type, Space> mirror(options, chunk_size(), chunk_max() * chunk_size());
    mirror.resize_serial(size());
    return mirror;
  }
  template <detail::ChunkedOperand To, detail::ChunkedOperand From, class... Instance>
  static void impl_copy(const To& to, const From& from, const Instance&... /*instance*/) {
    detail::copy_chunked(to, from);
  }
  template <class... Instance>
  void impl_fill(const T& value, const Instance&... /*instance*/) const {
    detail::assign_in_order<typename traits::execution_space>(*this, detail::SameEverywhere<T>{value}, size());
  }

 private:
  template <class, class...>
  friend class DynamicView;

  HEDDLE_FUNCTION std::size_t chunks_for(std::size_t elements) const { return (elements + chunk_size() - 1) >> shift_; }

  void add_chunks(std::size_t first, std::size_t last) {
    const typename traits::execution_space space;
    const View<Chunk*, HostSpace> added(heddle::view_alloc(impl_label(), SequentialHostInit), last - first);
    const View<Start*, HostSpace> starts(heddle::view_alloc(impl_label(), WithoutInitializing), last - first);
    for (std::size_t c = 0; c != last - first; ++c) {
      added(c) = initializes_ ? Chunk(heddle::view_alloc(space, impl_label()), chunk_size())
                              : Chunk(heddle::view_alloc(space, impl_label(), WithoutInitializing), chunk_size());
      starts(c).data = added(c).data();
    }
    heddle::deep_copy(heddle::subview(starts_, pair(first, last)), starts);
    for (std::size_t c = first; c != last; ++c) chunks_(c) = added(c - first);
  }

  View<Start*, memory_space> starts_;
  View<std::size_t, memory_space> size_;
  typename View<std::size_t, memory_space>::host_mirror_type host_size_;
  View<Chunk*, HostSpace> chunks_;  ///< The owners.
  int shift_ = 0;
  bool initializes_ = true;
};

}  // namespace Experimental

/// `is_dynamic_view_v` as a type.
template <class T>
struct is_dynamic_view : std::bool_constant<is_dynamic_view_v<T>> {};

}  // namespace heddle
