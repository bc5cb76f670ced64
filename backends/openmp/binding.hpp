// Keeps the pool's threads on their places, for a program that asks for it.
//
// Workers are bound. The thread that called initialize is not, because every thread and process that the program starts
// would inherit its mask. It is moved to its place instead, whenever a fork finds it elsewhere.
#pragma once

#include <vector>

#include <heddle/machine/cpus.hpp>

namespace heddle::detail::openmp {

/// From now on, worker i of the calling thread's forks runs on places[i]. `all` is where unbound threads run.
void start_binding(std::vector<Cpus> places, Cpus all);
/// Says whether the calling thread's forks were bound. Its next fork sets the workers free.
bool stop_binding();

/// Call before a fork. Gives the number of places that its threads have: none for any other host thread's fork, which
/// may run at the same time.
int prepare_fork();
/// Call in each worker, with that number. It makes a system call only when the thread's place changes.
void take_place(int worker, int places) noexcept;

}  // namespace heddle::detail::openmp
