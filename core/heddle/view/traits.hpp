// Parses a View's template arguments.
#pragma once

#include <cstddef>
#include <type_traits>

#include <heddle/base/forward.hpp>
#include <heddle/base/meta.hpp>
#include <heddle/base/plain_view.hpp>
#include <heddle/layout/layout.hpp>
#include <heddle/memory/host_space.hpp>
#include <heddle/space/concepts.hpp>
#include <heddle/view/accessor.hpp>
#include <heddle/view/data_type.hpp>

namespace heddle {
namespace detail {

enum class ViewProperty { ignored, space, memory_traits, layout, extents, accessor, unknown };

template <template <class> class>
struct HasMapping;

template <class P>
constexpr ViewProperty classify_view_property() {
  if constexpr (std::is_void_v<P>)
    return ViewProperty::ignored;
  else if constexpr (is_array_layout_v<P>)
    return ViewProperty::layout;
  else if constexpr (Space<P>)
    return ViewProperty::space;
  else if constexpr (is_memory_traits_v<P>)
    return ViewProperty::memory_traits;
  else if constexpr (AccessorLike<P>)
    return ViewProperty::accessor;
  else if constexpr (ExtentsLike<P>)
    return ViewProperty::extents;
  else if constexpr (requires { typename HasMapping<P::template mapping>; })
    return ViewProperty::layout;
  else
    return ViewProperty::unknown;
}
template <class P>
inline constexpr ViewProperty view_property = detail::classify_view_property<P>();

/// Spells the types of a View's mirrors and const forms with a data type, as in `View<double**>`.
struct ClassicSpelling {
  template <class Data, class Extents, class... Properties>
  using view = View<Data, Properties...>;
};
/// Spells them with an element type and extents, for a View that names its extents or its accessor.
template <class Accessor, class Memory>
struct MdspanSpelling {
  template <class T, class Extents, class Layout, class Space, class... Traits>
  static auto spell() {
    using To = typename Space::memory_space;
    if constexpr (std::is_void_v<Accessor>) {
      return std::type_identity<View<T, Extents, Layout, Space, Traits...>>();
    } else if constexpr (AccessorTraits<Accessor>::built_in) {
      constexpr unsigned flags = (0U | ... | Traits::impl_value) & (Unmanaged | Atomic);
      return std::type_identity<View<T, Extents, Layout, ViewAccessor<T, To, flags>>>();
    } else {
      using Other = typename Rebound<Accessor, T, Memory, To>::type;
      return std::type_identity<View<T, Extents, Layout, Space, Traits..., Other>>();
    }
  }
  template <class Data, class Extents, class... Properties>
  using view = typename decltype(spell<typename DataType<Data>::element, Extents, Properties...>())::type;
};

/// An accessor may imply the space and the memory traits.
template <class Accessor>
struct ImpliedBy {
  using Space = DefaultExecutionSpace;
  using Traits = MemoryTraits<>;
};
template <class Accessor>
requires requires { typename Accessor::memory_space; }
struct ImpliedBy<Accessor> : ImpliedBy<void> {
  using Space = typename Accessor::memory_space;
};
template <class T, class Memory, unsigned Flags>
struct ImpliedBy<ViewAccessor<T, Memory, Flags>> {
  using Space = Memory;
  using Traits = MemoryTraits<Flags>;
};

/// Space, if the host can use both its execution space and its memory. Otherwise the host's replace those it cannot.
template <class Space, class Execution = typename Space::execution_space, class Memory = typename Space::memory_space>
using HostSideOf = first_of<Space, When<!MemoryAccess<HostSpace, Memory>::accessible, HostSpace>,
                            When<!MemoryAccess<HostSpace, typename Execution::memory_space>::accessible,
                                 Device<DefaultHostExecutionSpace, Memory>>>;

/// The traits that do not depend on the data type, so that they are worked out once for many Views.
template <class... Properties>
struct ViewProperties {
  template <ViewProperty Kind, class Default>
  using pick = first_of<Default, When<view_property<Properties> == Kind, Properties>...>;
  template <ViewProperty Kind>
  static constexpr int count = (0 + ... + (view_property<Properties> == Kind));
  static constexpr bool valid = count<ViewProperty::unknown> == 0 && count<ViewProperty::space> <= 1 &&
                                count<ViewProperty::memory_traits> <= 1 && count<ViewProperty::layout> <= 1 &&
                                count<ViewProperty::extents> <= 1 && count<ViewProperty::accessor> <= 1;

