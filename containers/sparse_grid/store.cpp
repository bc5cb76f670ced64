#include <heddle/containers/sparse_grid/store.hpp>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <mutex>
#include <new>
#include <utility>
#include <vector>

#include <heddle/base/error.hpp>
#include <heddle/memory/host_space.hpp>
#include <heddle/space/backend.hpp>

namespace heddle::detail::sparse {

namespace {

constexpr std::int64_t most_slots = std::int64_t{1} << 30;

/// Uninitialised, so a page that no block uses is never touched.
template <class T>
struct Buffer {
  Buffer() = default;
  Buffer(const MemoryResource& resource, Label label, std::size_t count, std::size_t alignment = memory_alignment) {
    Memory memory{};
    owner = Allocation(resource, label, count * sizeof(T), std::max(alignment, memory_alignment), memory);
    data = static_cast<T*>(memory.data);
  }
  Allocation owner;
  T* data = nullptr;
};

/// A host object that lives as long as some handle does.
template <class T, class... Args>
Buffer<T> make_shared_object(Label label, Args&&... args) {
  Buffer<T> object(HostSpace::resource(), label, 1);
  new (object.data) T{std::forward<Args>(args)...};
  object.owner.destroy_with([](Label, void* data, std::size_t) { std::destroy_at(static_cast<T*>(data)); }, 1);
  return object;
}

}  // namespace

struct FieldRecord {
  FieldRecord(Label name, Allocation shared, Blocks& on) : label(name), blocks_owner(std::move(shared)), blocks(on) {}
  FieldRecord(const FieldRecord&) = delete;
  FieldRecord& operator=(const FieldRecord&) = delete;
  ~FieldRecord();

  Label label;
  Allocation blocks_owner;
  Blocks& blocks;
  std::size_t block_bytes = 0, alignment = 0;
  Buffer<Field> header;
  Buffer<char> values;
};

/// What the fields of one grid share.
class Blocks {
 public:
  Blocks(Label label, const Transport& transport, const Geometry& geometry, Number capacity)
      : transport_(transport),
        geometry_(geometry),
        all_(count_blocks(label, geometry)),
        table_(buffer<Table>(label, 1)) {
    rebuild(label, {}, checked_capacity(label, capacity), 0);
  }

  Table* table() const { return table_.data; }

  void add(FieldRecord& field, const FieldType& type) {
    const std::scoped_lock lock(mutex_);
    field.block_bytes = type.value_bytes;
    for (int r = 0; r < geometry_.rank; ++r) field.block_bytes *= static_cast<unsigned>(geometry_.edge);
    field.alignment = type.alignment;
    field.header = buffer<Field>(field.label, 1);
    field.values = values_for(field, capacity_);

    std::vector<char> background(field.block_bytes);
    for (std::size_t at = 0; at < background.size(); at += type.value_bytes) {
      std::memcpy(&background[at], type.background, type.value_bytes);
    }
    transport_.upload(field.values.data, background.data(), background.size());
    const std::vector<Slot> zeros(slots_used(read_table()));
    transport_.gather(field.values.data + field.block_bytes, {field.values.data, field.block_bytes, nullptr},
                      uploaded(field.label, zeros).data, zeros.size());
    fields_.push_back(&field);
    link_fields();
  }

  void remove(const FieldRecord& field) {
    const std::scoped_lock lock(mutex_);
    // The table goes with its last field, so freeing a whole grid copies nothing to a device.
    if (std::erase(fields_, &field) != 0 && !fields_.empty()) link_fields();
  }

  Statistics statistics() {
    const std::scoped_lock lock(mutex_);
    const Table table = read_table();
    const auto slots = static_cast<std::size_t>(capacity_);
    std::size_t bytes = (sizeof(Table::Bucket) << table.bucket_bits) + (sizeof(Table::Node) + sizeof(Slot)) * slots;
    for (const FieldRecord* field : fields_) bytes += (slots + 1) * field->block_bytes;
    return {slots_used(table) - static_cast<std::size_t>(table.freed - table.reused), slots, bytes,
            table.fresh > capacity_};
  }

