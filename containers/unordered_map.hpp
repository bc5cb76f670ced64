// A hash map or set of fixed capacity, which kernels may fill and search at the same time.
#pragma once

#include <heddle/base/hide_macros.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <heddle/containers/hash.hpp>
#include <heddle/containers/unordered_map/key_table.hpp>
#include <heddle/core.hpp>

namespace heddle {

/// The operations that `UnorderedMap::insert` can apply to the value of a key that is there already.
template <class Values, class Index>
struct UnorderedMapInsertOpTypes {
  using value_type = typename Values::non_const_value_type;
  /// Keeps the old value.
  struct NoOp {
    HEDDLE_FORCEINLINE_FUNCTION void op(const Values& /*values*/, Index /*index*/, const value_type& /*value*/) const {}
  };
  /// Adds the new value to the old one, atomically.
  struct AtomicAdd {
    HEDDLE_FORCEINLINE_FUNCTION void op(const Values& values, Index index, const value_type& value) const {
      heddle::atomic_add(values.data() + index, value);
    }
  };
};

namespace detail {

template <class Map>
struct Reinsert {
  HEDDLE_FUNCTION void operator()(std::size_t slot) const {
    const auto i = static_cast<std::uint32_t>(slot);
    if (!from.valid_at(i)) return;
    if constexpr (Map::is_set)
      to.insert(from.key_at(i));
    else
      to.insert(from.key_at(i), from.value_at(i));
  }
  Map to, from;
};

}  // namespace detail

/// A hash map of fixed capacity, which kernels may fill and search at the same time. A `void` `Value` makes a set. With
/// a const `Key` nothing can be inserted or erased, and with a const `Value` no value changed. Copies share the
/// elements. The members that kernels cannot call wait for all work.
template <class Key, class Value, class Space = DefaultExecutionSpace,
          class Hasher = pod_hash<std::remove_const_t<Key>>, class EqualTo = pod_equal_to<std::remove_const_t<Key>>>
class UnorderedMap {
 public:
  using declared_key_type = Key;
  using key_type = std::remove_const_t<Key>;
  using const_key_type = const key_type;
  using declared_value_type = Value;
  using value_type = std::remove_const_t<Value>;
  using const_value_type = const value_type;
  using device_type = Space;
  using execution_space = typename Space::execution_space;
  using host_mirror_space = typename ViewTraits<key_type*, Space>::host_mirror_space;
  using hasher_type = Hasher;
  using equal_to_type = EqualTo;
  using size_type = std::uint32_t;
  using insert_result = UnorderedMapInsertResult;

  using declared_map_type = UnorderedMap;
  using insertable_map_type = UnorderedMap<key_type, value_type, Space, Hasher, EqualTo>;
  using modifiable_map_type = UnorderedMap<const_key_type, value_type, Space, Hasher, EqualTo>;
  using const_map_type = UnorderedMap<const_key_type, const_value_type, Space, Hasher, EqualTo>;
  using host_mirror_type = UnorderedMap<Key, Value, host_mirror_space, Hasher, EqualTo>;
  using HostMirror = host_mirror_type;

  static constexpr bool is_set = std::is_void_v<Value>;
  static constexpr bool has_const_key = std::is_const_v<Key>, has_const_value = is_set || std::is_const_v<Value>;
  static constexpr bool is_insertable_map = !has_const_key && !std::is_const_v<Value>;
  static constexpr bool is_modifiable_map = has_const_key && !has_const_value;
  static constexpr bool is_const_map = has_const_key && has_const_value;
  static constexpr size_type invalid_index = UnorderedMapInvalidIndex;

 private:
  using Stored = std::conditional_t<is_set, int, value_type>;
  using Values = View<Stored*, Space>;
  using Table = detail::KeyTable<key_type, typename Space::device_type>;
  static constexpr bool on_host = SpaceAccessibility<HostSpace, Space>::accessible;
  template <class K, class V>
  static constexpr bool holds_same = std::is_same_v<const K, const Key>&& std::is_same_v<const V, const Value>;

 public:
  using default_op_type = typename UnorderedMapInsertOpTypes<Values, size_type>::NoOp;

  /// Has room for at least `capacity_hint` keys.
  UnorderedMap(std::int64_t capacity_hint = 0, Hasher hasher = {}, EqualTo equal = {})
      : UnorderedMap(view_alloc("UnorderedMap"), capacity_hint, hasher, equal) {}
  template <detail::IsAllocOptions Options>
  UnorderedMap(const Options& options, std::int64_t capacity_hint = 0, Hasher hasher = {}, EqualTo equal = {})
      : hasher_(hasher), equal_(equal) {
    static_assert((Options::flags & detail::no_initialization) == 0, "heddle: an UnorderedMap is always initialised");
    allocate(options, detail::map_capacity(options.label.label(), capacity_hint));
  }

