# shellcheck shell=bash
# Virtual environments for the Python package's tests and linters.

export PIP_DISABLE_PIP_VERSION_CHECK=1 PYTHONDONTWRITEBYTECODE=1

# make_python_environment <folder>: one with all that the example and the tests need, but for Heddle.
make_python_environment() {
  require_packages python3 python3-venv python3-dev
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet --no-compile 'scikit-build-core>=1.0' 'nanobind>=3' 'numpy>=2.2.5' matplotlib pytest
  "$1/bin/pip" install --quiet --no-compile --no-deps apache-tvm-ffi # For DLPack's header; Debian's is too old.
}
