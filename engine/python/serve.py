"""Calls users' references for tilecheck, which embeds this file and speaks to it on descriptor 3.

interpreter.h describes the messages, request.c writes a call, and answer.c reads its results.
"""

from __future__ import annotations

import sys

if "" in sys.path:
    sys.path.remove("")  # or a user's file in the current folder could stand in for numpy

import contextlib
import functools
import importlib.util
import inspect
import json
import linecache
import modulefinder
import os
import platform
import re
import struct
import traceback
import types
from typing import Any, Callable, NamedTuple

DONE, NEEDS_SOURCE, FAILED, UNUSABLE = range(4)
REQUEST, REPLY = struct.Struct("<qqq"), struct.Struct("<IIQ")
TRACEBACK_CHARACTERS = 1400  # so that it fits a finding

np: Any = None


class Refusal(Exception):
    """What tilecheck says of a reference, rather than what the reference raised."""

    def __init__(self, status: int, message: str, line: int = 0) -> None:
        self.status, self.message, self.line = status, message, line


class Field(NamedTuple):
    name: str
    form: str  # array, rows, number or parts
    dtype: Any  # for a number, its format in the payload
    extents: Any  # a shape, the lengths of rows, or each part's path and format
    offset: int | None  # in the payload; None if it starts as zeros


class Output(NamedTuple):
    names: list[str]
    has_rows: bool
    dtype: Any
    extents: tuple[int, ...]


class Call(NamedTuple):
    path: str
    name: str
    fields: list[Field]
    outputs: list[Output]
    arguments: str  # as JSON, so that each call gets its own


@functools.lru_cache(maxsize=256)
def read_call(header: bytes) -> Call:
    call = json.loads(header)
    outputs = [Output(names, has_rows, np.dtype(dtype), tuple(extents))
               for names, has_rows, dtype, extents in call.get("outputs", [])]
    fields = [Field(*field) for field in call.get("fields", [])]
    return Call(call["path"], call["name"], fields, outputs, call.get("arguments", ""))


class Library:
    """The users' files. Each folder has its own modules, as two may both hold a helpers.py."""

    def __init__(self) -> None:
        self.home = os.getcwd()
        self.sources: dict[str, bytes] = {}
        self.modules: dict[str, types.ModuleType] = {}
        self.folder = ""
        self.set_aside: dict[str, dict[str, types.ModuleType]] = {}

    def own_modules(self) -> dict[str, types.ModuleType]:
        def is_own(name: str, module: types.ModuleType) -> bool:
            spec = getattr(module, "__spec__", None)
            place = spec and (spec.origin or next(iter(spec.submodule_search_locations or []), ""))
            top = os.path.join(self.folder, name.partition(".")[0])
            return bool(place) and (place == top or str(place).startswith((top + ".", top + os.sep)))

        return {name: it for name, it in list(sys.modules.items()) if is_own(name, it)}

    def enter(self, path: str) -> None:
        folder = folder_of(self.home, path)
        if folder == self.folder:
            return
        if self.folder:
            self.set_aside[self.folder] = self.own_modules()
            for name in self.set_aside[self.folder]:
                del sys.modules[name]
        sys.path[:] = [folder, *(entry for entry in sys.path if entry != self.folder)]
        sys.modules.update(self.set_aside.pop(folder, {}))
        self.folder = folder

    def load(self, path: str) -> types.ModuleType:
        module = types.ModuleType(f"tilecheck_reference_{len(self.modules)}")
        module.__file__ = os.path.join(self.home, path)
        sys.modules[module.__name__] = module
        try:
            code = compile(self.sources[path], path, "exec", dont_inherit=True)
            lines = importlib.util.decode_source(self.sources[path]).splitlines(True)
            linecache.cache[path] = (0, None, lines, path)
            exec(code, module.__dict__)
        except (ImportError, SyntaxError) as error:
            raise describe(error, path, UNUSABLE) from None
        self.modules[path] = module
        return module

    def find(self, call: Call) -> Callable[..., Any]:
        self.enter(call.path)
        module = self.modules.get(call.path) or self.load(call.path)
        function: Callable[..., Any] | None = getattr(module, call.name, None)
        if function is not None and callable(function):
            return function
        names = [name for name, it in vars(module).items() if inspect.isfunction(it)]
        raise Refusal(UNUSABLE, f"the file has no function '{call.name}'; it has {listed(names)}")

    def imported_files(self, path: str) -> list[str]:
        """Those that have been imported, and those that a function will import when it runs."""
        finder = modulefinder.ModuleFinder([self.folder])
        with contextlib.suppress(Exception):  # a broken module fails the case that imports it
            finder.run_script(os.path.join(self.home, path))
        finder.modules.pop("__main__", None)
        modules = [*self.own_modules().values(), *finder.modules.values()]
        files = {getattr(module, "__file__", None) for module in modules}
        return sorted(os.path.join(os.path.dirname(path), os.path.relpath(file, self.folder))
                      for file in files if file)


