"""For each model, the lines whose memory order it must be shown to need."""

from pathlib import Path
from typing import NamedTuple


class Control(NamedTuple):
    """Every atomic and fence on the lines of `file` that hold `text`, and in what those lines inline."""

    file: str
    text: str

    def __str__(self) -> str:
        return f"`{self.text}` in {Path(self.file).name}"


def lines(file: str, *texts: str) -> list[Control]:
    return [Control(file, text) for text in texts]


STAMPS = lines("backends/host/threads/stamps.hpp", "value.load(", "value.store(")
TEAMS = "backends/host/teams/teams.cpp"
IN_ORDER = "backends/host/drivers/scan_in_order.cpp"
POOL = "containers/memory_pool/blocks.hpp"

CONTROLS = {
    "barrier": STAMPS,
    "barrier_twice": STAMPS,
    "barrier_of_three": STAMPS,
    "barrier_on_fibers": STAMPS,
    "dynamic_teams": STAMPS + lines(TEAMS, "state_ = &own.emplace("),
    "collectives": STAMPS + lines(TEAMS, "next_rank.load(", "next_rank.store("),
    "member_throws": STAMPS,
    "scan_in_order": lines(IN_ORDER, "tile.load(", "tile.store("),
    "scan_with_guesses": lines(IN_ORDER, "guess_.is_at(", "guess_.pass("),
    "scan_with_wrong_guesses": lines(IN_ORDER, "truth_.is_at(", "truth_.pass("),
    "scan_by_sums": STAMPS,
    "scan_round_the_ring": STAMPS,
    "fold_tree": lines("backends/host/drivers/fold_tree.hpp", ".exchange("),
    "token_bias": lines("core/heddle/machine/system.cpp", "MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0")
    + lines("backends/host/teams/tokens.cpp", ".store(nullptr"),
    "large_atomic": lines("backends/host/primitives.hpp", "(&lock.held, true", "(held, false"),
    "last_reference": lines("core/heddle/memory/allocation.cpp", "owners.fetch_sub("),
    "map_insert": lines("containers/unordered_map.hpp", "table_.find(")
    + lines("containers/unordered_map/key_table.hpp", "load_acquire(link)", "store_release("),
    "pool_reuse": lines(POOL, "fetch_and_release(", "fetch_or_acquire("),
    "pool_resize": lines(POOL, "load_acquire(state)", "fetch_add_ordered(&states"),
    "pool_has_room": lines(POOL, "load_fence()"),
    "pool_has_room_while_resizing": lines(POOL, "load_fence()", "store_fence()"),
    "sparse_reuse": lines(
        "containers/sparse_grid/table.hpp",
        "store_release(bucket",
        "store_release(&nodes[slot].next",
        "seen = load_acquire(bucket)",
        "store_fence()",
    ),
    "work_graph": lines("containers/work_graph/plan.cpp", ".fetch_sub(", ".store(after", "slot.load("),
    "random_stream": lines("algorithms/random/state_slot.hpp", "load_fence()", "store_fence()"),
}
