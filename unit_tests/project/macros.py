"""A program's macros do no harm to Heddle's headers, and outlive them."""

import re
import tempfile
import unittest
from pathlib import Path

from build_tree import CMAKE, MPI_FLAGS, SOURCE, headers_for_programs, includes, run, run_compiler

# Names that belong to the compiler, the C library, MPI or Heddle's own macros.
RESERVED = re.compile(r"_.*|[A-Z0-9]+_[A-Z0-9_]*|Kokkos|NULL|NDEBUG|assert|defined|errno|std(err|out)")
PREFIXED = re.compile(r"HEDDLE_|MPI_|cuda[A-Z]|version_\d")
TEXT = re.compile(r"//.*|#\s*(?:include|error).*|'.'|\"(?:[^\"\\\n]|\\.)*\"")
PROGRAM = """
#define X 0
#define N 3
#define V(i) (2 * (i))
#include <Kokkos_Core.hpp>
#define T 5
#define I _Complex_I
#define min(a, b) 6
#define always_inline __attribute__((always_inline))
#include <Kokkos_DualView.hpp>
#include <Kokkos_Sort.hpp>
static_assert(X + N + V(2) + T + min(1, 2) == 18);
KOKKOS_FORCEINLINE_FUNCTION int twice(int i) {
  KOKKOS_ASSERT(i >= X);
  KOKKOS_IF_ON_HOST((i = V(i);))
  return i;
}
void fill(Kokkos::View<int* [N]> view) { Kokkos::parallel_for(T, KOKKOS_LAMBDA(int i) { view(i, X) = twice(i); }); }
"""


class Macros(unittest.TestCase):
    folder: str
    ours: str
    system: str
    names: list[str]

    @classmethod
    def setUpClass(cls) -> None:
        # The build's own lists are as old as its configuration.
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = folder.name
        run(CMAKE, f"-DOUTPUT={cls.folder}/heddle/generated", "-P", SOURCE / "cmake/HiddenMacros.cmake")

        cls.ours = includes(headers_for_programs())
        files = [Path(word) for word in cls.compile(cls.ours, "-MM").split() if word.endswith(".hpp")]
        text = "".join(file.read_text() for file in files if not file.match("generated/*_macros.hpp"))
        system = set(re.findall(r"#include <((?!heddle|Kokkos|cub|cuda).+)>", text))
        cls.system = "".join(f"#if __has_include(<{name}>)\n#include <{name}>\n#endif\n" for name in sorted(system))
        words = set(re.findall(r"\b[A-Za-z_]\w*", TEXT.sub(" ", text)))
        cls.names = sorted(word for word in words if not RESERVED.fullmatch(word) and not PREFIXED.match(word))

    @classmethod
    def compile(cls, source: str, *flags: str) -> str:
        result = run_compiler(*flags, *MPI_FLAGS, "-x", "c++", "-", stdin=source, first=[f"-I{cls.folder}"])
        assert result.returncode == 0, result.stdout[:2000]
        return result.stdout

    def test_a_program_keeps_its_macros_and_can_use_ours(self) -> None:
        self.compile(PROGRAM, "-fsyntax-only")

    def test_min_and_max_stay_dropped_if_the_standard_library_drops_them(self) -> None:
        for header in "cstddef", "Kokkos_Macros.hpp":
            output = self.compile(f"#define min(a, b) 0\n#include <{header}>\n", "-E", "-dM")
            if header == "cstddef" and "#define min(" in output:
                self.skipTest("this one keeps them")
            self.assertNotIn("#define min(", output)

    def test_every_name_in_a_header_may_be_a_macro(self) -> None:
        self.assertGreater(len(self.names), 1000)
        macros = "".join(f"#undef {name}\n#define {name} @\n" for name in self.names)
        check = "".join(f"#ifndef {name}\n#error lost\n#endif\n" for name in self.names)
        # Both orders, since a header that another has brought is not read again.
        for headers in headers_for_programs(), headers_for_programs()[::-1]:
            output = self.compile(self.system + macros + includes(headers) + check, "-E", "-P", "-w")
            self.assertEqual([line for line in output.splitlines() if "@" in line and "@" in TEXT.sub(" ", line)], [])

    def test_no_macro_of_a_system_header_is_hidden(self) -> None:
        defined = re.findall(r"#define (\w+)(.*)", self.compile(self.system, "-E", "-dM"))
        hidden = set(re.findall(r"#undef (\w+)", Path(self.folder, "heddle/generated/hide_macros.hpp").read_text()))
        self.assertEqual([name for name, value in defined if name in hidden and value.strip() != name], [])


if __name__ == "__main__":
    unittest.main()
