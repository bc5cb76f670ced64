"""A checkout works inside another project, as Heddle and in the place of a Kokkos checkout."""

import platform
import unittest

from build_tree import CMAKE, SOURCE, run
from consumer import AS_KOKKOS, ConsumerTest, files_under

AS_HEDDLE = 'add_subdirectory("${checkout}" heddle)\n'


class Options(ConsumerTest):
    def setUp(self) -> None:
        # A link, so that the name of this checkout's folder decides nothing.
        self.checkout = self.folder / "checkout"
        if not self.checkout.exists():
            self.checkout.symlink_to(SOURCE)

    def expect_devices(self, devices: str, body: str, *options: str, keep_settings: bool = False) -> None:
        body = f'set(checkout "{self.checkout}")\n{body}\nexpect(Kokkos_DEVICES "{devices}")'
        self.succeeds(self.configure(body, *options, keep_settings=keep_settings))

    def test_as_heddle_it_keeps_its_defaults_when_configured_again(self) -> None:
        self.expect_devices("OPENMP;SERIAL", AS_HEDDLE)
        self.expect_devices("SERIAL", AS_HEDDLE, "-DHeddle_ENABLE_OPENMP=OFF", keep_settings=True)

    def test_as_kokkos_it_has_serial_until_asked_for_more(self) -> None:
        self.expect_devices("SERIAL", AS_KOKKOS + "expect(Kokkos_ENABLE_OPENMP OFF)")
        self.expect_devices("OPENMP", AS_KOKKOS, "-DKokkos_ENABLE_OPENMP=ON", keep_settings=True)
        self.expect_devices("OPENMP;SERIAL", AS_KOKKOS, "-DKokkos_ENABLE_SERIAL=ON", keep_settings=True)

    def test_asking_for_serial_in_kokkos_spelling_leaves_openmp_off(self) -> None:
        self.expect_devices("SERIAL", "set(Kokkos_ENABLE_SERIAL ON)\n" + AS_HEDDLE)

    def test_a_plain_variable_counts_and_can_be_taken_back(self) -> None:
        self.expect_devices("OPENMP", "set(Kokkos_ENABLE_OPENMP ON)\n" + AS_KOKKOS)
        self.expect_devices("SERIAL", AS_KOKKOS, keep_settings=True)

    def test_serial_comes_on_when_nothing_else_does(self) -> None:
        self.expect_devices("SERIAL", AS_KOKKOS + "expect(Kokkos_ENABLE_SERIAL ON)", "-DKokkos_ENABLE_SERIAL=OFF")

    def test_fetchcontent_takes_it_for_kokkos(self) -> None:
        body = """
            include(FetchContent)
            FetchContent_Declare(Kokkos SOURCE_DIR "${checkout}")
            FetchContent_MakeAvailable(Kokkos)
            kokkos_check(DEVICES serial)
            add_program(kokkos_program Kokkos::kokkos)"""
        self.expect_devices("SERIAL", body)

    def test_a_missing_back_end_is_refused_by_name(self) -> None:
        for device in ("HIP", "THREADS"):
            self.fails(self.configure(AS_KOKKOS, f"-DKokkos_ENABLE_{device}=ON"), f"Heddle has no {device} back end")

    def test_windows_is_refused_with_the_way_out(self) -> None:
        self.fails(self.configure("set(WIN32 ON)\n" + AS_HEDDLE), "Build and run it inside WSL")

    def test_a_typo_in_an_option_is_refused_by_name(self) -> None:
        self.fails(self.configure(AS_HEDDLE, "-DHeddle_ENABLE_HIP=ON"), "Heddle_ENABLE_HIP is on, but Heddle has no")
        self.fails(self.configure(AS_HEDDLE, "-DHeddle_ENABLE_OPENMP=of"), "is 'of', but must be ON or OFF")

    def test_a_missing_dependency_is_named_with_the_way_out(self) -> None:
        body = "set(CMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit ON)\n" + AS_HEDDLE
        self.fails(self.configure(body, "-DHeddle_ENABLE_CUDA=ON"), "CUDAToolkit_ROOT to where it is, or turn off")

    def test_check_comes_on_in_the_place_of_kokkos_and_excludes_cuda(self) -> None:
        self.expect_devices("CHECK;SERIAL", AS_KOKKOS + "expect(Kokkos_ENABLE_CUDA OFF)", "-DHeddle_ENABLE_CHECK=ON")
        self.fails(self.configure(AS_KOKKOS, "-DKokkos_ENABLE_CUDA=ON", keep_settings=True), "exclude each other")

    def test_complex_can_keep_the_alignment_of_the_standard_library(self) -> None:
        (self.folder / "aligned.cpp").write_text(
            "#include <Kokkos_Complex.hpp>\n"
            "#ifdef KOKKOS_ENABLE_COMPLEX_ALIGN\n#error\n#endif\n"
            "static_assert(alignof(Kokkos::complex<double>) == alignof(std::complex<double>));\n"
        )
        body = """
            add_library(aligned OBJECT aligned.cpp)
            set_property(TARGET aligned PROPERTY OPTIMIZE_DEPENDENCIES ON)
            target_link_libraries(aligned PRIVATE Kokkos::kokkos)"""
        self.expect_devices("SERIAL", AS_KOKKOS + body, "-DKokkos_ENABLE_COMPLEX_ALIGN=OFF")
        self.build("aligned")

    def test_the_math_flags_reach_users_only_when_asked_for(self) -> None:
        (self.folder / "flags.cpp").write_text("#ifndef __NO_MATH_ERRNO__\n#error sqrt sets errno\n#endif\n")
        body = """
            add_library(flags OBJECT flags.cpp)
            set_property(TARGET flags PROPERTY OPTIMIZE_DEPENDENCIES ON)
            target_link_libraries(flags PRIVATE Kokkos::kokkos)"""
        self.succeeds(self.configure(AS_KOKKOS + body))
        self.fails(run(CMAKE, "--build", self.folder / "build", "--target", "flags"), "sqrt sets errno")
        self.succeeds(self.configure(AS_KOKKOS + body, "-DHeddle_ENABLE_VECTOR_MATH=ON"))
        self.build("flags")

    def test_other_options_of_kokkos_are_honoured_or_harmless(self) -> None:
        names = ("TESTS", "EXAMPLES", "HWLOC", "CUDA_LAMBDA", "AGGRESSIVE_VECTORIZATION", "DEBUG", "DEBUG_BOUNDS_CHECK")
        body = """
            kokkos_check(OPTIONS debug debug_bounds_check)
            get_directory_property(folders DIRECTORY "${checkout}" SUBDIRECTORIES)
            expect(folders "")
            expect(CMAKE_BUILD_TYPE "")"""
        self.expect_devices("SERIAL", AS_KOKKOS + body, *(f"-DKokkos_ENABLE_{name}=ON" for name in names))

    @unittest.skipUnless(platform.machine() == "x86_64", "the flags are for x86-64")
    def test_a_processor_name_becomes_a_flag_for_users(self) -> None:
        for name, flag in (("HSW", "-march=haswell"), ("NATIVE", "-march=native")):
            body = "get_target_property(flags Heddle::heddle INTERFACE_COMPILE_OPTIONS)\nmessage(${flags})"
            self.assertIn(flag, self.succeeds(self.configure(AS_KOKKOS + body, f"-DKokkos_ARCH_{name}=ON")))

    def test_two_processors_are_refused(self) -> None:
        self.fails(self.configure(AS_KOKKOS, "-DKokkos_ARCH_HSW=ON", "-DKokkos_ARCH_ZEN2=ON"), "choose one")

    def test_a_malformed_version_is_refused(self) -> None:
        self.fails(self.configure(AS_KOKKOS, "-DHeddle_KOKKOS_VERSION=5"), "must have the form")


