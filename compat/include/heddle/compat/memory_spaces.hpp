// A program's own memory space: a class with allocate and deallocate, and specialisations that say who can touch it.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <heddle/core.hpp>
#include <heddle/memory/foreign.hpp>

/// In Kokkos, declares the allocation record of a memory space. Heddle has one record for all spaces, so this only
/// checks that the argument is a memory space.
#define KOKKOS_IMPL_SHARED_ALLOCATION_SPECIALIZATION(...) static_assert(::heddle::is_memory_space_v<__VA_ARGS__>)
/// The same, for memory that the host cannot touch.
#define KOKKOS_IMPL_HOST_INACCESSIBLE_SHARED_ALLOCATION_SPECIALIZATION KOKKOS_IMPL_SHARED_ALLOCATION_SPECIALIZATION
/// In Kokkos, instantiates that record. Here it makes the same check.
#define KOKKOS_IMPL_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION KOKKOS_IMPL_SHARED_ALLOCATION_SPECIALIZATION
/// The same, for memory that the host cannot touch.
#define KOKKOS_IMPL_HOST_INACCESSIBLE_SHARED_ALLOCATION_RECORD_EXPLICIT_INSTANTIATION \
  KOKKOS_IMPL_SHARED_ALLOCATION_SPECIALIZATION

namespace heddle {
namespace detail {

template <class T>
concept BuiltInSpace =
    std::is_same_v<T, AnonymousSpace> || is_scratch_space<T> || std::is_same_v<typename T::impl_built_in, T>;
template <class T>
concept ForeignSpace = !BuiltInSpace<T> && is_memory_space_v<T>;
template <class A, class B>
concept EitherForeign = ForeignSpace<A> || ForeignSpace<B>;

/// The defaults of Impl::MemorySpaceAccess. Those for a program's own space are spelt out again, because MemoryAccess
/// of such a space is defined below in terms of Impl::MemorySpaceAccess.
template <class From, class To>
struct KnownAccess : MemoryAccess<From, To> {};
template <class From, class To>
requires EitherForeign<From, To>
struct KnownAccess<From, To> {
  static constexpr bool assignable =
      std::is_same_v<From, To> || std::is_same_v<From, AnonymousSpace> || std::is_same_v<To, AnonymousSpace>;
  static constexpr bool accessible = assignable;
};

}  // namespace detail

namespace Impl {

/// Whether code whose own memory is `From` can touch `To` (`accessible`), and whether a View in `From` can point into
/// `To` (`assignable`). A program specialises it for its own memory spaces.
template <class From, class To>
struct MemorySpaceAccess {
  static constexpr bool assignable = detail::KnownAccess<From, To>::assignable;
  static constexpr bool accessible = detail::KnownAccess<From, To>::accessible;
  static constexpr bool deepcopy = true;
};

/// Constructing one copies bytes from one memory space to another, as `deep_copy` does. A program specialises it for a
/// memory space that no execution space can touch.
template <class To, class From, class Space = typename To::execution_space, class Enable = void>
struct DeepCopy {
  using impl_is_built_in = void;

  DeepCopy(void* to, const void* from, std::size_t bytes) {
    heddle::deep_copy(wrap<To, char>(to, bytes), wrap<From, const char>(from, bytes));
  }
  DeepCopy(const Space& space, void* to, const void* from, std::size_t bytes) {
    heddle::deep_copy(space, wrap<To, char>(to, bytes), wrap<From, const char>(from, bytes));
  }

 private:
  template <class Memory, class Byte, class Void>
  static auto wrap(Void* data, std::size_t bytes) {
    return View<Byte*, Memory, MemoryUnmanaged>(static_cast<Byte*>(data), bytes);
  }
};

}  // namespace Impl

namespace detail {

template <class From, class To>
requires EitherForeign<From, To>
struct MemoryAccess<From, To> {
  static constexpr bool assignable = Impl::MemorySpaceAccess<From, To>::assignable;
  static constexpr bool accessible = Impl::MemorySpaceAccess<From, To>::accessible;
};

template <ForeignSpace Space>
struct Allocator<Space> {
  /// Of a default-constructed Space.
  static const MemoryResource& resource() {
    static const MemoryResource only = resource_from([](Label label, std::size_t bytes, std::size_t, const void*) {
      return Request{nullptr, 1}.run(label, bytes);
    });
    return only;
  }

