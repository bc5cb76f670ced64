"""An install of the build under test serves find_package(Heddle) and find_package(Kokkos)."""

import shlex
import shutil
import unittest
from pathlib import Path

from build_tree import BACKENDS, CMAKE, COMPILER, DIRECTORY, FLAGS, SOURCE, run
from consumer import CONSUMERS, CXX17_SOURCE, ConsumerTest, InstalledTest, files_under, install

LDCONFIG = shutil.which("ldconfig", path="/sbin:/usr/sbin")


class MovedInstall(InstalledTest):
    def test_serves_a_heddle_program_that_asks_for_an_earlier_version(self) -> None:
        self.succeeds(self.find("find_package(Heddle 0.1 REQUIRED)\nadd_program(heddle_program Heddle::heddle)"))
        self.build("heddle_program")
        self.prints(self.folder / "build/heddle_program", "sum 4950")

    def test_serves_a_kokkos_program(self) -> None:
        self.succeeds(self.find("find_package(Kokkos REQUIRED)\nadd_program(kokkos_program Kokkos::kokkos)"))
        self.build("kokkos_program")
        self.prints(self.folder / "build/kokkos_program", "Kokkos 50201")

    def test_hides_the_deprecations_of_cxx20_unless_a_kokkos_target_asks_for_it(self) -> None:
        (self.folder / "old.cpp").write_text(CXX17_SOURCE)
        body = """
            find_package(Kokkos REQUIRED)
            foreach(standard 17 20)
              add_library(cxx${standard} OBJECT old.cpp)
              target_link_libraries(cxx${standard} PRIVATE Kokkos::kokkos)
              target_compile_options(cxx${standard} PRIVATE -Wall -Wextra -Werror)
              set_property(TARGET cxx${standard} PROPERTY CXX_STANDARD ${standard})
            endforeach()"""
        self.succeeds(self.find(body))
        self.build("cxx17")
        self.fails(run(CMAKE, "--build", self.folder / "build", "--target", "cxx20"), "is deprecated")

    def test_holds_no_links_and_no_paths_of_the_build(self) -> None:
        self.assertEqual([path for path in (self.prefix / "include").rglob("*") if path.is_symlink()], [])
        for path in [*self.prefix.rglob("*.cmake"), *self.prefix.rglob("*.pc"), self.prefix / "Makefile.kokkos"]:
            for folder in (SOURCE, DIRECTORY, self.folder):
                self.assertNotIn(f"{folder}/", path.read_text(), path)

    def test_accepts_versions_up_to_its_own_in_any_order_with_heddle(self) -> None:
        body = """
            foreach(version 3.0 4 4.4.01 4.6.02 5 5.1 5.2.1)
              find_package(Kokkos ${version} REQUIRED COMPONENTS separable_compilation)
              find_package(Heddle REQUIRED)
            endforeach()
            expect(Kokkos_VERSION 5.2.1)
            expect(Kokkos_VERSION_PATCH 1)
            expect(Kokkos_ENABLE_DEPRECATED_CODE_4 OFF)
            expect(Kokkos_ENABLE_DEPRECATED_CODE_5 ON)
            expect(Kokkos_ENABLE_IMPL_VIEW_LEGACY OFF)"""
        self.succeeds(self.find(body))

    def test_refuses_a_newer_version(self) -> None:
        body = f'find_package(Kokkos 5.3 REQUIRED NO_DEFAULT_PATH PATHS "{self.prefix}")'
        self.fails(self.configure(body), "version: 5.2.1")

    def test_refuses_a_later_version_of_heddle(self) -> None:
        for version in ("0.99", "1"):
            self.fails(self.find(f"find_package(Heddle {version} REQUIRED)"), f'requested version "{version}"')

    def test_components_are_found_or_named_with_their_option(self) -> None:
        lacking = "CHECK" if "CUDA" in BACKENDS else "CUDA"
        body = f"""
            find_package(Heddle REQUIRED COMPONENTS {BACKENDS[0].title()} KOKKOS_COMPAT OPTIONAL_COMPONENTS {lacking})
            expect(Heddle_{BACKENDS[0].title()}_FOUND TRUE)
            expect(Heddle_{lacking}_FOUND FALSE)
            expect(Heddle_ENABLE_{lacking} OFF)"""
        self.succeeds(self.find(body))
        self.fails(self.find(f"find_package(Heddle REQUIRED {lacking})"), f"with -DHeddle_ENABLE_{lacking}=ON")
        self.fails(self.find("find_package(Heddle REQUIRED HIP)"), "lacks the component HIP. The components are")

    def test_is_found_in_lib_and_in_lib64(self) -> None:
        for lib in ("lib", "lib64"):
            entry = f"{self.prefix}/{lib}/cmake/Kokkos"
            body = f'set(Kokkos_DIR "{entry}")\nfind_package(Kokkos 4 REQUIRED)\nexpect(Kokkos_DIR "{entry}")'
            self.succeeds(self.configure(body))

    def test_gives_the_targets_and_variables_of_kokkos(self) -> None:
        body = f"""
            find_package(Kokkos REQUIRED)
            foreach(name kokkos all_libs kokkoscore kokkoscontainers kokkosalgorithms kokkossimd)
              get_target_property(type Kokkos::${{name}} TYPE)
            endforeach()
            get_target_property(includes Kokkos::kokkoscore INTERFACE_INCLUDE_DIRECTORIES)
            expect(includes "{self.prefix}/include")
            expect(Kokkos_DEVICES "{";".join(BACKENDS)}")
            expect(Kokkos_ENABLE_{BACKENDS[0]} ON)
            expect(Kokkos_ENABLE_HIP OFF)
            expect(Kokkos_CXX_STANDARD 20)
            expect(Kokkos_CXX_COMPILER_ID ${{CMAKE_CXX_COMPILER_ID}})
            expect(Kokkos_COMPILE_LANGUAGE CXX)
            kokkos_compilation(GLOBAL)"""
        self.succeeds(self.find(body))

    def test_components_are_libraries_that_carry_their_properties(self) -> None:
        body = """
            find_package(Kokkos REQUIRED)
            foreach(name kokkoscore kokkoscontainers kokkosalgorithms kokkossimd)
              get_target_property(file Kokkos::${name} LOCATION)
              get_target_property(library Heddle::heddle LOCATION)
              expect(file "${library}")
            endforeach()
            get_target_property(features Kokkos::kokkoscore INTERFACE_COMPILE_FEATURES)
            expect(features cxx_std_20)
            get_target_property(options Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
            if(options MATCHES "COMPILE_LANG_AND_ID")
              message(FATAL_ERROR "a Makefile cannot be written from ${options}")
            endif()
            get_target_property(linked Kokkos::kokkos INTERFACE_LINK_LIBRARIES)
            expect(linked "Kokkos::kokkoscore;Kokkos::kokkoscontainers;Kokkos::kokkosalgorithms;Kokkos::kokkossimd")
            get_target_property(includes Kokkos::kokkos INTERFACE_INCLUDE_DIRECTORIES)
            if(NOT EXISTS "${includes}/Kokkos_Core.hpp")
              message(FATAL_ERROR "no headers in ${includes}")
            endif()"""
        self.succeeds(self.find(body))

    def test_the_common_file_stands_alone(self) -> None:
        common = self.prefix / "lib64/cmake/Kokkos/KokkosConfigCommon.cmake"
        self.assertIn(f'set(Kokkos_DEVICES "{";".join(BACKENDS)}")', common.read_text())
        self.succeeds(self.configure(f'include("{common}")\nkokkos_check(DEVICES {BACKENDS[0]})'))

    @unittest.skipIf({"CUDA", "CHECK"} & {*BACKENDS}, "these need a compiler or flags of their own")
    def test_a_link_line_for_kokkos_needs_no_flag_of_ours(self) -> None:
        library = next(self.prefix.glob("lib*/libkokkoscore.*")).parent
        probe = self.folder / "probe.cpp"
        probe.write_text(
            "namespace Kokkos { void initialize(int&, char*[]); void finalize(); bool is_initialized(); }\n"
            "int main(int n, char** words) {\n"
            "  Kokkos::initialize(n, words);\n"
            "  const bool started = Kokkos::is_initialized();\n"
            "  Kokkos::finalize();\n"
            "  return started ? 0 : 1;\n"
            "}\n"
        )
        program = self.folder / "plain"
        link = [f"-L{library}", f"-Wl,-rpath,{library}", "-lkokkoscontainers", "-lkokkoscore", "-lkokkossimd"]
        for source in (probe, CONSUMERS / "kokkos_program.cpp"):
            flags = [*shlex.split(FLAGS), "-std=c++20", f"-I{self.prefix}/include"]
            self.succeeds(run(COMPILER, *flags, source, "-o", program, *link))
            self.succeeds(run(program))

    @unittest.skipUnless(LDCONFIG, "there is no ldconfig")
    def test_ldconfig_does_not_warn_of_the_linker_scripts(self) -> None:
        libraries = self.folder / "libraries"
        libraries.mkdir()
        shutil.copy(next(self.prefix.glob("lib*/libkokkoscore.*")), libraries / "libkokkoscore.so")
        self.assertEqual(self.succeeds(run(str(LDCONFIG), "-n", libraries)), "")

    def test_kokkos_check_answers_or_stops(self) -> None:
        body = f"""
            find_package(Kokkos REQUIRED)
            kokkos_check(DEVICES {BACKENDS[0].lower()} OPTIONS Complex_Align RETURN_VALUE answer)
            expect(answer TRUE)
            kokkos_check(DEVICES {BACKENDS[0]} TPLS librt RETURN_VALUE answer)
            expect(answer FALSE)
            kokkos_check(DEVICES {BACKENDS[0]})
            kokkos_check(DEVICES hip)"""
        self.fails(self.find(body), "HIP is not among its DEVICES")


