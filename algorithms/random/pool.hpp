// Pools of generators, with no lock.
//
// A stream hands out the generator that was last returned to it. While that is in use, it makes new ones by hashing a
// counter. So a thread may hold several at once, or hold one across a barrier, and no thread ever waits.
#pragma once

#include <cstdint>

#include <heddle/algorithms/launch.hpp>
#include <heddle/algorithms/random/counters.hpp>
#include <heddle/algorithms/random/state_slot.hpp>

namespace heddle {
namespace detail::random {

/// Gives each counter its own starting place.
struct SeedCounters {
  std::uint64_t* counters;
  std::uint64_t seed, first_stream, pitch;

  HEDDLE_FUNCTION void operator()(std::uint64_t i) const {
    counters[i] = mix(mix(mix(seed) + i % pitch) + (first_stream + i / pitch) * golden_step);
  }
};

/// Spreads a GPU's threads over the streams. This affects only contention, since they advance the counters atomically.
HEDDLE_FORCEINLINE_FUNCTION unsigned device_thread() {
  unsigned thread = 0;
#ifdef HEDDLE_DETAIL_HAS_DEVICE
  HEDDLE_IF_ON_DEVICE((thread = simt::block() * gpu::flat_size() + gpu::flat_rank();))
#endif
  return thread;
}

namespace exposed {
template <class DeviceType, class Generator>
class GeneratorPool {
 public:
  using device_type = typename DeviceType::device_type;
  using execution_space = typename device_type::execution_space;
  using generator_type = Generator;

  /// Has no streams until another is assigned to it, or `init` is called.
  GeneratorPool() = default;

  /// By default there is a stream for each thread.
  GeneratorPool(std::uint64_t seed) : GeneratorPool(seed, execution_space().concurrency()) {}
  GeneratorPool(std::uint64_t seed, Number streams) : GeneratorPool(seed, 0, streams) {}
  /// Holds the streams from `first_stream` on, of all that the seed has.
  GeneratorPool(std::uint64_t seed, std::uint64_t first_stream, Number streams)
      : GeneratorPool(execution_space(), seed, first_stream, streams) {
    execution_space().fence();
  }

  /// The constructors that take an instance do not wait for it.
  GeneratorPool(const execution_space& space, std::uint64_t seed) : GeneratorPool(space, seed, space.concurrency()) {}
  GeneratorPool(const execution_space& space, std::uint64_t seed, Number streams)
      : GeneratorPool(space, seed, 0, streams) {}
  GeneratorPool(const execution_space& space, std::uint64_t seed, std::uint64_t first_stream, Number streams)
      : first_stream_(first_stream), streams_(streams.as<int>()) {
    if (!streams.fits<int>() || streams_ < 1) fail({"a random pool needs from 1 to 2^31 - 1 states, not ", streams});
    counters_ =
        decltype(counters_)(heddle::view_alloc(space, WithoutInitializing, "random pool"), streams.as() * pitch);
    heddle::parallel_for("heddle::seed a random pool", LongRange<execution_space>(space, 0, counters_.size()),
                         SeedCounters{counters_.data(), seed, first_stream, pitch});
    if (pitch > 1)
      own_places_ =
          static_cast<unsigned>(pitch) * static_cast<unsigned>(heddle::min(streams_, execution_space().concurrency()));
    slots_ = decltype(slots_)(heddle::view_alloc(space, "random pool: states"), streams.as() + own_places_);
    fills_ = decltype(fills_)("random pool: fills");
    *fills_.data() = mix(mix(~seed) + first_stream);
  }

  void init(std::uint64_t seed, Number streams) { *this = GeneratorPool(seed, streams); }

  /// A generator of the calling thread's stream. A GPU's threads have no stream of their own, and get a new one.
  HEDDLE_FORCEINLINE_FUNCTION Generator get_state() const {
    if constexpr (pitch > 1) {
      HEDDLE_IF_ON_HOST((return state_on_host();))
    }
    const int stream = streams_ > 0 ? static_cast<int>(device_thread() % static_cast<unsigned>(streams_)) : 0;
    check_stream(stream, streams_);
    return new_state(stream, StreamTag::own);
  }

  /// The generator that was last returned to the stream, or a new one if that is in use.
  HEDDLE_FORCEINLINE_FUNCTION Generator get_state(int stream) const {
    check_stream(stream, streams_);
    return slot_of(stream).take(stream, [&] { return new_state(stream, stream); });
  }