@functools.lru_cache(maxsize=None)
def folder_of(home: str, path: str) -> str:
    return os.path.realpath(os.path.join(home, os.path.dirname(path)))


def listed(names: Any) -> str:
    return ", ".join(repr(name) for name in names)[:400] or "none"


def describe(error: BaseException, path: str, status: int) -> Refusal:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__)
              if frame.filename != "<string>" and not frame.filename.startswith("<frozen")]
    line = next((frame.lineno for frame in reversed(frames) if frame.filename == path), 0)
    if isinstance(error, SyntaxError) and error.filename == path:
        line = error.lineno
    entries = traceback.format_list(frames)
    while len("".join(entries)) > TRACEBACK_CHARACTERS:
        entries[:2] = ["  ...\n"]
    lines = ["Traceback (most recent call last):"] * bool(entries) + "".join(entries).splitlines()
    summary = f"{type(error).__name__}: {error}".strip()[:400].replace("\n", " ")
    return Refusal(status, "\n    ".join([summary, *lines]), line or 0)


def nest(tree: Any) -> Any:
    """Turns each mapping of indices into a list."""
    if not isinstance(tree, dict):
        return tree
    if all(isinstance(key, int) for key in tree):
        return [nest(tree.get(index)) for index in range(max(tree, default=-1) + 1)]
    return {key: nest(part) for key, part in tree.items()}


def make_parts(field: Field, payload: bytearray) -> Any:
    tree: Any = {}
    for number, (path, code) in enumerate(field.extents):
        *outer, last = [int(key) if key.isdigit() else key for key in re.findall(r"\w+", path)]
        branch = functools.reduce(lambda it, key: it.setdefault(key, {}), outer, tree)
        branch[last] = struct.unpack_from(code, payload, (field.offset or 0) + 8 * number)[0]
    return nest(tree.get(field.name, {}))


def make_argument(field: Field, payload: bytearray) -> Any:
    if field.form == "number":
        return struct.unpack_from(field.dtype, payload, field.offset or 0)[0]
    if field.form == "parts":
        return make_parts(field, payload)
    shape = field.extents if field.form == "array" else sum(field.extents)
    array = (np.zeros(shape, field.dtype) if field.offset is None
             else np.ndarray(shape, field.dtype, payload, field.offset))
    return array if field.form == "array" else np.split(array, np.cumsum(field.extents, dtype=int))[:-1]


@functools.lru_cache(maxsize=256)
def parameters_of(function: Callable[..., Any]) -> tuple[set[str] | None, list[str]]:
    """The names that it takes, or None for any, and those that it cannot do without."""
    parameters = inspect.signature(function).parameters.values()
    named = [it for it in parameters if it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD)]
    takes_any = any(it.kind == it.VAR_KEYWORD for it in parameters)
    needed = [it.name for it in named if it.default is it.empty]
    return None if takes_any else {it.name for it in named}, needed


def make_arguments(function: Callable[..., Any], call: Call, payload: bytearray) -> dict[str, Any]:
    taken, needed = parameters_of(function)
    arguments = {field.name: make_argument(field, payload)
                 for field in call.fields if taken is None or field.name in taken}
    if call.arguments:
        arguments.update(json.loads(call.arguments))
    for name in needed:
        if name not in arguments:
            raise Refusal(FAILED, f"it needs the argument '{name}', but the test has no field or "
                          "tensor of that name, nor such a key under 'reference-arguments'; it has "
                          + listed(dict.fromkeys([*(it.name for it in call.fields), *arguments])))
    return arguments


def as_array(value: Any, shape: tuple[int, ...], what: str) -> Any:
    if value is None:
        raise Refusal(FAILED, f"it returned None for {what}; return an array of shape {shape}")
    try:
        array = np.asanyarray(value)
    except ValueError as error:
        raise Refusal(FAILED, f"what it returned for {what} is no array: {error}") from None
    if array.dtype.kind == "f" and isinstance(value, (list, tuple)):
        # numpy makes floats of a list that has ints on both sides of 2 ** 63.
        items = np.array(value, object)
        if all(isinstance(item, int) and item >= 0 for item in items.flat):
            array = items.astype("<u8")
    if array.dtype.kind not in "biuf":
        raise Refusal(FAILED, f"it returned {what} with the dtype {array.dtype}; return floats, "
                      "bools, or integers of at most 64 bits")
    if array.shape != shape and not (array.size == 1 and all(extent == 1 for extent in shape)):
        raise Refusal(FAILED, f"it returned {what} with the shape {array.shape}, but the test "
                      f"gives it {shape}")
    return array


def round_to_odd(array: Any) -> Any:
    """To float64, in the one way after which rounding again is the same as rounding once."""
    with np.errstate(all="ignore"):
        near = array.astype("<f8")
        is_even = (near.view("<u8") & np.uint64(1)) == 0
        beyond = np.nextafter(near, np.where(array > near, np.inf, -np.inf))
        return np.where(is_even & (near != array), beyond, near)