  /// A program's space takes no instance, so its memory must be ready for use by any of them.
  template <class Instance>
  static Allocation allocate(Label label, std::size_t bytes, std::size_t alignment, Memory& memory,
                             const Instance& /*instance*/, const void* object) {
    // The request is passed through the parameter that a device's resource uses for its queue.
    static const MemoryResource only = resource_from([](Label name, std::size_t size, std::size_t, const void* asked) {
      return static_cast<const Request*>(asked)->run(name, size);
    });
    const Request request{static_cast<const Space*>(object), alignment};
    return {only, label, bytes, alignment, memory, &request};
  }

 private:
  struct Keeper final : ForeignAllocator {
    explicit Keeper(const Space& given) : space(given) {}
    void deallocate(const char* label, void* data, std::size_t bytes) override {
      if constexpr (requires { space.deallocate(label, data, bytes, bytes); })
        space.deallocate(label, data, bytes, bytes);
      else if constexpr (requires { space.deallocate(label, data, bytes); })
        space.deallocate(label, data, bytes);
      else
        space.deallocate(data, bytes);
    }
    Space space;
  };

  struct Request {
    Memory run(Label label, std::size_t wanted) const {
      const Text text(label);
      const char* const name = text.label().data();
      const std::size_t bytes = wanted == 0 ? 1 : wanted;  // An empty View is allocated too.
      struct Pending {
        ~Pending() { delete keeper; }
        Keeper* keeper;
      } pending{new Keeper(object != nullptr ? *object : Space())};
      void* const data = ask(pending.keeper->space, name, bytes);
      return detail::adopt_foreign(std::exchange(pending.keeper, nullptr), Space::name(), name, data, bytes, alignment);
    }

    static void* ask(Space& space, const char* label, std::size_t bytes) {
      if constexpr (requires { space.allocate(label, bytes, bytes); })
        return space.allocate(label, bytes, bytes);
      else if constexpr (requires { space.allocate(label, bytes); })
        return space.allocate(label, bytes);
      else
        return space.allocate(bytes);
    }

    const Space* object;
    std::size_t alignment;
  };

  static MemoryResource resource_from(decltype(MemoryResource::try_allocate) try_allocate) {
    MemoryResource made{Space::name(), try_allocate, free_foreign};
    made.on_device = has_device && Reaches<DefaultExecutionSpace, Space>;
    made.foreign = true;
    return made;
  }
};

/// A concept, because nvcc gets this wrong when a member template asks it of a local alias.
template <class Copy>
concept BuiltInCopy = requires {
  typename Copy::impl_is_built_in;
};

template <class ToMemory, class FromMemory>
struct ForeignCopy {
  template <class Space, class To, class From>
  static void run(const Call& call, const Space& space, To* to, const From* from, const CopyPlan& plan) {
    using Copy = Impl::DeepCopy<ToMemory, FromMemory, Space>;
    constexpr bool given = !BuiltInCopy<Copy>;
    static_assert(given,
                  "heddle: no execution space can touch this memory space; specialise Impl::MemorySpaceAccess to say "
                  "that one can, or Impl::DeepCopy to copy it");
    if (plan.size == 0) return;
    if (!std::is_same_v<To, From> || !is_one_run(plan)) {
      fail({call.name, " ", call.label, ": a copy from ", FromMemory::name(), " to ", ToMemory::name(),
            " needs contiguous Views of one layout and element type"});
    }
    if constexpr (given) Copy(space, to, from, plan.size * sizeof(To));
  }
};

}  // namespace detail
}  // namespace heddle