  /// Returns a generator, so that its stream continues from its present state.
  HEDDLE_FORCEINLINE_FUNCTION void free_state(const Generator& generator) const {
    if (generator.impl_stream != StreamTag::own) {
      if (generator.impl_stream >= 0 && generator.impl_stream < streams_) slot_of(generator.impl_stream).put(generator);
    } else if constexpr (pitch > 1) {
      HEDDLE_IF_ON_HOST((free_own(generator);))
    }
  }

  /// For fill_random, on the host: a stream of its own for each call.
  std::uint64_t impl_next_fill() const {
    if (streams_ == 0) fail({"fill_random: the pool has no states; give it a seed"});
    return mix(heddle::atomic_fetch_add(fills_.data(), golden_step));
  }

 private:
  static constexpr std::uint64_t pitch = runs_on_host<execution_space> ? host_pitch : 1;

  /// The workers' own slots come first, in the places of their counters.
  HEDDLE_FORCEINLINE_FUNCTION StateSlot<Generator>& slot_of(std::int64_t stream) const {
    return slots_.data()[own_places_ + static_cast<std::uint64_t>(stream)];
  }

  HEDDLE_FORCEINLINE_FUNCTION Generator new_state(int stream, std::int64_t owner) const {
    const auto index = static_cast<std::uint64_t>(stream);
    Generator generator(
        StreamPosition{heddle::atomic_fetch_add(counters_.data() + index * pitch, golden_step), first_stream_ + index});
    generator.impl_stream = owner;
    return generator;
  }

  /// Out of line, so that a kernel's loop stays small.
  [[gnu::noinline]] Generator shared_state() const { return get_state(shared_stream(streams_)); }

  HEDDLE_DETAIL_INLINE Generator state_on_host() const {
    const std::uint64_t place = own_place();
    if (place >= own_places_) return shared_state();
    return slots_.data()[place].take_own([&] {
      return Generator(StreamPosition{counters_.data()[place] += golden_step, first_stream_ + place / pitch});
    });
  }

  HEDDLE_DETAIL_INLINE void free_own(const Generator& generator) const {
    const std::uint64_t place = own_place();
    if (place < own_places_) slots_.data()[place].put_own(generator);
  }

  View<std::uint64_t*, device_type> counters_;
  View<StateSlot<Generator>*, device_type> slots_;
  View<std::uint64_t, HostSpace> fills_;
  std::uint64_t first_stream_ = 0;
  int streams_ = 0;
  unsigned own_places_ = 0;  ///< The counters and slots below this belong to host threads.
  KeepsPlace keeps_place_;
};
}  // namespace exposed
using exposed::GeneratorPool;

}  // namespace detail::random

/// A pool of `Random_XorShift64` generators, made from `([space,] seed [[, first_stream], streams])`. In a kernel,
/// `get_state()` or `get_state(stream)` takes a generator and `free_state(generator)` returns it. Neither waits.
template <class DeviceType = DefaultExecutionSpace>
struct Random_XorShift64_Pool : detail::random::GeneratorPool<DeviceType, Random_XorShift64<DeviceType>> {
  using detail::random::GeneratorPool<DeviceType, Random_XorShift64<DeviceType>>::GeneratorPool;
};
/// A pool of `Random_XorShift1024` generators, used like `Random_XorShift64_Pool`.
template <class DeviceType = DefaultExecutionSpace>
struct Random_XorShift1024_Pool : detail::random::GeneratorPool<DeviceType, Random_XorShift1024<DeviceType>> {
  using detail::random::GeneratorPool<DeviceType, Random_XorShift1024<DeviceType>>::GeneratorPool;
};
/// A pool of `Random_SFC64` generators, used like `Random_XorShift64_Pool`.
template <class DeviceType = DefaultExecutionSpace>
struct Random_SFC64_Pool : detail::random::GeneratorPool<DeviceType, Random_SFC64<DeviceType>> {
  using detail::random::GeneratorPool<DeviceType, Random_SFC64<DeviceType>>::GeneratorPool;
};

// Inherited constructors give no deduction guides, so `Random_XorShift64_Pool pool(seed)` needs these.
template <class... Arguments>
Random_XorShift64_Pool(std::uint64_t, Arguments...) -> Random_XorShift64_Pool<>;
template <class... Arguments>
Random_XorShift1024_Pool(std::uint64_t, Arguments...) -> Random_XorShift1024_Pool<>;
template <class... Arguments>
Random_SFC64_Pool(std::uint64_t, Arguments...) -> Random_SFC64_Pool<>;

}  // namespace heddle