  void reserve(Label label, Number capacity) {
    const std::scoped_lock lock(mutex_);
    const Table table = read_table();
    const std::vector<KeyedSlot> active = sorted_blocks(table);
    if (capacity < Number(active.size())) {
      fail({"reserve of SparseGrid ", label, ": ", capacity, " blocks cannot hold the ", active.size(),
            " that are active"});
    }
    rebuild(label, active, checked_capacity(label, capacity), table.changes + 1);
  }

  void clear(Label label) {
    const std::scoped_lock lock(mutex_);
    rebuild(label, {}, capacity_, read_table().changes + 1);
  }

  List list(Label label, Allocation& memory) {
    const std::scoped_lock lock(mutex_);
    if (const Table table = read_table(); table.changes != list_.changes) {
      const std::vector<KeyedSlot> active = sorted_blocks(table);
      const std::size_t count = active.size(), block_bytes = count * sizeof(ListedBlock);
      std::vector<ListedBlock> blocks(count);
      std::vector<Slot> neighbours(count * geometry_.neighbourhood());
      list_blocks(geometry_, active.data(), count, blocks.data(), neighbours.data());

      const Buffer<char> both = buffer<char>(label, block_bytes + neighbours.size() * sizeof(Slot));
      upload(both.data, blocks);
      upload(both.data + block_bytes, neighbours);
      list_memory_ = both.owner;
      list_ = {reinterpret_cast<ListedBlock*>(both.data), reinterpret_cast<Slot*>(both.data + block_bytes), count,
               table.changes};
    }
    memory = list_memory_;
    return list_;
  }

 private:
  template <class T>
  Buffer<T> buffer(Label label, std::size_t count, std::size_t alignment = memory_alignment) const {
    return {transport_.resource(), label, std::max<std::size_t>(count, 1), alignment};
  }
  template <class T>
  void upload(void* to, const std::vector<T>& from) const {
    if (!from.empty()) transport_.upload(to, from.data(), from.size() * sizeof(T));
  }
  /// With room for at least `room` elements.
  template <class T>
  Buffer<T> uploaded(Label label, const std::vector<T>& from, std::size_t room = 0) const {
    Buffer<T> to = buffer<T>(label, std::max(from.size(), room));
    upload(to.data, from);
    return to;
  }
  Buffer<char> values_for(const FieldRecord& field, std::int64_t capacity) const {
    return buffer<char>(field.label, static_cast<std::size_t>(capacity + 1) * field.block_bytes, field.alignment);
  }

  /// A capacity above the grid's number of blocks means all of them.
  std::int64_t checked_capacity(Label label, Number capacity) const {
    const Number slots = std::min(capacity, Number(all_));
    if (slots.negative() || Number(most_slots) < slots) {
      fail({"SparseGrid ", label, ": a capacity of ", capacity, " blocks is not from 0 to 2^30"});
    }
    return slots.as<std::int64_t>();
  }

  Table read_table() const {
    Table table{};
    transport_.download(&table, table_.data, sizeof(Table));
    return table;
  }
  std::size_t slots_used(const Table& table) const {
    return static_cast<std::size_t>(std::min(table.fresh, capacity_));
  }

  std::vector<KeyedSlot> sorted_blocks(const Table& table) const {
    std::vector<Table::Node> nodes(slots_used(table));
    if (!nodes.empty()) transport_.download(nodes.data(), table.nodes + 1, nodes.size() * sizeof(Table::Node));
    std::vector<KeyedSlot> active;
    active.reserve(nodes.size());
    for (Slot slot = 1; slot <= nodes.size(); ++slot) {
      if (nodes[slot - 1].key != no_key) active.push_back({nodes[slot - 1].key, slot});
    }
    std::sort(active.begin(), active.end(), [](KeyedSlot a, KeyedSlot b) { return a.key < b.key; });
    return active;
  }

  void link_fields() const {
    const Field* next = nullptr;
    for (const FieldRecord* record : fields_) {
      const Field field{record->values.data, record->block_bytes, next};
      transport_.upload(record->header.data, &field, sizeof(Field));
      next = record->header.data;
    }
    transport_.upload(&table_.data->fields, &next, sizeof(const Field*));  // NOLINT(bugprone-sizeof-expression)
  }

