"""Argument-dependent lookup carries no call from a program into Heddle, or from Heddle into a program.

It reads clang's syntax tree of the headers, so it covers templates that no test instantiates.
"""

import re
import shutil
import unittest
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from build_tree import MPI_FLAGS, headers_for_programs, includes, run_compiler

CLANG = shutil.which("clang++")
NODE = re.compile(r"([| `]*-)?(\w+) ")
PLACE = re.compile(r"(?:(<scratch space>|[^ <>,]+):(\d+)|col):(\d+)")
# Customisation points, which a type may overload. `fail` takes only a braced list, which has no associated namespace.
OPEN_CALLS = {"kokkos_swap", "make_walker", "lifecycle_of", "fail"}
# The customisation points of user-defined layouts, accessors and element types.
OPEN_CALLS |= {
    "submdspan_mapping",
    "allocation_size_from_mapping_and_accessor",
    "accessor_from_mapping_and_accessor_arg",
    "customize_view_arguments",
}
# A user-defined number type may overload sqrt and the other mathematical functions.
OPEN_FILES = ("/math.hpp", "/complex_math.hpp")


@dataclass
class Node:
    kind: str
    text: str
    namespace: str
    parents: list[str]  # The kinds of those inside the namespace.
    file: str
    line: int
    column: int


def parse(tree: str) -> Iterator[Node]:
    """The dump leaves out the file and the line of a place if they are those of the place before."""
    file, line = "", 0
    above: list[tuple[str, str]] = []
    for text in tree.splitlines():
        if not (head := NODE.match(text)):
            continue
        places = []
        for new_file, new_line, column in PLACE.findall(text.partition(" '")[0]):
            file = new_file if new_file not in ("", "line") else file
            line = int(new_line or line)
            places.append((file, line, int(column)))
        del above[len(head[1] or "") // 2 :]
        namespace = "::".join(name for kind, name in above if kind == "NamespaceDecl")
        parents = [kind for kind, _ in above if kind != "NamespaceDecl"]
        yield Node(head[2], text, namespace, parents, *(places or [(file, line, 0)])[0])
        above.append((head[2], text.split()[-1]))


def syntax_tree(source: str) -> list[Node]:
    flags = ["-fsyntax-only", "-Xclang", "-ast-dump", "-Xclang", "-ast-dump-filter=heddle", *MPI_FLAGS]
    result = run_compiler(*flags, "-x", "c++", "-", stdin=source, compiler=str(CLANG))
    assert result.returncode == 0, re.findall(r".*error.*", result.stdout)[:5]
    return list(parse(result.stdout))


def open_calls(nodes: list[Node]) -> Iterator[tuple[Node, str]]:
    """Unqualified calls in templates, but for those whose line says that it wants ADL."""
    for node in nodes:
        call = node.kind == "UnresolvedLookupExpr" and re.search(r"\(ADL\) = '(\w+)'", node.text)
        if call and call[1] not in OPEN_CALLS and not node.file.endswith(OPEN_FILES):
            lines = Path(node.file).read_text().splitlines() if Path(node.file).is_file() else []
            if not lines or "ADL" not in lines[node.line - 1]:
                yield node, call[1]


def is_internal(namespace: str) -> bool:
    return namespace.startswith("heddle::detail") and not namespace.endswith("::exposed")


def internal_bases(nodes: list[Node]) -> Iterator[tuple[Node, str]]:
    """Internal classes that are bases of a public or an exposed one."""
    classes = [node for node in nodes if node.kind == "CXXRecordDecl" and node.parents in ([], ["ClassTemplateDecl"])]
    names = [(re.search(r"(?:class|struct) (\w+)", node.text), is_internal(node.namespace)) for node in classes]
    internal = {name[1] for name, hidden in names if name and hidden}
    internal -= {name[1] for name, hidden in names if name and not hidden}
    for node in nodes:
        if node.kind in ("public", "protected", "private") and not is_internal(node.namespace):
            base = re.search(r"'(?:\w+::)*(\w+)", node.text)
            if base and base[1] in internal and "ClassTemplateSpecializationDecl" not in node.parents:
                yield node, base[1]


def exposed_functions(nodes: list[Node]) -> Iterator[tuple[Node, str]]:
    for node in nodes:
        if node.namespace.endswith("::exposed") and node.kind.startswith("Function") and not node.parents:
            yield node, node.kind


@unittest.skipUnless(CLANG, "it needs clang++")
class Lookup(unittest.TestCase):
    def test_the_headers_keep_the_rules(self) -> None:
        nodes = syntax_tree(includes(headers_for_programs()))
        for rule, advice in [
            (open_calls, "qualify the call of"),
            (internal_bases, "put in `namespace exposed` the base"),
            (exposed_functions, "`namespace exposed` may hold no"),
        ]:
            faults = sorted({f"{node.file}:{node.line}: {advice} {name}" for node, name in rule(nodes)})
            with self.subTest(rule.__name__):
                self.assertFalse(faults, "\n" + "\n".join(faults))

    def test_the_rules_catch_each_kind_of_breach(self) -> None:
        nodes = syntax_tree("""namespace heddle {
            namespace detail {
            template <class T> struct Base {};
            template <class T> void helper(T x) { helper(x); detail::helper(x); }
            namespace exposed { void leak(); }
            }
            template <class T> struct Public : detail::Base<T> {};
            }""")
        self.assertEqual([name for _, name in open_calls(nodes)], ["helper"])
        self.assertEqual([name for _, name in internal_bases(nodes)], ["Base"])
        self.assertEqual(len(list(exposed_functions(nodes))), 1)


if __name__ == "__main__":
    unittest.main()