  /// Adds const to the key, or to both.
  template <class K, class V>
  requires(holds_same<K, V>&& has_const_key && (std::is_const_v<Value> || !std::is_const_v<V> || is_set))
      HEDDLE_FUNCTION UnorderedMap(const UnorderedMap<K, V, Space, Hasher, EqualTo>& other)
      : table_(other.table_),
        values_(other.values_),
        hasher_(other.hasher_),
        equal_(other.equal_),
        sequential_(other.sequential_) {}

  HEDDLE_FORCEINLINE_FUNCTION size_type capacity() const { return table_.capacity(); }
  /// The number of hash chains, which equals `capacity()`.
  HEDDLE_FORCEINLINE_FUNCTION size_type hash_capacity() const { return capacity(); }
  HEDDLE_FUNCTION constexpr bool is_allocated() const { return table_.slots.is_allocated(); }

  /// Inserts the key with `value`, or applies `op` if the key is there already. It fails, and inserts nothing, if the
  /// key is new and all `capacity()` slots are taken, and between `begin_erase` and `end_erase`.
  template <class Op = default_op_type>
  HEDDLE_FORCEINLINE_FUNCTION insert_result insert(const key_type& key, const Stored& value = Stored(),
                                                   [[maybe_unused]] Op op = {}) const {
    static_assert(is_insertable_map, "heddle: an UnorderedMap of const keys or values takes no insert");
    const insert_result result = table_.insert(key, hash(key), equal_, StoreValue{values_.data(), value});
    if constexpr (!is_set) {
      if (result.existing()) op.op(values_, result.index(), value);
    }
    return result;
  }

  /// The key's index, or invalid_index.
  HEDDLE_FORCEINLINE_FUNCTION size_type find(const key_type& key) const { return table_.find(key, hash(key), equal_); }
  HEDDLE_FORCEINLINE_FUNCTION bool exists(const key_type& key) const { return valid_at(find(key)); }

  /// Whether a slot holds a key. Any index may be asked about.
  HEDDLE_FORCEINLINE_FUNCTION bool valid_at(size_type index) const { return table_.used.test(index); }
  /// The key in a slot, for which `valid_at` must hold.
  HEDDLE_FORCEINLINE_FUNCTION key_type key_at(size_type index) const { return table_.slots(index).key; }
  /// The value in a slot, for which `valid_at` must hold.
  HEDDLE_FORCEINLINE_FUNCTION std::conditional_t<has_const_value, const Stored&, Stored&> value_at(
      size_type index) const {
    static_assert(!is_set, "heddle: an UnorderedMap of void has no values");
    return values_(index);
  }

  /// Removes a key, and returns whether this call did. It works only between `begin_erase` and `end_erase`.
  HEDDLE_FUNCTION bool erase(const key_type& key) const {
    const bool erased = is_insertable_map && table_.has(Table::erasing) && table_.used.reset(find(key));
    if (erased) table_.note_change();
    return erased;
  }
  /// Lets kernels erase keys, and not insert them. Returns whether it changed `erasable()`.
  bool begin_erase() const {
    if (!is_insertable_map || erasable()) return false;
    table_.put(Table::erasing, true);
    return true;
  }
  /// Frees the erased slots, and lets kernels insert again. Returns whether it changed `erasable()`.
  bool end_erase() const {
    if (!erasable()) return false;
    heddle::parallel_for("heddle::UnorderedMap::end_erase", over_slots(), table_);
    table_.put(Table::full, false);
    table_.put(Table::erasing, false);
    return true;
  }
  /// Whether the map is between `begin_erase` and `end_erase`.
  bool erasable() const { return is_insertable_map && table_.get(Table::erasing); }

  /// Counts the keys, in time proportional to the capacity. On the host it remembers the count until they change.
  size_type size() const {
    heddle::fence();
    return table_.count();
  }

  /// Whether an insert has found the map full since the last clear, rehash or reset of the flag.
  bool failed_insert() const { return table_.get(Table::failed); }
  void reset_failed_insert_flag() const { table_.put(Table::failed, false); }

  /// Removes every key, and keeps the capacity.
  void clear() const {
    table_.used.clear();
    reset(table_.slots);
    heddle::deep_copy(table_.flags, 0U);
    if constexpr (!is_set) reset(values_);
  }

  /// Moves the elements to new storage with room for `capacity_hint` keys, or for size() if that is more. Indices
  /// change, and other handles keep the old storage. Returns false for a map of const keys.
  bool rehash(std::int64_t capacity_hint = 0, bool /*bounded_insert*/ = true) {
    if constexpr (is_insertable_map) {
      const std::int64_t keys = size();
      const std::int64_t room = capacity_hint < 0 || capacity_hint > keys ? capacity_hint : keys;
      UnorderedMap rehashed = *this;
      rehashed.allocate_like(*this, detail::map_capacity(table_.slots.impl_label(), room));
      if (keys != 0) reinsert_into(rehashed);
      *this = rehashed;
    }
    return is_insertable_map;
  }

