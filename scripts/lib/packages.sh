# shellcheck shell=bash
# Installs what a script needs and the machine lacks.

googletest_sources=/usr/src/googletest # Where Debian's package googletest puts them.

# compiler_finds <compiler> <header> [flag]...
compiler_finds() {
  "$1" -x c++ -E -include "$2" "${@:3}" /dev/null &>/dev/null
}

# Looks for what a Debian package provides, not for the package, so that a copy from anywhere else counts.
is_present() {
  case $1 in
    ninja-build) command -v ninja ;;
    g++-aarch64-linux-gnu) command -v aarch64-linux-gnu-g++ ;;
    qemu-user) command -v qemu-aarch64 ;;
    time) type -P time ;;
    llvm) command -v llvm-symbolizer ;;
    python3-venv) python3 -c 'import ensurepip, venv' ;;
    python3-dev) test -f "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h" ;;
    libgtest-dev) compiler_finds c++ gtest/gtest.h ;;
    googletest) test -f $googletest_sources/CMakeLists.txt ;;
    libgmock-dev) compiler_finds c++ gmock/gmock.h ;;
    libbenchmark-dev) compiler_finds c++ benchmark/benchmark.h ;;
    valgrind) command -v valgrind && compiler_finds c++ valgrind/callgrind.h ;;
    relacy-dev) compiler_finds c++ relacy/relacy.hpp ;;
    libhwloc-dev) compiler_finds c++ hwloc.h ;;
    libopenmpi-dev) compiler_finds mpicxx mpi-ext.h ;; # MPICH has an mpicxx too, but not this header.
    openmpi-bin) command -v mpirun && command -v ompi_info ;;
    libmpich-dev) compiler_finds mpicxx.mpich mpi.h ;;
    mpich) command -v mpiexec.mpich ;;
    libomp-dev) compiler_finds clang++ omp.h -fopenmp ;;
    libclang-rt-dev) compgen -G "$(clang++ -print-resource-dir)/lib/*/libclang_rt.tsan*" ;;
    *) command -v "$1" ;;
  esac &>/dev/null
}

# require_packages <Debian package>...
require_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    is_present "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. Install what these Debian packages provide, then run again: ${missing[*]}" >&2
    exit 1
  fi
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# require_python_packages <package of PyPI>...: they go into build/tools.
require_python_packages() {
  require_packages python3 python3-venv
  [[ -x build/tools/bin/pip ]] || python3 -m venv build/tools
  build/tools/bin/pip install --quiet "$@"
  hash -r
}

# require_python_tools <tool>...: those that the machine lacks go into build/tools, which joins the PATH.
require_python_tools() {
  local tool missing=()
  export PATH="$PWD/build/tools/bin:$PATH"
  for tool in "$@"; do
    "$tool" --version &>/dev/null || missing+=("$tool")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]} into build/tools"
  require_python_packages "${missing[@]}"
}

# require_micromamba <advice>: stops with that advice if there is none.
require_micromamba() {
  command -v micromamba >/dev/null && return
  echo "$1" >&2
  exit 1
}

# require_conda_packages <folder> <package of conda-forge>...: they go into that folder, unless it has some already.
require_conda_packages() {
  ! compgen -G "$1/conda-meta/*.json" >/dev/null || return 0
  require_micromamba "Install micromamba, which will fetch: ${*:2}"
  micromamba create --quiet --yes --prefix "$(realpath -m "$1")" --channel conda-forge "${@:2}"
}

require_build_tools() {
  require_packages g++ cmake ninja-build
}

require_test_tools() {
  require_build_tools
  require_packages python3 git make gdb time pkg-config libhwloc-dev libgtest-dev libgmock-dev libbenchmark-dev
}

# Whether there is an nvcc, which is then on the PATH. The CUDA Toolkit is too large to install unasked.
find_nvcc() {
  export PATH="$PATH:${CUDA_HOME:-/usr/local/cuda}/bin"
  command -v nvcc >/dev/null
}

# Exports TRIBITS_DIR, unless it is set, as the TriBITS inside conda-forge's Trilinos. Debian's Trilinos has none.
require_tribits() {
  local url
  [[ -z ${TRIBITS_DIR:-} ]] || return 0
  export TRIBITS_DIR=$PWD/build/tribits/lib/cmake/tribits
  [[ ! -d $TRIBITS_DIR ]] || return 0
  require_micromamba "Set TRIBITS_DIR to the folder that holds TriBITS.cmake, or install micromamba, which will fetch it."
  # Installed by URL, because a request by name would bring all of Trilinos' dependencies.
  url=$(micromamba search -c conda-forge trilinos=16.1.0 --json | sed -nE 's/.*"url": "([^"]+)".*/\1/p' | tail -n 1)
  micromamba create --quiet --yes --prefix "$PWD/build/tribits" "$url"
}
