"""Projects take an install of Check as CUDA for a CUDA one, and get one clear error for what it lacks."""

import shlex
import unittest

from build_tree import CMAKE, COMPILER, SOURCE, run
from consumer import InstalledTest

PROGRAM = """
#include <cuda_runtime.h>
#include <Kokkos_Core.hpp>
int main(int argc, char** argv) {
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess || cudaSetDevice(count - 1) != cudaSuccess) return 1;
  Kokkos::ScopeGuard guard(argc, argv);
#ifdef KOKKOS_ENABLE_CUDA
  Kokkos::View<int, Kokkos::CudaUVMSpace> sum("sum");
  Kokkos::parallel_for(Kokkos::RangePolicy<Kokkos::Cuda>(0, 7), [=] __device__(int) { atomicAdd(&sum(), 1); });
  cudaDeviceSynchronize();
  std::printf("%d on %s\\n", sum(), Kokkos::DefaultExecutionSpace::name());
#endif
}
"""

MAKEFILE = """
KOKKOS_DEVICES = Cuda
program: program.cpp
include $(KOKKOS_PATH)/Makefile.kokkos
program:
\t$(CXX) $(KOKKOS_CPPFLAGS) $(KOKKOS_CXXFLAGS) program.cpp $(KOKKOS_LDFLAGS) $(KOKKOS_LIBS) -o $@
"""


class AsCuda(InstalledTest):
    moved_to = "moved"

    def setUp(self) -> None:
        (self.folder / "program.cpp").write_text(PROGRAM)
        (self.folder / "program").unlink(missing_ok=True)

    def flags(self, *kinds: str) -> list[str]:
        return shlex.split(self.succeeds(run("pkg-config", *kinds, next(self.prefix.rglob("heddle.pc")))))

    def test_cmake_through_a_static_library(self) -> None:
        body = """
            find_package(Kokkos REQUIRED)
            expect(Kokkos_ENABLE_CUDA ON)
            kokkos_check(DEVICES CUDA OPTIONS CUDA_LAMBDA)
            add_library(solver STATIC program.cpp)
            target_link_libraries(solver PRIVATE Kokkos::kokkos)
            file(WRITE ${CMAKE_BINARY_DIR}/empty.cpp "")
            add_executable(program ${CMAKE_BINARY_DIR}/empty.cpp)
            target_link_libraries(program solver)"""
        self.succeeds(self.find(body))
        self.assertEqual(self.build_and_run("program"), "7 on Cuda\n")

    def test_pkg_config(self) -> None:
        program = self.folder / "program"
        self.succeeds(run(COMPILER, f"{program}.cpp", *self.flags("--cflags", "--libs"), "-o", program))
        self.assertEqual(self.succeeds(run(program)), "7 on Cuda\n")

    def test_make(self) -> None:
        (self.folder / "Makefile").write_text(MAKEFILE)
        self.succeeds(run("make", "-C", self.folder, f"KOKKOS_PATH={self.prefix}", f"CXX={COMPILER}"))
        self.assertEqual(self.succeeds(run(self.folder / "program")), "7 on Cuda\n")

    def test_what_it_lacks_is_the_first_error(self) -> None:
        for source, message in {
            "#include <cublas_v2.h>\ncublasHandle_t handle;": "cublas_v2.h is not supported",
            "void kernel() { __shared__ int tile[8]; }": "no __shared__ variables",
            "__global__ void kernel() {}\nvoid launch() { kernel<<<1, 1>>>(); }": "cannot launch a __global__ function",
        }.items():
            text = f"#include <cuda_runtime.h>\n{source}\n"
            result = run(COMPILER, *self.flags("--cflags"), "-fsyntax-only", "-x", "c++", "-", stdin=text)
            self.assertIn(message, next(line for line in result.stdout.splitlines() if "error:" in line))

    def test_the_option_needs_check(self) -> None:
        result = run(CMAKE, "-S", SOURCE, "-B", self.folder / "alone", "-DHeddle_CHECK_AS_CUDA=ON", CXX=COMPILER)
        self.fails(result, "Heddle_ENABLE_CHECK")


if __name__ == "__main__":
    unittest.main()
