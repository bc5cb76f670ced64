#include <heddle/mpi/all_reduce.hpp>

#include <cstdint>
#include <cstring>
#include <memory>

#include <heddle/mpi/checks.hpp>
#include <heddle/mpi/datatype.hpp>

namespace heddle::detail::wire {
namespace {

constexpr Site reduction_site{"mpi::all_reduce"};

/// MPI joins into the later operand and need align neither, so the join works on copies.
struct Context {
  explicit Context(const Joiner& given)
      : joiner(given), bytes(given.count * given.element_bytes), memory(new char[2 * bytes + given.alignment]) {}

  void join(const void* earlier, void* later) const {
    char* const into = memory.get() + padding_of(memory.get());
    std::memcpy(into, earlier, bytes);
    joiner.join(joiner.reduction, into, padding_of(later) == 0 ? later : std::memcpy(into + bytes, later, bytes));
    std::memcpy(later, into, bytes);
  }
  std::size_t padding_of(const void* data) const {
    return (0 - reinterpret_cast<std::uintptr_t>(data)) % joiner.alignment;
  }

  const Joiner& joiner;
  std::size_t bytes;
  std::unique_ptr<char[]> memory;
};

/// An operation is given no context but its datatype, so it finds the Context among that one's attributes.
struct Operation {
  static const Operation& only() {
    static const Operation operation;
    return operation;
  }

  Operation() {
    reduction_site.check(MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &key, nullptr));
    reduction_site.check(MPI_Op_create(run, /*commute=*/0, &op));
  }

  static void run(void* earlier, void* later, int* count, MPI_Datatype* type) {
    Context* context = nullptr;
    int found = 0;
    MPI_Type_get_attr(*type, only().key, static_cast<void*>(&context), &found);
    if (*count > 0) context->join(earlier, later);
  }

  int key = MPI_KEYVAL_INVALID;
  MPI_Op op = MPI_OP_NULL;
};

void require_same_count(std::size_t count, MPI_Comm comm) {
  const auto mine = static_cast<std::int64_t>(count);
  std::int64_t most[] = {mine, -mine};
  reduction_site.check(MPI_Allreduce(MPI_IN_PLACE, most, 2, MPI_INT64_T, MPI_MAX, comm));
  if (most[0] != -most[1])
    reduction_site.refuse(
        {"value_count is ", count, " here, but ranges from ", -most[1], " to ", most[0], " among the ranks"});
}

}  // namespace

void join_ranks(const Joiner& joiner, void* value, MPI_Comm comm) {
  if (reduction_site.ask(MPI_Comm_test_inter, comm) != 0)
    reduction_site.refuse({"an intercommunicator has no one order of ranks"});
  if (joiner.is_array) require_same_count(joiner.count, comm);
  if (joiner.count == 0) return;
  Context context(joiner);
  const Datatype type(reduction_site, context.bytes);
  reduction_site.check(MPI_Type_set_attr(type.get(), Operation::only().key, &context));
  reduction_site.check(MPI_Allreduce(MPI_IN_PLACE, value, 1, type.get(), Operation::only().op, comm));
}

}  // namespace heddle::detail::wire