  /// Becomes an empty map with the capacity of `other`.
  template <class K, class V, class S>
  requires holds_same<K, V>
  void allocate_view(const UnorderedMap<K, V, S, Hasher, EqualTo>& other) {
    allocate_like(other, other.capacity());
    hasher_ = other.hasher_;
    equal_ = other.equal_;
  }
  /// Copies the elements, with their indices. If the capacities differ, it calls allocate_view first.
  template <class K, class V, class S>
  requires holds_same<K, V>
  void deep_copy_view(const UnorderedMap<K, V, S, Hasher, EqualTo>& other) {
    if (capacity() != other.capacity()) allocate_view(other);
    copy(table_.slots, other.table_.slots);
    heddle::deep_copy(table_.used, other.table_.used);
    heddle::deep_copy(table_.flags, other.table_.flags);
    if constexpr (Table::remembers_count) table_.put(Table::counted, false);
    if constexpr (!is_set) copy(values_, other.values_);
    hasher_ = other.hasher_;
    equal_ = other.equal_;
  }
  /// Becomes a copy of `other`, in new storage.
  template <class K, class V, class S>
  requires holds_same<K, V>
  void create_copy_view(const UnorderedMap<K, V, S, Hasher, EqualTo>& other) {
    const auto source = other;  // It may be this map.
    allocate_view(source);
    deep_copy_view(source);
  }

  host_mirror_type impl_mirror() const {
    host_mirror_type mirror(0, hasher_, equal_);
    mirror.allocate_view(*this);
    return mirror;
  }

 private:
  template <class, class, class, class, class>
  friend class UnorderedMap;

  struct StoreValue {
    HEDDLE_FORCEINLINE_FUNCTION void operator()([[maybe_unused]] size_type index) const {
      if constexpr (!is_set) values[index] = value;
    }
    Stored* values;
    const Stored& value;
  };

  /// Changes nothing if it fails.
  template <class Options>
  void allocate(const Options& options, size_type slots) {
    const Table table(options, slots);
    if constexpr (!is_set) values_ = Values(options, slots);
    table_ = table;
    sequential_ = (Options::flags & detail::sequential) != 0;
  }

  /// With the label of `other`, and with its SequentialHostInit where this map's memory allows that.
  template <class Map>
  void allocate_like(const Map& other, size_type slots) {
    if constexpr (on_host) {
      if (other.sequential_) return allocate(detail::options_for(SequentialHostInit, other.table_.slots), slots);
    }
    allocate(detail::options_for(view_alloc(), other.table_.slots), slots);
  }

  // Keys and values that had to be made one by one on the calling thread are also assigned that way.

  template <class V>
  void reset(const V& view) const {
    if constexpr (on_host && !std::is_trivially_copyable_v<typename V::value_type>) {
      if (sequential_) return heddle::fence(), detail::reset_in_sequence(view);
    }
    heddle::deep_copy(view, typename V::value_type());
  }

  template <class To, class From>
  void copy(const To& to, const From& from) const {
    if constexpr (on_host && detail::Reaches<HostSpace, typename From::memory_space> &&
                  !std::is_trivially_copyable_v<typename To::value_type>) {
      if (sequential_) return heddle::fence(), detail::copy_in_sequence(to, from);
    }
    heddle::deep_copy(to, from);
  }

  void reinsert_into(const UnorderedMap& rehashed) const {
    const detail::Reinsert<UnorderedMap> reinsert{rehashed, *this};
    if constexpr (on_host) {
      if (sequential_) return detail::for_elements<true>({}, execution_space(), capacity(), reinsert);
    }
    heddle::parallel_for("heddle::UnorderedMap::rehash", over_slots(), reinsert);
    execution_space().fence();
  }

  HEDDLE_FORCEINLINE_FUNCTION std::uint32_t hash(const key_type& key) const {
    const auto full = static_cast<std::uint64_t>(hasher_(key));
    return static_cast<std::uint32_t>(full ^ full >> 32);
  }

  auto over_slots() const { return RangePolicy<execution_space, IndexType<size_type>>(0, capacity()); }

  Table table_;
  Values values_;
  Hasher hasher_;
  EqualTo equal_;
  bool sequential_ = false;  ///< Made with SequentialHostInit.
};

/// Copies the elements, with their indices, between any two spaces. `to` is reallocated if its capacity differs.
template <class ToKey, class ToValue, class To, class FromKey, class FromValue, class From, class Hasher, class EqualTo>
void deep_copy(UnorderedMap<ToKey, ToValue, To, Hasher, EqualTo>& to,
               const UnorderedMap<FromKey, FromValue, From, Hasher, EqualTo>& from) {
  to.deep_copy_view(from);
}

/// An empty map of the same capacity on the host.
template <class... Arguments>
auto create_mirror(const UnorderedMap<Arguments...>& map) {
  return map.impl_mirror();
}

}  // namespace heddle

#include <heddle/base/restore_macros.hpp>
