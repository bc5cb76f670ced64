// The host's side of a sparse grid, without its types: it owns the table, the fields and the list of blocks.
#pragma once

#include <cstddef>
#include <cstdint>

#include <heddle/base/number.hpp>
#include <heddle/containers/sparse_grid/list.hpp>
#include <heddle/containers/sparse_grid/table.hpp>
#include <heddle/memory/allocation.hpp>

namespace heddle::detail::sparse {

/// How the host reaches the grid's memory. Each call waits for earlier kernels, and is complete when it returns.
struct Transport {
  const MemoryResource& (*resource)();
  void (*upload)(void* to, const void* from, std::size_t bytes);
  void (*download)(void* to, const void* from, std::size_t bytes);
  /// Copies the field's block in slots[b] to block b of `to`. Both arrays are in the grid's memory.
  void (*gather)(char* to, const Field& field, const Slot* slots, std::size_t count);
};

/// What a new field is made of.
struct FieldType {
  const void* background;
  std::size_t value_bytes, alignment;
};

struct Statistics {
  std::size_t active, capacity;
  std::size_t bytes;  ///< Allocated for the table and all fields.
  bool overflowed;
};

class Blocks;
struct FieldRecord;

/// A shared handle to one field, and through it to the blocks that it has in common with others.
class Store {
 public:
  Store() = default;
  /// On new blocks, none of them active. Fails if an extent or the capacity is out of range.
  Store(Label label, const FieldType& type, const Transport& transport, int rank, int edge, const Number* extents,
        Number capacity);
  /// On the blocks of another field.
  Store(Label label, const FieldType& type, const Store& other);

  Statistics statistics() const;
  /// Moves the active blocks, in order, to new memory. On failure nothing has changed.
  void reserve(Number capacity) const;
  void clear() const;
  /// Sorts the blocks only if they have changed since the last call. `memory` keeps the list alive.
  List list(Allocation& memory) const;

  Allocation owner;
  Table* table = nullptr;
  const Field* field = nullptr;

 private:
  void add_field(Label label, const FieldType& type, const Allocation& blocks_owner, Blocks& blocks);
  Blocks& blocks_for(const char* call) const;

  FieldRecord* record_ = nullptr;
};

}  // namespace heddle::detail::sparse
