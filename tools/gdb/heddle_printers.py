"""Prints Heddle's Views and DualViews in gdb. Load it with `source`.

It only reads memory, so it serves core files too, and it needs no debug information for the compiled library.
"""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import gdb  # type: ignore[import-untyped]
import gdb.printing  # type: ignore[import-untyped]

Children = Iterator[tuple[str, Any]]

DYNAMIC_EXTENT = 2**64 - 1
ADDRESS_SPACE = 2**57
LONGEST_LABEL = 200
IMPORTED_LABEL = "(imported)"  # As in interop/arrays/ownership.cpp.


class Invalid(Exception):
    """The bytes are not those of a constructed object."""


def read(address: int, size: int) -> bytes:
    if not 0 < address < 2**64 - size:
        raise Invalid
    try:
        return bytes(gdb.selected_inferior().read_memory(address, size))
    except gdb.MemoryError as error:
        raise Invalid from error


def read_number(address: int, size: int = 8) -> int:
    return int.from_bytes(read(address, size), "little")


def name_of(value: Any) -> str:
    return value.type.strip_typedefs().unqualified().tag or ""


def member(value: Any, name: str) -> Any:
    """The member of a class or of its bases, or None."""
    try:
        return value[name]
    except gdb.error:
        return None


class Record(NamedTuple):
    """What `Record` in memory/allocation.cpp knows of an allocation."""

    label: str
    space: str
    data: int
    size: int


def record_of(view: Any) -> Record | None:
    address = int(view["allocation_"]["bits_"]) & ~1
    if address == 0:
        return None
    owners, resource, data = read_number(address, 4), read_number(address + 8), read_number(address + 16)
    label_size, size = read_number(address + 40), read_number(address + 48)
    if address % 8 != 0 or not 0 < owners < 2**31 or label_size >= 2**31:
        raise Invalid
    label = read(address + 64, min(label_size, LONGEST_LABEL)) if label_size > 0 else b""
    text = "".join(c if c.isprintable() else "?" for c in label.decode(errors="replace"))
    space = read(read_number(resource), 5).partition(b"\0")[0].decode(errors="replace")
    return Record(text + ("..." if label_size > LONGEST_LABEL else ""), space, data, size)


def stored_sizes(value: Any) -> list[int]:
    """The array in the base `Sizes` of extents or a mapping."""
    sizes = member(value, "sizes")
    return [] if sizes is None else [int(sizes[k]) for k in range(sizes.type.range()[1] + 1)]


def extents_of(mapping: Any) -> list[int]:
    extents = mapping["extents_"]
    # gdb does not list the arguments in a pack.
    static = [int(number) for number in re.findall(r", (\d+)", name_of(extents))]
    dynamic = iter(stored_sizes(extents))
    return [next(dynamic) if extent == DYNAMIC_EXTENT else extent for extent in static]


def strides_of(mapping: Any, extents: list[int]) -> list[int]:
    stored = stored_sizes(mapping)
    if "heddle::layout_stride" in name_of(mapping):
        return stored
    if "heddle::layout_left" in name_of(mapping):
        return [1, *stored] if stored else [math.prod(extents[:r]) for r in range(len(extents))]
    return [*stored, 1] if stored else [math.prod(extents[r + 1 :]) for r in range(len(extents))]


def is_cuda_program() -> bool:
    try:
        gdb.execute("info address heddle::detail::lifecycle_of(heddle::Cuda const*)", to_string=True)
    except gdb.error:
        return False
    return True


def is_on_gpu(view: Any, record: Record | None) -> bool:
    """Decided without reading the elements, since a read of a GPU's address may give zeros and no error."""
    if record is not None:
        return record.space == "Cuda"
    # Skip the first template argument, since the type of the elements may name a space too.
    name, depth = name_of(view), 0
    for place, character in enumerate(name):
        depth += (character in "<(") - (character in ">)")
        if character == "," and depth == 1:
            spaces = re.findall(r"heddle::(Cuda\w*|HostSpace|Serial|OpenMP)\b", name[place:])
            if spaces:
                return spaces[-1] in ("Cuda", "CudaSpace")
            break
    return is_cuda_program()


