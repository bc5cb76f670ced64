"""Heddle's recipe. It builds the branch `main` of the checkout that holds it, or of the URL in HEDDLE_GIT_URL."""

import os
import tempfile
from pathlib import Path

from spack.package import (
    Executable,
    cache_extra_test_sources,
    conflicts,
    depends_on,
    install_test_root,
    on_package_attributes,
    run_after,
    variant,
    version,
)

try:
    from spack_repo.builtin.build_systems.cmake import CMakePackage
    from spack_repo.builtin.build_systems.cuda import CudaPackage
except ImportError:  # Spack before 1.0
    from spack.package import CMakePackage, CudaPackage

# Each variant's CMake option, default and description. A test of Heddle's reads this table, and builds with it.
SWITCHES = {
    "serial": ("Heddle_ENABLE_SERIAL", True, "The Serial back end"),
    "openmp": ("Heddle_ENABLE_OPENMP", True, "The OpenMP back end"),
    "cuda": ("Heddle_ENABLE_CUDA", False, "The Cuda back end"),
    "cuda_relocatable_device_code": (
        "Heddle_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE",
        False,
        "Let a kernel call device functions of other source files",
    ),
    "check": ("Heddle_ENABLE_CHECK", False, "The Check back end, an emulated GPU"),
    "check_as_cuda": ("Heddle_CHECK_AS_CUDA", False, "Let Check pose as CUDA"),
    "hwloc": ("Heddle_ENABLE_HWLOC", True, "Read the machine's topology with hwloc"),
    "mpi": ("Heddle_ENABLE_MPI", False, "Send Views and join reducers across MPI ranks"),
    "vector_math": ("Heddle_ENABLE_VECTOR_MATH", False, "Compile users with -fno-math-errno -fno-trapping-math"),
    "shared": ("BUILD_SHARED_LIBS", True, "Build a shared library"),
    "complex_align": ("Heddle_ENABLE_COMPLEX_ALIGN", True, "Align complex numbers to their size"),
    "debug_bounds_check": ("Heddle_ENABLE_DEBUG_BOUNDS_CHECK", False, "Check the indices of Views"),
}
ARCHITECTURES_OPTION = "CMAKE_CUDA_ARCHITECTURES"


class HeddleBase(CMakePackage, CudaPackage):
    """What the recipes `heddle` and `kokkos` share: everything except the versions."""

    git = os.environ.get("HEDDLE_GIT_URL") or Path(__file__).resolve().parents[6].as_uri()

    for _name, (_option, _default, _description) in SWITCHES.items():
        variant(_name, default=_default, description=_description)

    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type=("build", "test"))
    depends_on("hwloc@2.1:", when="+hwloc")
    depends_on("mpi@3:", when="+mpi")
    depends_on("cuda@12.1:", when="+cuda")

    conflicts("+check", when="+cuda", msg="the Cuda and Check back ends exclude each other")
    conflicts("+check_as_cuda", when="~check", msg="posing as CUDA needs +check")
    conflicts("+cuda_relocatable_device_code", when="~cuda", msg="relocatable device code needs +cuda")
    conflicts("cuda_arch=none", when="+cuda", msg="+cuda needs the GPU's architecture, such as cuda_arch=90")
    conflicts("%gcc@:10", msg="Heddle needs C++20")

    def cmake_args(self) -> list[str]:
        arguments = [self.define_from_variant(option, name) for name, (option, _, _) in SWITCHES.items()]
        if self.spec.satisfies("+cuda"):
            arguments.append(self.define(ARCHITECTURES_OPTION, self.spec.variants["cuda_arch"].value))
        if self.spec.satisfies("+mpi"):
            arguments.append(self.define("MPI_CXX_COMPILER", self.spec["mpi"].mpicxx))
        return arguments

    @run_after("install")
    def keep_examples(self) -> None:
        cache_extra_test_sources(self, ["examples"])

    @run_after("install")
    @on_package_attributes(run_tests=True)
    def check_install(self) -> None:
        self.test_solver()

    def test_solver(self) -> None:
        """Build the Poisson solver against the install, and run it unless it needs a GPU"""
        cmake = Executable(self.spec["cmake"].prefix.bin.cmake)
        with tempfile.TemporaryDirectory() as build:
            cmake("-S", f"{install_test_root(self)}/examples", "-B", build, f"-DHeddle_ROOT={self.prefix}")
            cmake("--build", build, "--target", "poisson_cg")
            if self.spec.satisfies("~cuda"):
                Executable(f"{build}/poisson_cg")("--quick")


class Heddle(HeddleBase):
    """Performance-portable parallel loops and arrays for C++20."""

    version("main", branch="main")
