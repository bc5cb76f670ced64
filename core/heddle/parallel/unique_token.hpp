// Numbers that no two running iterations hold at once, for indexing per-thread storage.
#pragma once

#include <heddle/base/forward.hpp>
#include <heddle/base/macros.hpp>
#include <heddle/parallel/nested.hpp>
#include <heddle/space/backend.hpp>

namespace heddle::Experimental {

/// Whether a token is unique among the kernels of one instance, or of all instances.
enum class UniqueTokenScope { Instance, Global };

/// A pool of integers from 0 to `size() - 1`, each held by at most one thread at a time. A kernel acquires one to index
/// per-thread storage, and releases it afterwards. Copies share the pool.
template <class ExecutionSpace = DefaultExecutionSpace, UniqueTokenScope Scope = UniqueTokenScope::Instance>
class UniqueToken {
 public:
  using execution_space = ExecutionSpace;
  using size_type = int;

  /// As many tokens as the space has threads.
  UniqueToken(const execution_space& space = {}) : UniqueToken(space.concurrency(), space) {}
  /// `size` tokens, which may be fewer than the threads.
  explicit UniqueToken(size_type size, const execution_space& space = {})
      : tokens_(size, Scope == UniqueTokenScope::Global, space) {}

  HEDDLE_FUNCTION size_type size() const noexcept { return tokens_.size(); }
  /// Takes a free token, a number below `size()`. Waits while all are held.
  HEDDLE_FUNCTION size_type acquire() const {
    if constexpr (has_global_path)
      return tokens_.acquire_global();
    else
      return tokens_.acquire();
  }
  /// Gives back a token that `acquire` returned.
  HEDDLE_FUNCTION void release(size_type token) const {
    if constexpr (has_global_path)
      tokens_.release_global(token);
    else
      tokens_.release(token);
  }

 private:
  static constexpr bool has_global_path = Scope == UniqueTokenScope::Global && requires {
    &detail::Backend<ExecutionSpace>::Tokens::acquire_global;
  };
  typename detail::Backend<ExecutionSpace>::Tokens tokens_;
};

/// Acquires a token when it is constructed, and releases it when it is destroyed.
template <class ExecutionSpace, UniqueTokenScope Scope = UniqueTokenScope::Instance>
class AcquireUniqueToken {
 public:
  using token_type = UniqueToken<ExecutionSpace, Scope>;
  using size_type = typename token_type::size_type;

  HEDDLE_FUNCTION AcquireUniqueToken(const token_type& tokens) : tokens_(tokens), value_(tokens.acquire()) {}
  AcquireUniqueToken(const AcquireUniqueToken&) = delete;
  AcquireUniqueToken& operator=(const AcquireUniqueToken&) = delete;
  HEDDLE_FUNCTION ~AcquireUniqueToken() { tokens_.release(value_); }

  /// The token.
  HEDDLE_FUNCTION size_type value() const { return value_; }

 private:
  token_type tokens_;
  size_type value_;
};

/// Holds one token for a whole team. Every member must construct and destroy it at the same point.
template <class Policy>
class AcquireTeamUniqueToken {
 public:
  using token_type = UniqueToken<typename Policy::execution_space>;
  using size_type = typename token_type::size_type;

  HEDDLE_FUNCTION AcquireTeamUniqueToken(const token_type& tokens, const typename Policy::member_type& team)
      : team_(team), held_(tokens) {
    // On a device every vector lane of the first member gets here, and only one of them may take a token.
    heddle::single(heddle::PerTeam(team), [&] {
      held_.value = tokens.acquire();
      held_.owned = true;
    });
    team.team_broadcast(held_.value, 0);
  }
  AcquireTeamUniqueToken(const AcquireTeamUniqueToken&) = delete;
  AcquireTeamUniqueToken& operator=(const AcquireTeamUniqueToken&) = delete;
  /// Waits for the team. If another member has thrown, the barrier throws here too.
  HEDDLE_FUNCTION ~AcquireTeamUniqueToken() noexcept(false) { team_.team_barrier(); }

  /// The team's token.
  HEDDLE_FUNCTION size_type value() const { return held_.value; }
  /// The scratch memory that it needs, which is none.
  static constexpr int shmem_size() { return 0; }

 private:
  /// A member of its own, so that the token goes back however the constructor or destructor is left.
  struct Held {
    HEDDLE_FUNCTION explicit Held(const token_type& source) : tokens(source) {}
    HEDDLE_FUNCTION ~Held() {
      if (owned) tokens.release(value);
    }
    token_type tokens;
    bool owned = false;
    size_type value = 0;
  };

  typename Policy::member_type team_;
  Held held_;
};

}  // namespace heddle::Experimental
