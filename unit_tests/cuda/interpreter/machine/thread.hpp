// One thread of a kernel: its registers, its stack and what it can address.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

#include "machine/code.hpp"
#include "machine/counts.hpp"

namespace heddle::interpreter {

inline constexpr unsigned warp_size = 32;

inline constinit Counts executed;

template <class T>
T from_word(Word word) {
  if constexpr (std::is_same_v<T, bool>)
    return (word & 1) != 0;
  else if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<float>(static_cast<std::uint32_t>(word));
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<double>(word);
  else
    return static_cast<T>(word);
}

/// An integer is extended by its own sign, since it may be loaded into a wider register.
template <class T>
Word to_word(T value) {
  if constexpr (std::is_same_v<T, float>)
    return std::bit_cast<std::uint32_t>(value);
  else if constexpr (std::is_same_v<T, double>)
    return std::bit_cast<Word>(value);
  else
    return static_cast<Word>(value);
}

/// The state space that an instruction names.
enum class Space : unsigned { generic, global, shared, local, parameter };
enum class Access { read, write, atomic };

/// The memory that the threads of one block have in common.
class BlockMemory {
 public:
  void reset(std::span<std::byte> kernel_parameters, Word dynamic_shared_bytes);
  std::span<std::byte> segment(Word number);

  std::span<std::byte> parameters;
  int device = 0;

 private:
  struct Segment {
    Word number;
    std::vector<std::byte> bytes;
  };
  std::vector<Segment> segments_;
};

/// What the threads that have met at a barrier or in a warp's collective brought.
struct Meeting {
  std::uint32_t lanes = 0;                  ///< Of a warp: those that took part.
  std::array<Word, warp_size> offers = {};  ///< Of a warp.
  unsigned threads = 0, votes = 0;          ///< Of a block: how many took part, and how many of those offered 1.
};

class Thread {
 public:
  enum class State { running, at_barrier, in_collective, ended };
  using FixedRegisters = std::array<Word, registers::fixed_count>;

  struct Wait {
    std::uint32_t with = 0;  ///< The barrier's number, or the mask of lanes.
    Word offer = 0;
    void (*finish)(Thread& thread, const Instruction& instruction, const Meeting& meeting) = nullptr;
  };

  void start(Function& kernel, const FixedRegisters& fixed, BlockMemory& memory);

  /// Runs at most that many instructions.
  void run(int count) {
    std::uint64_t done = 0;
    for (turn_ = count; turn_-- > 0; ++done) {
      const Instruction& instruction = *(current_ = next_++);
      if (get<bool>(instruction.guard)) instruction.run(*this, instruction);
    }
    executed.instructions += done;
  }

  template <class T = Word>
  T get(const Operand& operand) const {
    return from_word<T>(registers_[operand.in_register] + operand.plus);
  }
  template <class T>
  void set(const Operand& operand, T value) {
    registers_[operand.in_register] = to_word(value);
  }

  /// Where the bytes at an address are. It faults as a GPU does.
  std::byte* touch(Space space, Word address, Word bytes, Access access, Word alignment) {
    const Allocation* const likely = current_->last_allocation;
    if (space <= Space::global && likely != nullptr && likely->holds(address, bytes) &&
        (address & (alignment - 1)) == 0)
      return bytes_at(address);
    return look_up(space, address, bytes, access, alignment);
  }

  void jump(std::ptrdiff_t distance) { next_ = current_ + distance; }
  void call(Function& callee, std::span<const Operand> results, std::span<const Operand> arguments);
  /// Ends the thread if it is the kernel that returns.
  void return_to_caller();
  void end() { stop(State::ended, {}); }
  void yield() { turn_ = 0; }
  /// The block lets the thread go on, once all have come.
  void stop(State why, const Wait& what) {
    state = why;
    wait = what;
    yield();
  }

  int device() const { return memory_->device; }
  unsigned lane() const { return get<unsigned>({registers::lane}); }
  const Instruction& instruction() const { return *current_; }

  State state = State::ended;
  Wait wait;
  bool carry = false;

 private:
  struct Frame {
    Function* function;
    std::size_t first_register;
    Word start;
    const Instruction* return_to;
    std::span<const Operand> results;  ///< The caller's.
  };

  void enter(const Frame& frame, const FixedRegisters& fixed);
  std::byte* look_up(Space space, Word address, Word bytes, Access access, Word alignment);
  std::byte* on_stack(const Frame& frame, const Operand& variable) {
    return stack_.data() + frame.start + variable.plus;
  }

  Word* registers_ = nullptr;  ///< Of the innermost function.
  const Instruction *current_ = nullptr, *next_ = nullptr;
  int turn_ = 0;
  BlockMemory* memory_ = nullptr;
  std::vector<Frame> frames_;
  std::vector<Word> all_registers_;
  std::vector<std::byte> stack_;
};

}  // namespace heddle::interpreter
