"""No two types at namespace level share a name, whatever their namespaces, so that a search finds one."""

import re
import unittest
from collections import defaultdict
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
FOLDERS = ["core", "backends", "interop", "containers", "algorithms", "mpi", "compat/include"]

# Names that programs see in two namespaces.
SHARED = {
    "ScopeGuard",  # mpi::ScopeGuard stands in for the core's.
}

NOT_CODE = re.compile(r"//.*|/\*[\s\S]*?\*/|\"(?:\\.|[^\"\\\n])*\"|'(?:\\.|[^'\\\n])'|^[ \t]*#(?:.*\\\n)*.*", re.M)
ATTRIBUTE = re.compile(r"\[\[.*?\]\]|\b(?:alignas|__attribute__)\((?:[^()]|\([^()]*\))*\)")
NAMESPACE = re.compile(r"\bnamespace\s*([\w:]*)\s*$")
# A specialisation has arguments after its name, and so does not match.
DEFINITION = re.compile(r"\b(?:struct|class|union|enum)\s+(\w+)\s*(?:final\s*)?(?::(?!:)[^;]*)?$")


def types_in(text: str) -> list[tuple[str, str]]:
    """The namespace and the name of each type that `text` defines at namespace level."""
    found = []
    scopes: list[str | None] = []  # None for braces that are not a namespace's.
    for head, mark in re.findall(r"([^{};]*)([{};])", ATTRIBUTE.sub("", NOT_CODE.sub("", text))):
        if mark == "}":
            scopes.pop()
        elif mark == "{":
            if None not in scopes and (definition := DEFINITION.search(head)):
                found.append(("::".join(map(str, scopes)), definition[1]))
            namespace = NAMESPACE.search(head)
            scopes.append(namespace[1] if namespace else None)
    return found


class TypeNames(unittest.TestCase):
    def test_each_name_has_one_type(self) -> None:
        places: dict[str, dict[str, str]] = defaultdict(dict)
        for path in sorted(path for folder in FOLDERS for path in (SOURCE / folder).rglob("*.[ch]pp")):
            file = str(path.relative_to(SOURCE))
            for namespace, name in types_in(path.read_text()):
                # Back ends that exclude each other may each define one type. An unnamed namespace is its file's own.
                places[name][file if "" in namespace.split("::") else namespace] = file
        self.assertIn("View", places)
        shared = {name: [*at.values()] for name, at in places.items() if len(at) > 1 and name not in SHARED}
        self.assertFalse(shared)

    def test_only_definitions_at_namespace_level_count(self) -> None:
        text = """
            namespace a::b {
            struct Declared;
            template <class T> class [[nodiscard]] Box final : public c::Base<T> { struct Member {}; };
            template <class T> struct Box<T*> {};
            template <class T> void f(T) { struct Local {}; }  // struct Comment {};
            namespace { enum class Kind : char { one = '{' }; }
            }"""
        self.assertEqual(types_in(text), [("a::b", "Box"), ("a::b::", "Kind")])


if __name__ == "__main__":
    unittest.main()