  using Extents = pick<ViewProperty::extents, void>;
  using Accessor = pick<ViewProperty::accessor, void>;
  using Space = pick<ViewProperty::space, typename ImpliedBy<Accessor>::Space>;
  using Traits = pick<ViewProperty::memory_traits, typename ImpliedBy<Accessor>::Traits>;
  using Execution = typename Space::execution_space;
  using Memory = typename Space::memory_space;
  using Layout = pick<ViewProperty::layout, typename Execution::array_layout>;
  using HostSide = HostSideOf<std::conditional_t<count<ViewProperty::space> == 0, Space, Memory>>;
  static constexpr bool classic = std::is_void_v<Extents> && std::is_void_v<Accessor>;
  using Spelling = std::conditional_t<classic, ClassicSpelling, MdspanSpelling<Accessor, Memory>>;
};

/// The index type and accessor of a View that names neither. compat/ lets an element type choose others.
template <class T, class Layout, class Device, class Traits>
struct ViewDefaults {
  using index_type = std::size_t;
  using accessor_type = ViewAccessor<T, typename Device::memory_space, Traits::impl_value&(Unmanaged | Atomic)>;
};

/// Whether a View may have a user's layout or accessor. `<heddle/interop/mdspan.hpp>` makes this true.
template <class Properties>
inline constexpr bool takes_outside = false;
template <class Properties, bool Plain>
concept Supported = Plain || takes_outside<Properties>;

/// Stands apart from ViewTraits, because clang stops instantiating a class whose own assertion fails.
template <class Data, class Given, std::size_t Rank, bool Known>
struct CheckViewArguments {
  static_assert(Given::valid,
                "heddle: after its data type, a View takes at most one layout, one space and one MemoryTraits, and "
                "may take extents and an accessor");
  static_assert(Rank <= max_rank, "heddle: a View has at most 8 dimensions");
  static_assert(Known, "heddle: include <heddle/interop/mdspan.hpp> for a View with a layout or accessor of your own");
  static_assert(std::is_void_v<typename Given::Extents> || !(std::is_pointer_v<Data> || std::is_array_v<Data>),
                "heddle: a View that names its extents takes an element type, with no * or []");
  static_assert(std::is_void_v<typename Given::Accessor> ||
                    Given::Traits::is_atomic == ImpliedBy<typename Given::Accessor>::Traits::is_atomic,
                "heddle: a View's own accessor decides how its elements are accessed, so it cannot also be Atomic");
};

namespace exposed {
template <class Extents>
struct Dimensions {
  static constexpr std::size_t rank = Extents::rank(), rank_dynamic = Extents::rank_dynamic();
  /// 0 for a dynamic dimension.
  HEDDLE_FORCEINLINE_FUNCTION static constexpr std::size_t static_extent(std::size_t r) {
    return Extents::static_extent(r) == dynamic_extent ? 0 : Extents::static_extent(r);
  }
};
}  // namespace exposed

}  // namespace detail

/// The member types and constants of `View<Data, Properties...>`. The properties are a layout, a space, `MemoryTraits`,
/// extents and an accessor; each may be left out or be `void`. With extents, `Data` is the element type.
template <class Data, class... Properties>
struct ViewTraits {
  using ImplGiven = detail::ViewProperties<Properties...>;
  static constexpr bool impl_names_extents = !std::is_void_v<typename ImplGiven::Extents>;

  /// The element type with its dimensions, such as `double**[3]`.
  using data_type = typename detail::DataOf<Data, typename ImplGiven::Extents>::type;
  using value_type = typename detail::DataType<data_type>::element;
  using const_value_type = const value_type;
  using non_const_value_type = std::remove_const_t<value_type>;
  using const_data_type = typename detail::DataType<data_type>::template with<const_value_type>;
  using non_const_data_type = typename detail::DataType<data_type>::template with<non_const_value_type>;
  using scalar_array_type = data_type;
  using const_scalar_array_type = const_data_type;
  using non_const_scalar_array_type = non_const_data_type;

