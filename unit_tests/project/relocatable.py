"""Kernels call device functions of other files, by every way of building, and run on the interpreter."""

import unittest
from pathlib import Path

from build_tree import CMAKE, COMPILER, NVCC, run
from consumer import AS_KOKKOS, CONSUMERS, JOBS, ConsumerTest, InstalledTest

SOURCES = CONSUMERS / "relocatable"
EXPECTED = "sum 1931, total 200 200\n"

# The program names only the outer of two static libraries, and a second program has no device code at all.
TARGETS = f"""
    kokkos_check(OPTIONS cuda_relocatable_device_code)
    add_library(shapes STATIC "{SOURCES}/shapes.cpp")
    add_library(kernels STATIC "{SOURCES}/main.cpp")
    target_link_libraries(shapes PUBLIC Kokkos::kokkos)
    target_link_libraries(kernels PRIVATE shapes)
    target_compile_definitions(kernels PRIVATE EXPECT_THE_MACRO main=run)
    file(WRITE "${{CMAKE_BINARY_DIR}}/start.cpp" "int run();\\nint main() {{ return run(); }}")
    file(WRITE "${{CMAKE_BINARY_DIR}}/plain.cpp" "int main() {{}}")
    add_executable(program "${{CMAKE_BINARY_DIR}}/start.cpp")
    add_executable(plain "${{CMAKE_BINARY_DIR}}/plain.cpp")
    target_link_libraries(program PRIVATE kernels)"""
IN_A_SHARED_LIBRARY = """
    set_target_properties(shapes kernels PROPERTIES POSITION_INDEPENDENT_CODE ON)
    file(WRITE "${CMAKE_BINARY_DIR}/inner.cpp" "int run();\\nint enter() { return run(); }")
    file(WRITE "${CMAKE_BINARY_DIR}/outer.cpp" "int enter();\\nint main() { return enter(); }")
    add_library(inner SHARED "${CMAKE_BINARY_DIR}/inner.cpp")
    add_executable(outer "${CMAKE_BINARY_DIR}/outer.cpp")
    target_link_libraries(inner PRIVATE kernels)
    target_link_libraries(outer PRIVATE inner)"""
MAKEFILE = f"""
include $(KOKKOS_PATH)/Makefile.kokkos
made: main.o shapes.o
\t$(CXX) $(KOKKOS_LDFLAGS) $^ $(KOKKOS_LIBS) -o $@
%.o: {SOURCES}/%.cpp
\t$(CXX) $(KOKKOS_CXXFLAGS) -DEXPECT_THE_MACRO -c $< -o $@
"""


class OnRequest(InstalledTest):
    def test_nvcc_wrapper_links_device_code_with_no_flag_of_heddles(self) -> None:
        def wrap(*arguments: str | Path) -> None:
            wrapper = self.prefix / "bin/nvcc_wrapper"
            self.succeeds(run(wrapper, "-rdc=true", *arguments, NVCC_WRAPPER_DEFAULT_COMPILER=COMPILER))

        headers, libraries = f"-I{self.prefix}/include", next(self.prefix.rglob("libheddle.*")).parent
        wrap(headers, "-fopenmp", "-c", SOURCES / "shapes.cpp", "-o", self.folder / "shapes.o")
        self.succeeds(run("ar", "rc", self.folder / "libshapes.a", self.folder / "shapes.o"))
        link = (f"-L{self.folder}", "-lshapes", f"-L{libraries}", "-lkokkoscore", f"-Wl,-rpath,{libraries}")
        wrap(headers, "-fopenmp", SOURCES / "main.cpp", *link, "-o", self.folder / "wrapped")
        self.assertEqual(self.succeeds(run(self.folder / "wrapped")), EXPECTED)


class AsAnOption(ConsumerTest):
    def test_as_a_subdirectory_then_installed(self) -> None:
        options = ["-DHeddle_CUDA_INTERPRETER=ON", "-DKokkos_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE=ON", "-GNinja"]
        options += [f"-DCUDAToolkit_NVCC_EXECUTABLE={NVCC}", "-DCMAKE_NINJA_FORCE_RESPONSE_FILE=ON"]
        self.succeeds(self.configure(AS_KOKKOS + TARGETS, *options))
        self.build("all")
        self.assertEqual(self.succeeds(run(self.folder / "build/program")), EXPECTED)

        prefix = self.folder / "prefix"
        self.succeeds(run(CMAKE, "--install", self.folder / "build", "--prefix", prefix))
        (self.folder / "build").rename(self.folder / "embedded")
        with self.subTest("find_package, and machine code"):
            body = "find_package(Kokkos REQUIRED)" + TARGETS + IN_A_SHARED_LIBRARY
            self.succeeds(self.configure(body, f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CUDA_ARCHITECTURES=90"))
            self.build("all")
            for program in ("program", "outer"):
                self.assertEqual(self.succeeds(run(self.folder / "build" / program)), EXPECTED)
        with self.subTest("Makefile.kokkos"):
            (self.folder / "Makefile").write_text(MAKEFILE)
            self.succeeds(run("make", "-C", self.folder, JOBS, f"KOKKOS_PATH={prefix}", f"CXX={COMPILER}"))
            self.assertEqual(self.succeeds(run(self.folder / "made")), EXPECTED)


if __name__ == "__main__":
    unittest.main()