  /// Makes a table that holds `kept` in slots 1, 2, 3... All that can fail comes before the first change.
  void rebuild(Label label, const std::vector<KeyedSlot>& kept, std::int64_t capacity, std::uint64_t changes) {
    const bool moves = !kept.empty() || capacity != capacity_;
    std::vector<Buffer<char>> values;
    values.reserve(fields_.size());
    for (const FieldRecord* field : fields_) values.push_back(moves ? values_for(*field, capacity) : field->values);

    const auto slots = static_cast<std::size_t>(capacity);
    const auto bits = static_cast<int>(std::bit_width(slots | 1));
    std::vector<Table::Bucket> buckets(std::size_t{1} << bits);
    std::vector<Table::Node> nodes{{no_key, 0}};
    std::vector<Slot> sources{0};
    for (const KeyedSlot& block : kept) {
      const Table::Bucket first = std::exchange(buckets[Table::hash(block.key, bits)], nodes.size());
      nodes.push_back({block.key, static_cast<Slot>(first)});
      sources.push_back(block.slot);
    }
    const Index index{uploaded(label, buckets), uploaded(label, nodes, slots + 1),
                      uploaded(label, std::vector<Slot>(slots))};
    const Buffer<Slot> from = uploaded(label, sources);
    for (std::size_t f = 0; moves && f < fields_.size(); ++f) {
      const Field old{fields_[f]->values.data, fields_[f]->block_bytes, nullptr};
      transport_.gather(values[f].data, old, from.data, sources.size());
    }

    Table table{};
    table.buckets = index.buckets.data;
    table.nodes = index.nodes.data;
    table.recycled = index.recycled.data;
    table.capacity = capacity;
    table.bucket_bits = bits;
    table.changes = changes;
    table.fresh = std::ssize(kept);
    transport_.upload(table_.data, &table, sizeof(Table));
    for (std::size_t f = 0; f < fields_.size(); ++f) fields_[f]->values = values[f];
    link_fields();
    index_ = index;
    capacity_ = capacity;
  }

  struct Index {
    Buffer<Table::Bucket> buckets;
    Buffer<Table::Node> nodes;
    Buffer<Slot> recycled;
  };

  Transport transport_;
  Geometry geometry_;
  std::int64_t all_, capacity_ = 0;
  Buffer<Table> table_;
  Index index_;
  std::vector<FieldRecord*> fields_;
  List list_;
  Allocation list_memory_;
  std::mutex mutex_;
};

FieldRecord::~FieldRecord() { blocks.remove(*this); }

Store::Store(Label label, const FieldType& type, const Transport& transport, int rank, int edge, const Number* extents,
             Number capacity) {
  require_initialized("SparseGrid", label);
  const Buffer<Blocks> blocks =
      make_shared_object<Blocks>(label, label, transport, checked_geometry(label, rank, edge, extents), capacity);
  add_field(label, type, blocks.owner, *blocks.data);
}

Store::Store(Label label, const FieldType& type, const Store& other) {
  if (other.record_ == nullptr) fail({"SparseGrid ", label, " cannot share the blocks of one that is not allocated"});
  add_field(label, type, other.record_->blocks_owner, other.record_->blocks);
}

void Store::add_field(Label label, const FieldType& type, const Allocation& blocks_owner, Blocks& blocks) {
  const Buffer<FieldRecord> record = make_shared_object<FieldRecord>(label, label, blocks_owner, blocks);
  record.data->label = record.owner.label();  // The caller's text does not outlive this call.
  blocks.add(*record.data, type);
  owner = record.owner;
  table = blocks.table();
  field = record.data->header.data;
  record_ = record.data;
}

Blocks& Store::blocks_for(const char* call) const {
  if (record_ == nullptr) fail({call, " of a SparseGrid that is not allocated"});
  return record_->blocks;
}

Statistics Store::statistics() const { return record_ != nullptr ? record_->blocks.statistics() : Statistics{}; }
void Store::reserve(Number capacity) const { blocks_for("reserve").reserve(owner.label(), capacity); }
void Store::clear() const { blocks_for("clear").clear(owner.label()); }
List Store::list(Allocation& memory) const { return blocks_for("active_cells").list(owner.label(), memory); }

}  // namespace heddle::detail::sparse