def encode(array: Any, dtype: Any) -> bytes:
    """Its form, whether a mask follows, and its values: in `dtype`, or else in 64 bits."""
    mask = b""
    if type(array) is not np.ndarray and np.ma.is_masked(array):
        mask, array = np.ma.getmaskarray(array).tobytes(), array.filled(0)
    array, form = np.asarray(array), b"="
    if array.dtype == dtype.newbyteorder():
        array = array.astype(dtype)
    elif array.dtype != dtype:
        kind = "i" if array.dtype.kind == "b" else array.dtype.kind
        form = kind.encode()
        array = round_to_odd(array.ravel()) if array.itemsize > 8 else array.astype(f"<{kind}8")
    return b"".join((form, b"\1" if mask else b"\0", array.tobytes(), mask))


def encode_output(output: Output, results: dict[str, Any]) -> bytes:
    names = [name for name in output.names if name in results]
    if not names:
        raise Refusal(FAILED, f"it did not return the output '{output.names[-1]}'; the dict needs "
                      "every tensor whose role is out or inout")
    if len(names) > 1:
        raise Refusal(FAILED, f"it returned {listed(names)}, which are one tensor; return only one")
    name, value = names[0], results[names[0]]
    if not output.has_rows:
        return encode(as_array(value, output.extents, f"'{name}'"), output.dtype)
    if not isinstance(value, (list, tuple)) and np.ndim(value) != 2 or len(value) != len(output.extents):
        raise Refusal(FAILED, f"'{name}' has {len(output.extents)} rows, so it must return a list "
                      "of that many arrays")
    return b"".join(encode(as_array(row, (length,), f"row {number} of '{name}'"), output.dtype)
                    for number, (row, length) in enumerate(zip(value, output.extents)))


def encode_results(call: Call, results: Any) -> bytes:
    names = [name for output in call.outputs for name in output.names]
    if not isinstance(results, dict):
        what = "None" if results is None else f"a value of the type {type(results).__name__}"
        example = ", ".join(f"{output.names[-1]!r}: ..." for output in call.outputs[:3])
        raise Refusal(FAILED, f"it returned {what}; it must return a dict, such as {{{example}}}")
    for name in results:
        if name not in names:
            raise Refusal(FAILED, f"it returned {name!r:.80}, which is no tensor whose role is out "
                          f"or inout; those are {listed(names)}")
    return b"".join([encode_output(output, results) for output in call.outputs])


def answer(library: Library, call: Call, payload: bytearray | None) -> bytes:
    """With no payload, it only finds the function, and lists the files that this imported."""
    function = library.find(call)
    if payload is None:
        return b"".join(os.fsencode(file) + b"\0" for file in library.imported_files(call.path))
    try:
        return encode_results(call, function(**make_arguments(function, call, payload)))
    except Refusal as refusal:
        refusal.line = getattr(getattr(function, "__code__", None), "co_firstlineno", 0)
        raise


def silence() -> None:
    """What a file prints as it is loaded shows once its cases run."""
    with open(os.devnull, "wb") as nowhere:
        for descriptor in 1, 2:
            os.dup2(nowhere.fileno(), descriptor)


def serve(send: Callable[[int, bytes, int], None]) -> None:
    library = Library()
    requests = open(3, "rb", closefd=False)
    for sizes in iter(lambda: requests.read(REQUEST.size), b""):
        header_bytes, source_bytes, payload_bytes = REQUEST.unpack(sizes)
        call = read_call(requests.read(header_bytes))
        payload = bytearray(max(payload_bytes, 0))
        requests.readinto(payload)
        if source_bytes >= 0:
            library.sources[call.path] = requests.read(source_bytes)
        if call.path not in library.sources:
            send(NEEDS_SOURCE, b"", 0)
            continue
        if payload_bytes < 0:
            silence()
        try:
            send(DONE, answer(library, call, payload if payload_bytes >= 0 else None), 0)
        except BaseException as error:  # SystemExit too
            refusal = error if isinstance(error, Refusal) else describe(error, call.path, FAILED)
            send(refusal.status, refusal.message.encode(errors="replace"), refusal.line)


def main() -> None:
    global np
    os.set_inheritable(3, False)
    replies = open(3, "wb", closefd=False)

    def send(status: int, body: bytes, line: int) -> None:
        replies.write(REPLY.pack(status, line, len(body)) + body)
        replies.flush()

    # tilecheck has a process on each core already, and results must not depend on their number.
    for variable in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS":
        os.environ.setdefault(variable, "1")
    try:
        np = importlib.import_module("numpy")
    except ImportError as error:
        send(UNUSABLE, f"{sys.executable} cannot import numpy ({error!s:.300})".encode(), 0)
        return
    send(DONE, f"{platform.python_version()}, numpy {np.__version__}".encode(), 0)
    serve(send)


main()
