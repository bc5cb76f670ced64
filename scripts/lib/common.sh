# shellcheck shell=bash
# What every script starts with: strict mode, the repository root as its folder, and the steps that they share.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
source scripts/lib/packages.sh

# One job for each usable core. OpenMP's variables are unset, since they would lower nproc's answer.
export CMAKE_BUILD_PARALLEL_LEVEL="${CMAKE_BUILD_PARALLEL_LEVEL:-$(env -u OMP_NUM_THREADS -u OMP_THREAD_LIMIT nproc)}"
export CTEST_PARALLEL_LEVEL="${CTEST_PARALLEL_LEVEL:-$CMAKE_BUILD_PARALLEL_LEVEL}"

step() {
  printf '\n== %s (at %d:%02d)\n' "$1" $((SECONDS / 60)) $((SECONDS % 60))
}

# require_choices '<choice> <choice>...' [argument]...: stops unless each argument is one of the choices.
require_choices() {
  local argument choices=$1
  local all_but_last=${choices% *}
  for argument in "${@:2}"; do
    [[ $argument == *' '* || " $choices " != *" $argument "* ]] || continue
    echo "$0: '$argument' is none of ${all_but_last// /, } and ${choices##* }" >&2
    exit 2
  done
}

require_nvcc() {
  find_nvcc && return
  echo "$0: nvcc is neither on the PATH nor under CUDA_HOME. Install the CUDA Toolkit, 12.1 or later." >&2
  exit 1
}

# configure_preset <preset> [argument of cmake]...
configure_preset() {
  cmake --preset "$@" --log-level=WARNING >/dev/null
}

# build_preset <preset> [argument of cmake --build]...
build_preset() {
  step "Building the preset $1"
  configure_preset "$1"
  cmake --build --preset "$@"
}

# test_preset <preset> [argument of ctest]...
test_preset() {
  build_preset "$1"
  step "Testing the preset $1"
  ctest --preset "$@"
}
