// The kinds of bug that Check reports.
#pragma once

#include <heddle/backends/check/report/bug.hpp>

namespace heddle::detail::check::bugs {

inline constexpr Bug race_of_iterations = {
    "data race between iterations",
    "give each iteration its own element, update it with an atomic, or split the kernel in two", BugFamily::race};
inline constexpr Bug race_of_teams = {
    "data race between teams",
    "no barrier joins teams; give each its own element, update it with an atomic, or split the kernel in two",
    BugFamily::race};
inline constexpr Bug race_of_threads = {
    "data race between threads of a team",
    "put team_barrier() between the two, or let one thread do it in single(PerTeam(team), ...)", BugFamily::race};
inline constexpr Bug race_of_lanes = {
    "data race between vector lanes",
    "every lane runs a thread's code; use single(PerThread(team), ...), a nested reduction or an atomic",
    BugFamily::race};
inline constexpr Bug race_with_atomic = {"data race between an atomic and a plain access",
                                         "make both atomic, or put a barrier or the end of the kernel between them",
                                         BugFamily::race};
inline constexpr Bug broken_hand_off = {
    "data race in a hand-off",
    "call memory_fence() before the atomic that passes the data on, and after the one that receives it; between "
    "items of a WorkGraphPolicy, add an edge",
    BugFamily::race};
inline constexpr Bug race_of_instances = {"missing fence between two instances",
                                          "fence the first instance before the second goes on, or use one for both",
                                          BugFamily::fence};
inline constexpr Bug race_of_nodes = {"data race between nodes of a graph that no edge orders",
                                      "add one node to the other, or to a when_all that includes the other",
                                      BugFamily::race};
inline constexpr Bug early_host = {"missing fence before the host uses memory that the device is using",
                                   "call fence(), or the instance's fence(), first", BugFamily::fence};

inline constexpr Bug divergence = {
    "a barrier or collective that not every thread reaches",
    "take it out of the branch, the loop or the nested range that only some threads run, and return after it"};
inline constexpr Bug foreign_mask = {"a collective of a warp whose mask leaves out the caller",
                                     "call it only in the threads that the mask names"};
inline constexpr Bug warp_of_32 = {"code that assumes warps of 32 threads",
                                   "take the width from warpSize or vector_length_max(), and keep masks in 64 bits",
                                   BugFamily::warp};
inline constexpr Bug wait_in_warp = {
    "a thread waits for another of its own warp, which hangs in lock step",
    "use an atomic in place of the lock, let only one thread of each warp take it, or do the work inside a loop that "
    "the warp leaves together",
    BugFamily::warp};
inline constexpr Bug bad_runtime_call = {"a wrong call of the CUDA runtime",
                                         "correct the argument that the message names"};

inline constexpr Bug host_on_device = {
    "the host touches device memory",
    "read create_mirror_view_and_copy(HostSpace(), view), or fill a mirror and deep_copy it"};
inline constexpr Bug device_on_host = {"a kernel touches host memory",
                                       "copy the data to a device View; capture values and not references, and members "
                                       "with HEDDLE_CLASS_LAMBDA or KOKKOS_CLASS_LAMBDA"};
inline constexpr Bug wrong_device = {
    "a kernel touches the memory of another device",
    "give view_alloc and the policy instances of one device, or deep_copy the data to the kernel's device"};
inline constexpr Bug null_pointer = {"a kernel follows a null pointer", "allocate the View before it is captured"};
inline constexpr Bug overrun = {"access outside an allocation", "check the loop's bounds and the pointer's offset"};
inline constexpr Bug scratch_overrun = {
    "more scratch is used than was asked for",
    "give set_scratch_size the sum of shmem_size over all the scratch Views of that level"};
inline constexpr Bug use_after_free = {"use after free", "keep an owning View alive for as long as its memory is used"};
inline constexpr Bug unwritten = {"read of memory that was never written",
                                  "fill it first, or allocate it without WithoutInitializing", BugFamily::unwritten};
inline constexpr Bug unwritten_scratch = {
    "read of scratch that was never written",
    "scratch starts empty in each team; write it first, and put team_barrier() before other threads read it",
    BugFamily::unwritten};
inline constexpr Bug bad_index = {"index out of range",
                                  "compare the policy's bounds with the View's extents, above all at the edges"};
inline constexpr Bug refusal = {"an error inside a kernel", "correct the call that the message names"};

}  // namespace heddle::detail::check::bugs
