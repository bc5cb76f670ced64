"""On an install with the interpreter, unchanged projects run their kernels, however they come by the CUDA runtime."""

import unittest

from build_tree import CMAKE, NVCC, run
from consumer import InstalledTest

OWN_KERNEL = """
#include <cstdio>
__global__ void answer(int* out) { *out = 42; }
int main() {
  int* out = nullptr;
  if (cudaMallocManaged(&out, sizeof(int)) != cudaSuccess) return 1;
  answer<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  std::printf("%d", *out);
}
"""
# The interpreter runs one kernel at a time, so the tables are compared. Nothing launches a kernel through Heddle.
TAKES_A_LOCK = """
#include <heddle/core.hpp>
static __global__ void add(heddle::complex<double>* total, void** table) {
  heddle::atomic_add(total, 1.0);
  *table = heddle::detail::cuda::program_locks;
}
void* NAME(void* room) {
  auto* const total = static_cast<heddle::complex<double>*>(room);
  void** const table = reinterpret_cast<void**>(total + 1);
  add<<<1, 1>>>(total, table);
  cudaDeviceSynchronize();
  return *table;
}
"""
COMPARES_TABLES = """
#include <cstdio>
void* second(void* room);
int main() {
  const heddle::ScopeGuard guard;
  void *room = nullptr, *on_first_device = nullptr;
  cudaMallocManaged(&room, 32);
  for (const int device : {0, 1}) {
    cudaStream_t stream = nullptr;
    cudaSetDevice(device);
    cudaStreamCreate(&stream);
    const heddle::Cuda instance(stream, true);
    void* const table = first(room);
    std::printf("%d%d ", table != on_first_device, table == second(room));
    on_first_device = table;
  }
}
"""
ON_THE_HOST = """
#include <heddle/core.hpp>
using namespace heddle;
int main() { parallel_for(RangePolicy<DefaultHostExecutionSpace>(0, 1), [] __device__(int) {}); }
"""


class Projects(InstalledTest):
    def test_a_kokkos_program_that_links_the_real_runtime_first(self) -> None:
        body = 'find_package(Kokkos REQUIRED)\nadd_program(kokkos_program "CUDA::cudart;Kokkos::kokkos")'
        self.succeeds(self.find(body))
        self.assertIn("on Cuda", self.build_and_run("kokkos_program"))

    def test_a_file_in_cmakes_own_cuda_language(self) -> None:
        (self.folder / "own.cu").write_text(OWN_KERNEL)
        body = """
            enable_language(CUDA)
            set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20) # CMake knows it from 3.25.2 on.
            find_package(Kokkos REQUIRED)
            add_executable(own own.cu)
            target_link_libraries(own PRIVATE Kokkos::kokkos)"""
        self.succeeds(self.find(body, f"-DCMAKE_CUDA_COMPILER={NVCC}", "-DCMAKE_CUDA_ARCHITECTURES=80"))
        self.assertEqual(self.build_and_run("own"), "42")

    def test_a_programs_own_kernels_share_one_table_of_locks_on_each_device(self) -> None:
        (self.folder / "first.cpp").write_text(TAKES_A_LOCK.replace("NAME", "first") + COMPARES_TABLES)
        (self.folder / "second.cpp").write_text(TAKES_A_LOCK.replace("NAME", "second"))
        body = """
            find_package(Heddle REQUIRED)
            add_executable(locks first.cpp second.cpp)
            target_link_libraries(locks Heddle::heddle)"""
        self.succeeds(self.find(body))
        self.assertEqual(self.build_and_run("locks"), "11 11 ")

    def test_a_device_lambda_on_a_host_space_is_refused_in_words(self) -> None:
        (self.folder / "wrong.cpp").write_text(ON_THE_HOST)
        body = (
            "find_package(Heddle REQUIRED)\nadd_library(wrong wrong.cpp)\ntarget_link_libraries(wrong Heddle::heddle)"
        )
        self.succeeds(self.find(body))
        result = run(CMAKE, "--build", self.folder / "build")
        self.fails(result, "a __device__ lambda cannot run on a host space")
        self.assertEqual(result.stdout.count("error:"), 1, result.stdout)


if __name__ == "__main__":
    unittest.main()