class Contents:
    """What can be learnt of a View. `elements` is None where they cannot be shown, and `summary` then says why."""

    def __init__(self, view: Any) -> None:
        self.extents: list[int] = []
        self.strides: list[int] = []
        self.elements: Any = None
        try:
            self.summary = self.examine(view)
        except Invalid:
            self.summary = "<not constructed, or destroyed>"
        except gdb.error as error:
            self.summary = f"<{error}>"

    def examine(self, view: Any) -> str:
        record, mapping, data = record_of(view), view["mapping_"], view["data_"]
        is_pointer = data.type.strip_typedefs().code == gdb.TYPE_CODE_PTR
        name = f'"{record.label}"' if record else "(no data)" if is_pointer and int(data) == 0 else "(unmanaged)"
        if not name_of(mapping).startswith("heddle::detail::exposed::StridedMapping<"):
            return f"{name} with a layout of its own"
        self.extents = extents_of(mapping)
        self.strides = strides_of(mapping, self.extents)
        summary = f"{name} [{' x '.join(map(str, self.extents))}]" if self.extents else name
        if min(self.extents, default=0) < 0 or math.prod(self.extents) >= ADDRESS_SPACE:
            raise Invalid
        if not is_pointer or member(view, "impl_accessor") is not None:
            return f"{summary} with an accessor of its own"
        if 0 in self.extents or int(data) == 0:
            return summary

        if record is not None and (record.label, record.size) == (IMPORTED_LABEL, 0):
            record = None  # It only keeps another library's array alive, and knows neither its place nor its size.
        first = int(data)
        end = int(data + 1) + self.offset([extent - 1 for extent in self.extents]) * (int(data + 1) - first)
        if record is not None and not record.data <= first <= end <= record.data + record.size:
            raise Invalid
        if is_on_gpu(view, record):
            return f"{summary} in device memory at {first:#x}"
        try:
            read(first, 1), read(end - 1, 1)
        except Invalid:
            return f"{summary} in unreadable memory at {first:#x}"
        self.elements = data
        return summary

    def offset(self, index: list[int]) -> int:
        return sum(i * stride for i, stride in zip(index, self.strides, strict=True))


class ViewPrinter:
    def __init__(self, view: Any) -> None:
        self._contents = Contents(view)

    def to_string(self) -> str:
        return f"View {self._contents.summary}"

    def display_hint(self) -> str | None:
        return "array" if len(self._contents.extents) <= 1 else None

    def children(self) -> Children:
        """In the order of their indices, whatever the layout. gdb stops asking at its `print elements`."""
        contents = self._contents
        if contents.elements is None:
            return
        for number in range(math.prod(contents.extents)):
            index: list[int] = []
            for extent in reversed(contents.extents):
                number, i = divmod(number, extent)
                index.insert(0, i)
            yield f"[{','.join(map(str, index))}]", (contents.elements + contents.offset(index)).dereference()


class DualViewPrinter:
    def __init__(self, dual: Any) -> None:
        self._dual = dual

    def to_string(self) -> str:
        try:
            return f"DualView ({self._state()})"
        except Invalid:
            return "DualView <not constructed, or destroyed>"
        except gdb.error as error:
            return f"DualView <{error}>"

    def children(self) -> Children:
        yield "host", self._dual["h_view"]
        yield "device", self._dual["d_view"]

    def _state(self) -> str:
        """From `SyncState`, whose two flags are followed by two bools and the flags that subviews left."""
        state = int(self._dual["modified_flags"]["state_"])
        if state == 0:
            return "in sync"
        host, device, _, *of_parts = (read_number(state + 4 * k, 4) for k in range(5))
        if host == device:
            return "in sync" if host == 0 else "both sides modified"
        return f"{'host' if host > device else 'device'} modified{' in part' if of_parts == [host, device] else ''}"


class Printers:
    """What gdb asks for a value's printer. Kokkos' names need no entry, since `Kokkos` is a macro for `heddle`."""

    name = "heddle"
    enabled = True

    def __call__(self, value: Any) -> ViewPrinter | DualViewPrinter | None:
        if value.type.strip_typedefs().code in (gdb.TYPE_CODE_REF, gdb.TYPE_CODE_RVALUE_REF):
            value = value.referenced_value()
        name = name_of(value)
        # A class that is nested in one of these has a name that starts alike.
        if name.startswith("heddle::View<") and member(value, "mapping_") is not None:
            return ViewPrinter(value)
        if name.startswith("heddle::DualView<") and member(value, "h_view") is not None:
            return DualViewPrinter(value)
        return None


gdb.printing.register_pretty_printer(None, Printers(), replace=True)