class Builds(ConsumerTest):
    """Both build the same Serial library in the same folder, so it is compiled once."""

    def test_a_kokkos_program_sees_the_chosen_version(self) -> None:
        body = AS_KOKKOS + "add_program(kokkos_program kokkos)"
        self.succeeds(self.configure(body, "-DHeddle_KOKKOS_VERSION=4.5.09"))
        self.assertIn("Kokkos 40509 on Serial", self.build_and_run("kokkos_program"))

    def test_without_compat_it_installs_beside_a_real_kokkos(self) -> None:
        body = AS_KOKKOS + "add_library(kokkos INTERFACE)\nadd_program(heddle_program Heddle::heddle)"
        options = ("-DHeddle_ENABLE_KOKKOS_COMPAT=OFF", "-DHeddle_ENABLE_OPENMP=OFF", "-DKokkos_ENABLE_CUDA=ON")
        self.succeeds(self.configure(body, *options))
        self.assertIn("sum 4950", self.build_and_run("heddle_program"))

        prefix = self.folder / "prefix"
        planted = prefix / "include/Kokkos_Core.hpp"
        planted.parent.mkdir(parents=True)
        planted.write_text("another library's file\n")
        self.succeeds(run(CMAKE, "--install", self.folder / "build", "--prefix", prefix))
        self.assertEqual([path for path in files_under(prefix) if "kokkos" in path.name.lower()], [planted])
        self.assertTrue((prefix / "include/heddle/backends/serial/backend.hpp").is_file())
        self.assertFalse((prefix / "include/heddle/backends/openmp").exists())


if __name__ == "__main__":
    unittest.main()