class OccupiedPrefix(ConsumerTest):
    def plant(self, path: Path) -> Path:
        path.parent.mkdir(parents=True)
        path.write_text("another library's file\n")
        return path

    def test_a_real_kokkos_is_left_untouched(self) -> None:
        for name in ("include/Kokkos_Core.hpp", "lib64/cmake/Kokkos/KokkosConfig.cmake", "lib/libkokkoscore.a"):
            prefix = self.folder / Path(name).stem
            planted = self.plant(prefix / name)
            self.fails(install(prefix), "will not overwrite")
            self.assertEqual(files_under(prefix), [planted])
            self.assertEqual(planted.read_text(), "another library's file\n")

    def test_a_real_kokkos_under_destdir_is_left_untouched(self) -> None:
        stage, prefix = self.folder / "stage", self.folder / "final"
        planted = self.plant(Path(f"{stage}{prefix}/include/Kokkos_Core.hpp"))
        self.fails(install(prefix, DESTDIR=str(stage)), "will not overwrite")
        self.assertEqual(files_under(stage), [planted])

    def test_heddle_installs_over_itself_where_lib64_is_a_link(self) -> None:
        prefix = self.folder / "linked"
        (prefix / "lib").mkdir(parents=True)
        (prefix / "lib64").symlink_to("lib")
        self.succeeds(install(prefix))
        self.succeeds(install(prefix))
        self.succeeds(self.configure(f'find_package(Kokkos REQUIRED NO_DEFAULT_PATH PATHS "{prefix}")'))


if __name__ == "__main__":
    unittest.main()