  using execution_space = typename ImplGiven::Execution;
  using memory_space = typename ImplGiven::Memory;
  using device_type = Device<execution_space, memory_space>;
  /// The space of a mirror: one whose memory the host can access.
  using host_mirror_space = typename ImplGiven::HostSide;
  using size_type = typename memory_space::size_type;
  using array_layout = typename detail::ArrayLayout<typename ImplGiven::Layout>::type;
  using memory_traits = typename ImplGiven::Traits;
  using specialize = void;

  using ImplDefaults = detail::ViewDefaults<value_type, array_layout, device_type, memory_traits>;

  // The same, as an mdspan names it.
  using element_type = value_type;
  using extents_type = std::conditional_t<
      impl_names_extents, typename ImplGiven::Extents,
      typename detail::DataType<data_type>::template extents_type<typename ImplDefaults::index_type>>;
  using index_type = typename extents_type::index_type;
  using rank_type = std::size_t;
  using layout_type = typename detail::MappingLayout<typename ImplGiven::Layout>::type;
  using mapping_type = typename layout_type::template mapping<extents_type>;
  using accessor_type = std::conditional_t<std::is_void_v<typename ImplGiven::Accessor>,
                                           typename ImplDefaults::accessor_type, typename ImplGiven::Accessor>;
  using data_handle_type = typename detail::AccessorTraits<accessor_type>::handle;
  using reference = typename detail::AccessorTraits<accessor_type>::reference;

  using dimension = detail::exposed::Dimensions<extents_type>;
  using pointer_type = typename detail::AccessorTraits<accessor_type>::pointer;
  using reference_type = reference;

  static constexpr unsigned rank = extents_type::rank(), rank_dynamic = extents_type::rank_dynamic();
  static constexpr bool is_hostspace = std::is_same_v<memory_space, HostSpace>;
  static constexpr bool is_managed = !memory_traits::is_unmanaged;
  static constexpr bool is_random_access = memory_traits::is_random_access;
  static constexpr bool reference_type_is_lvalue_reference = std::is_lvalue_reference_v<reference>;

  using impl_held_accessor = typename detail::AccessorTraits<accessor_type>::held;
  /// Whether the accessor is a user's; and whether the mapping is built in.
  static constexpr bool impl_is_customized = !detail::AccessorTraits<accessor_type>::built_in,
                        impl_has_strides = detail::BuiltInLayout<layout_type>;
  /// Above rank 2, rows of a static length have no gaps between them, so that their strides are constants.
  static constexpr bool impl_gapless = [] {
    if constexpr (impl_has_strides && rank > 2)
      return layout_type::impl_padding == dynamic_extent &&
             extents_type::static_extent(layout_type::impl_order == detail::IndexOrder::left ? 0 : rank - 1) !=
                 dynamic_extent;
    else
      return false;
  }();

  static_assert(
      alignof(detail::CheckViewArguments<Data, ImplGiven, rank,
                                         detail::Supported<ImplGiven, impl_has_strides && !impl_is_customized>>) > 0);
};

namespace detail {

template <class To, class From>
constexpr bool mappings_convert() {
  using A = typename To::mapping_type;
  using B = typename From::mapping_type;
  if constexpr (!detail::extents_agree<typename To::extents_type, typename From::extents_type>())
    return false;
  else if constexpr (To::impl_has_strides)
    return AlwaysStrided<B> && detail::orders_agree<A, B>();
  else
    return std::is_constructible_v<A, const B&>;
}

/// What can be known from the two ViewTraits. Extents and strides are checked when the assignment runs.
template <class To, class From>
concept Assignable =
    AddsConst<typename From::value_type, typename To::value_type> &&
    MemoryAccess<typename To::memory_space, typename From::memory_space>::assignable &&
    (To::impl_is_customized == From::impl_is_customized) &&
    (!To::impl_is_customized || std::is_constructible_v<typename To::accessor_type, typename From::accessor_type>)&&(
        detail::mappings_convert<To, From>());

/// A View with the layout and extents of Traits, and the given data type, space and MemoryTraits.
template <class Traits, class Data, class Space, class... MemoryTraits>
using Respelled =
    typename Traits::ImplGiven::Spelling::template view<Data, typename Traits::extents_type,
                                                        typename Traits::ImplGiven::Layout, Space, MemoryTraits...>;

}  // namespace detail
}  // namespace heddle
