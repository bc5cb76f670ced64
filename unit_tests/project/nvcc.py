"""In a CUDA build, the launcher gives nvcc the files that use Heddle, whatever the habits of their project.

Most probes include nothing of Heddle, since that would only make them slower. None needs a GPU.
"""

import shutil
import unittest
from pathlib import Path

from build_tree import CMAKE, COMPILER, NVCC, Result, run
from consumer import AS_KOKKOS, InstalledTest

KERNEL = """
#include <cstdio>
#include "the header.hpp"
template <class F> __global__ void call(F f) { f(); }
constexpr int twice(int n) { return 2 * n; }
void launch(int* out) { call<<<1, 1>>>([=] __device__ { *out = twice(*out); }); }
int main() { std::printf("%d %ld %s", VALUE, __cplusplus, TEXT); }
"""
FOR_NVCC = "#ifndef __CUDACC__\n#error not compiled by nvcc\n#endif\n"
FOR_HOST = "#ifdef __CUDACC__\n#error compiled by nvcc\n#endif\n"
AWKWARD_TEXT = "a, 'b' $HOME `id` \\\\ c"


class Launcher(InstalledTest):
    def setUp(self) -> None:
        self.write("include dir/the header.hpp", "#define VALUE 1\n")
        self.write("source dir/kernel.cpp", KERNEL)
        self.write("nvcc.cpp", FOR_NVCC)
        self.write("host.cpp", FOR_HOST)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def launch(self, *arguments: str | Path, before: tuple[str, ...] = (), **environment: str) -> Result:
        launcher = self.prefix / "bin/heddle-nvcc"
        command = (*before, COMPILER, "-DHEDDLE_DETAIL_NVCC=compute_90", *arguments)
        return run(launcher, f"--nvcc={NVCC}", f"--compiler={COMPILER}", *command, **environment)

    def test_flags_paths_and_header_dependencies_survive(self) -> None:
        body = """
            add_executable(early "source dir/kernel.cpp")
            function(find_it)
              find_package(Kokkos REQUIRED)
            endfunction()
            find_it()
            set_property(GLOBAL PROPERTY RULE_LAUNCH_COMPILE env)
            target_link_libraries(early PRIVATE $<1:Kokkos::kokkos>)
            target_include_directories(early SYSTEM PRIVATE "include dir")
            target_compile_definitions(early PRIVATE [[TEXT="a, b"]])
            target_compile_options(early PRIVATE -Werror -Wall -Wpedantic -Wold-style-cast -Wa,--noexecstack -lineinfo)
            target_precompile_headers(early PRIVATE <cstddef>)"""
        for generator, options in (("Ninja", ["-DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON"]), ("Unix Makefiles", [])):
            with self.subTest(generator):
                shutil.rmtree(self.folder / "build", ignore_errors=True)
                self.succeeds(self.find(body, "-G", generator, *options))
                for value in (1, 2):
                    self.write("include dir/the header.hpp", f"#define VALUE {value}\n")
                    self.assertEqual(self.build_and_run("early"), f"{value} 202002 a, b")
                again = self.succeeds(run(CMAKE, "--build", self.folder / "build"))
                self.assertNotIn("Building", again)

    def test_only_users_of_heddle_go_to_nvcc_whatever_rule_they_have(self) -> None:
        self.write(
            "inner/CMakeLists.txt",
            """
            find_package(Heddle REQUIRED)
            set_property(DIRECTORY PROPERTY RULE_LAUNCH_COMPILE env)
            add_library(inner ../nvcc.cpp)
            add_library(own_rule ../nvcc.cpp)
            set_property(TARGET own_rule PROPERTY RULE_LAUNCH_COMPILE nice)
            target_link_libraries(inner PRIVATE Heddle::heddle)
            target_link_libraries(own_rule PRIVATE Heddle::heddle)""",
        )
        body = (
            "add_subdirectory(inner)\nadd_library(outer host.cpp)\ntarget_link_libraries(outer PRIVATE inner own_rule)"
        )
        self.succeeds(self.find(body))
        self.build("all")

    def test_separable_compilation_takes_only_what_is_chosen(self) -> None:
        self.write("chosen.cpp", FOR_NVCC)
        body = """
            find_package(Kokkos REQUIRED COMPONENTS separable_compilation)
            link_libraries(Kokkos::kokkos)
            add_library(whole nvcc.cpp)
            add_library(mixed host.cpp chosen.cpp)
            kokkos_compilation(TARGET whole SOURCE chosen.cpp)"""
        self.succeeds(self.find(body))
        self.build("all")

    def test_one_target_serves_both_of_cmakes_languages(self) -> None:
        self.write("own.cu", "#include <Kokkos_Macros.hpp>\nstatic_assert(__cplusplus >= 202002);\n")
        body = """
            if(CMAKE_VERSION VERSION_LESS 3.25.2)
              message(FATAL_ERROR "no C++20 for CUDA")
            endif()
            set(CMAKE_CUDA_ARCHITECTURES 90)
            enable_language(CUDA)
            find_package(Kokkos REQUIRED)
            kokkos_check(OPTIONS multiple_cmake_languages)
            add_library(both nvcc.cpp own.cu)
            target_link_libraries(both PRIVATE Kokkos::kokkos)"""
        result = self.find(body, f"-DCMAKE_CUDA_COMPILER={NVCC}", f"-DCMAKE_CUDA_HOST_COMPILER={COMPILER}")
        if "no C++20 for CUDA" in result.stdout:
            self.skipTest("CMake has C++20 in its CUDA language from 3.25.2")
        self.succeeds(result)
        self.build("all")

    def test_nvccs_own_options_reach_it(self) -> None:
        options = self.write("nvcc_options", "-DFROM_FILE")
        source = self.write("options.cpp", "#ifndef FROM_FILE\n#error the file was not read\n#endif\n")
        flags = ("--options-file", str(options), "--fmad", "false", "--diag-warn=550", "-src-in-ptx", "-lineinfo")
        self.succeeds(self.launch(*flags, "-c", source, "-o", self.folder / "options.o"))
        if "--Ofast-compile" in self.succeeds(run(NVCC, "--help")):
            trace = self.folder / "times"
            flags_now = ("-Ofc", "max", f"--fdevice-time-trace={trace}", "-DFROM_FILE")
            self.assertIn("Ofast-compile", self.succeeds(self.launch(*flags_now, "--dryrun", "-c", source)))

    def test_the_variables_tell_of_cuda(self) -> None:
        body = """
            find_package(Kokkos REQUIRED COMPONENTS launch_compiler)
            kokkos_check(DEVICES cuda OPTIONS cuda_lambda cuda_constexpr)
            expect(Kokkos_ENABLE_CUDA ON)"""
        self.succeeds(self.find(body))

    def test_the_architectures_can_be_chosen_and_include_ptx(self) -> None:
        show = "get_target_property(marker Heddle::heddle INTERFACE_COMPILE_DEFINITIONS)\nmessage(${marker})"
        installed = "find_package(Heddle REQUIRED)\n" + show
        self.assertIn(
            "=sm_80+sm_90+compute_90>", self.succeeds(self.find(installed, "-DCMAKE_CUDA_ARCHITECTURES=90-real;80"))
        )
        self.fails(self.find(installed, "-DCMAKE_CUDA_ARCHITECTURES=35"), "cannot build for the GPU architecture '35'")

        embedded = AS_KOKKOS + "kokkos_check(DEVICES cuda serial ARCH ampere86)\n" + show
        output = self.succeeds(self.configure(embedded, "-DKokkos_ENABLE_CUDA=ON", "-DKokkos_ARCH_AMPERE86=ON"))
        self.assertIn("=sm_86+compute_86>", output)

    def test_the_newest_gpus_have_kokkos_names(self) -> None:
        if "sm_103" not in self.succeeds(run(NVCC, "--list-gpu-code")):
            self.skipTest("this nvcc has no sm_103")
        body = AS_KOKKOS + "kokkos_check(ARCH blackwell103)"
        self.succeeds(self.configure(body, "-DKokkos_ENABLE_CUDA=ON", "-DKokkos_ARCH_BLACKWELL103=ON"))

    def test_what_is_not_supported_is_refused_by_name(self) -> None:
        options = ("-DKokkos_ENABLE_CUDA=ON", "-DKokkos_ENABLE_CUDA_UVM=ON")
        self.fails(self.configure(AS_KOKKOS, *options), "Kokkos_ENABLE_CUDA_UVM is on")
        self.fails(self.launch("-rdc=true", "-c", "nvcc.cpp"), "Heddle_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE=ON")

    def test_clang_is_refused_as_the_cuda_compiler_unless_it_is_the_cxx_compiler(self) -> None:
        cuda = "-DKokkos_ENABLE_CUDA=ON"
        self.fails(self.configure(AS_KOKKOS, cuda, "-DHeddle_CUDA_COMPILER=hipcc"), "must be nvcc, clang or auto")
        if "clang" not in self.succeeds(run(COMPILER, "--version")):
            self.fails(self.configure(AS_KOKKOS, cuda, "-DHeddle_CUDA_COMPILER=clang"), "it is not clang 22 or later")

    def test_a_host_call_from_a_kernel_is_an_error(self) -> None:
        text = "inline int host() { return 1; }\n__host__ __device__ int both() { return host(); }\n"
        source = self.write("crossing.cpp", text)
        self.fails(self.launch("-c", source, "-o", self.folder / "crossing.o"), "calling a __host__ function")

    def test_a_host_call_from_a_template_is_an_error(self) -> None:
        text = """
            struct OnHost { OnHost(); };
            template <class T> __host__ __device__ void make(T* place) { new (place) T(); }
            __global__ void kernel(OnHost* place) { make(place); }"""
        source = self.write("made.cpp", text)
        self.fails(self.launch("-c", source, "-o", self.folder / "made.o"), "calling a __host__ function")

    def test_a_definition_in_a_response_file_stays_text(self) -> None:
        escaped = AWKWARD_TEXT.replace("\\", "\\\\")
        options = self.write("options", f'"-DTEXT=\\"{escaped}\\""\n-I\'{self.folder}/include dir\'')
        program = self.folder / "in one step"
        toolkit = Path(NVCC).resolve().parents[1]
        link = (f"-L{toolkit}/lib64", f"-Wl,-rpath,{toolkit}/lib64", "-lcudart")
        self.succeeds(self.launch(f"@{options}", self.folder / "source dir/kernel.cpp", "-o", program, *link))
        self.assertEqual(self.succeeds(run(program)), "1 202002 " + AWKWARD_TEXT.replace("\\\\", "\\"))

    @unittest.skipUnless(shutil.which("ccache"), "there is no ccache")
    def test_ccache_keeps_results_and_sees_an_edit_of_host_code(self) -> None:
        cache = {"CCACHE_DIR": str(self.folder / "cache"), "CCACHE_SLOPPINESS": "include_file_ctime,include_file_mtime"}
        source, output = self.folder / "cached.cpp", self.folder / "cached.o"
        arguments = ("-Werror", "-MD", "-MT", output, "-MF", f"{output}.d", "-o", output, "-c", source)
        for name in ("first_name", "first_name", "other_name"):
            source.write_text(f"#ifndef __CUDA_ARCH__\nint {name};\n#endif\n")
            self.succeeds(self.launch(*arguments, before=("ccache",), **cache))
            self.assertIn(name.encode(), output.read_bytes())
        self.assertIn("direct_cache_hit\t1\n", self.succeeds(run("ccache", "--print-stats", **cache)))


if __name__ == "__main__":
    unittest.main()
