"""Heddle as others get it: from a git URL, from the CPack archive, and with the options of the Spack recipe."""

import ast
import shutil
import tarfile
import unittest
from pathlib import Path

from build_tree import BACKENDS, CMAKE, COMPILER, CONFIGURATION, DIRECTORY, SOURCE, run
from consumer import JOBS, ConsumerTest, copy_checkout

RECIPE = SOURCE / "packaging/spack/spack_repo/heddle/packages/heddle/package.py"
# FetchContent's own folders, so that both ways in share one build of the library.
AS_SUBDIRECTORY = "add_subdirectory(${CMAKE_BINARY_DIR}/_deps/heddle-src _deps/heddle-build)"


def recipe_constant(name: str) -> object:
    for node in ast.parse(RECIPE.read_text()).body:
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == name:
            return ast.literal_eval(node.value)
    raise LookupError(f"{RECIPE} has no {name}")


def recipe_options(**variants: bool) -> list[str]:
    """What the recipe passes to CMake for these variants and the defaults of the others."""
    switches = recipe_constant("SWITCHES")
    assert isinstance(switches, dict) and variants.keys() <= switches.keys()
    values = {option: variants.get(name, default) for name, (option, default, _) in switches.items()}
    options = [f"-D{option}:BOOL={'ON' if value else 'OFF'}" for option, value in values.items()]
    if variants.get("cuda"):
        options.append(f"-D{recipe_constant('ARCHITECTURES_OPTION')}:STRING=90")
    return options


class Distribution(ConsumerTest):
    url: str

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        origin = copy_checkout(cls.folder / "origin")
        git = ("git", "-C", origin, "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false")
        for command in (("init", "-b", "main"), ("add", "."), ("commit", "-m", "The working tree")):
            result = run(*git, *command)
            assert result.returncode == 0, result.stdout
        cls.url = origin.as_uri()

    def setUp(self) -> None:
        for name in ("build", "moved"):
            shutil.rmtree(self.folder / name, ignore_errors=True)

    def install_and_move(self, build: Path) -> Path:
        shutil.rmtree(self.folder / "moved", ignore_errors=True)
        self.succeeds(run(CMAKE, "--install", build, "--prefix", self.folder / "original"))
        return (self.folder / "original").rename(self.folder / "moved")

    def solves(self, prefix: Path, backend: str) -> None:
        """The demo's solver, copied out of the checkout, builds against the prefix. It runs on the host spaces."""
        examples = self.folder / "examples"
        shutil.rmtree(examples, ignore_errors=True)
        shutil.copytree(SOURCE / "examples", examples)
        self.succeeds(run(CMAKE, "-S", examples, "-B", examples / "build", f"-DHeddle_ROOT={prefix}", CXX=COMPILER))
        self.succeeds(run(CMAKE, "--build", examples / "build", "--target", "poisson_cg"))
        host = "OpenMP" if backend == "OpenMP" else "Serial"
        self.prints(examples / "build/poisson_cg", f"\n{host}\n", "--quick", backends=[backend.upper()])

    def every_way_in(self, backend: str) -> None:
        fetched = f"""
            include(FetchContent)
            FetchContent_Declare(Heddle GIT_REPOSITORY {self.url} GIT_TAG main)
            FetchContent_MakeAvailable(Heddle)"""
        build = self.folder / "build"
        for shared, library in (("OFF", "libheddle.a"), ("ON", "libheddle.so")):
            options = (f"-DBUILD_SHARED_LIBS={shared}", f"-DKokkos_ENABLE_{backend.upper()}=ON", "-GNinja")
            for way in (fetched, AS_SUBDIRECTORY):
                self.succeeds(self.configure(f"{way}\nadd_program(kokkos_program Kokkos::kokkos)", *options))
                self.build("all")
                self.prints(build / "kokkos_program", f"on {backend}", backends=[backend.upper()])
            prefix = self.install_and_move(build)
            self.assertTrue(list(prefix.rglob(library)))
            self.solves(prefix, backend)

    def test_serial(self) -> None:
        self.every_way_in("Serial")

    def test_openmp(self) -> None:
        self.every_way_in("OpenMP")

    def test_check(self) -> None:
        self.every_way_in("Check")

    @unittest.skipUnless(shutil.which("nvcc"), "there is no nvcc")
    def test_cuda(self) -> None:
        self.every_way_in("Cuda")

    def test_the_archive_of_cpack(self) -> None:
        cpack, settings = Path(CMAKE).with_name("cpack"), DIRECTORY / "CPackConfig.cmake"
        self.succeeds(run(cpack, "--config", settings, "-C", CONFIGURATION, "-B", self.folder / "build"))
        (archive,) = (self.folder / "build").glob("heddle-*.tar.gz")
        with tarfile.open(archive) as members:
            self.assertEqual([name for name in members.getnames() if name.startswith("/")], [])
        self.succeeds(run("tar", "xf", archive, "-C", self.folder))
        self.solves(self.folder / archive.name.removesuffix(".tar.gz"), "OpenMP" if "OPENMP" in BACKENDS else "Serial")

    def configure_clone(self, *options: str) -> Path:
        clone, build = self.folder / "clone", self.folder / "build"
        for folder in (clone, build):
            shutil.rmtree(folder, ignore_errors=True)
        self.succeeds(run("git", "clone", self.url, clone))
        output = self.succeeds(run(CMAKE, "-S", clone, "-B", build, "-DCMAKE_BUILD_TYPE=None", *options, CXX=COMPILER))
        self.assertNotIn("were not used by the project", output)
        return build

    def test_a_clone_builds_with_the_options_of_the_spack_recipe(self) -> None:
        build = self.configure_clone(*recipe_options())
        self.succeeds(run(CMAKE, "--build", build, JOBS))
        self.solves(self.install_and_move(build), "OpenMP")

    def test_the_variants_of_the_spack_recipe_choose_the_back_ends(self) -> None:
        for device in ["check", "cuda"] if shutil.which("nvcc") else ["check"]:
            build = self.configure_clone(*recipe_options(**{device: True}, openmp=False, hwloc=False, shared=False))
            self.assertIn(f"Heddle_BACKENDS:INTERNAL={device.upper()};SERIAL\n", (build / "CMakeCache.txt").read_text())

    @unittest.skipUnless(shutil.which("mpicxx"), "there is no MPI")
    def test_the_spack_recipe_has_a_variant_for_mpi(self) -> None:
        build = self.configure_clone(*recipe_options(mpi=True), f"-DMPI_CXX_COMPILER={shutil.which('mpicxx')}")
        self.assertRegex((build / "CMakeCache.txt").read_text(), r"Heddle_COMPONENTS:INTERNAL=.*\bMPI\b")


if __name__ == "__main__":
    unittest.main()
