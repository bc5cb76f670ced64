// The standard headers that Kokkos programs use without including them, because Kokkos_Core.hpp happens to.
// They cost about a second for each file; HEDDLE_LEAN_INCLUDES leaves them out.
#pragma once

#include <heddle/generated/config.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cfloat>
#include <chrono>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <complex>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <iostream>
#include <iterator>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <thread>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include <dlfcn.h>
#include <unistd.h>

#ifdef HEDDLE_ENABLE_OPENMP
#include <omp.h>
#endif
