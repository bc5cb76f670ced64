// What a back end gives the core.
#pragma once

#include <iosfwd>

#include <heddle/base/label.hpp>
#include <heddle/base/meta.hpp>

namespace heddle {

class InitializationSettings;

namespace Tools::Experimental {
/// The kinds of back end that tools know. Check counts as Cuda.
enum class DeviceType { Serial, OpenMP, Cuda, HIP, OpenMPTarget, HPX, Threads, SYCL, OpenACC, Unknown };
}  // namespace Tools::Experimental

/// Asks an execution space's constructor for a new instance in place of the default one.
struct NewInstance {};

namespace detail {

enum class LaunchKind { for_each, reduce, scan };

/// The Reduction of a for_each.
struct NoResult {
  using Arguments = TypeList<>;
};

/// Specialised by each back end for its execution space, with these static members:
///
///   for_each(call, policy, functor)
///   reduce(call, policy, functor, reduction)      see reduce/reduction.hpp
///   scan(call, policy, functor, reduction)
///   Command<kind, Policy, Functor, Reduction>     one of those three, planned from the same arguments. These must
///                                                 outlive it. On the host, submit(space) runs it, any number of times
///   zero(call, space, data, bytes, untouched)     `untouched` memory is zero already, but has no pages yet
///   copy(call, space, to, from, plan)             assigns element by element; see space/copy_plan.hpp
///   fill(call, space, to, value, plan)
///   transfer(call, space, to, from, bytes)        of a device only: between any two memories
///   instance_for(call, data)                      of a device only: an instance whose kernels can touch that memory
///   Graph                                         of a device only: with the members of graph/in_order.hpp
///   is_synchronous                                whether all of those are complete when they return
///   partition(space, weights, parts, count)
///   Member, team_limits, team_size_max(policy, functor[, reducer], tag), team_size_recommended(the same)
///   Tokens                                        what stands behind UniqueToken
template <class Space>
struct Backend;

/// How initialize, finalize, fence and print_configuration reach a back end.
struct Lifecycle {
  void (*initialize)(const InitializationSettings&);
  void (*finalize)();
  void (*fence_all_instances)();
  void (*describe)(std::ostream&);
  Tools::Experimental::DeviceType tools_type = Tools::Experimental::DeviceType::Unknown;
};

/// Fails, naming the call and the label, unless the library is between initialize and finalize.
void require_initialized(const char* call, const Label& label);

}  // namespace detail
}  // namespace heddle
