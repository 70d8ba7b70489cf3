"""Checks that the sources keep the structure that docs/architecture.md describes.

Run it at the top of a checkout. It prints each breach, and exits 1 if there is any.
"""

import posixpath
import re
import subprocess
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

# A folder may include its own row and the rows above it.
LAYERS = [
    ["engine/include"],
    ["engine/support"],
    ["engine/coverage"],
    ["engine/numeric"],
    ["engine/ir"],
    ["engine/ipu"],
    ["engine/check"],
    ["engine/model"],
    ["engine/host"],
    ["engine/isa/code"],
    ["engine/isa/core"],
    ["engine/isa/instructions"],
    ["engine/isa/actions"],
    ["engine/isa/assembler"],
    ["engine/isa/lowering"],
    ["engine/isa/simulator"],
    ["engine/isa/state"],
    ["engine/exchange"],
    ["engine/compile"],
    ["engine/codelet"],
    ["engine/python"],
    ["engine/spec"],
    ["engine/trace", "engine/golden"],
    ["engine/diff"],
    ["engine/judge"],
    ["engine/batch"],
    ["codelets"],
    ["tools"],
    ["tests"],
]
# The exceptions: for a folder, those above it that it may not include.
BARRED = {row[0]: ["engine/host"] for row in LAYERS if row[0].startswith("engine/isa/")}

PRODUCT = ("engine/", "codelets/", "tools/")
ENDINGS = (".c", ".h", ".cpp", ".hpp", ".inc")
KERNEL_HEADERS = "engine/include"  # the build searches it, after the top of the checkout

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)', re.MULTILINE)
COMMENT_OR_LITERAL = re.compile(
    r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL
)
OPENING_COMMENT = re.compile(r"/\*[\s*]*[^\s*/]|//[ \t/]*[^\s/]")
TAG_WITH_BODY = re.compile(r"\b(?:struct|union|enum|class)\s+(tc_\w+)\s*(?::[\w\s:]+)?\{")
ALIAS = re.compile(r"\busing\s+(tc_\w+)\s*=")
TAG_AT_START = re.compile(r"\s*(?:struct|union|enum)\s+(\w+)")
POINTER_DECLARATOR = re.compile(r"[^(]*\(\s*\*\s*(\w+)\s*\)")


@dataclass(frozen=True)
class Include:
    path: str
    line: int
    written: str
    is_quoted: bool
    target: str  # the file that it finds, or else as it is written

    def __str__(self) -> str:
        return f"{self.path}:{self.line} includes {self.target}"


@dataclass(frozen=True)
class Tree:
    texts: dict[str, str]  # by path
    includes: list[Include]


def line_of(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def read_includes(path: str, texts: dict[str, str]) -> Iterator[Include]:
    for match in INCLUDE.finditer(texts[path]):
        is_quoted, written = match[1] == '"', match[2]
        folders = ([posixpath.dirname(path)] if is_quoted else []) + ["", KERNEL_HEADERS]
        places = (posixpath.normpath(posixpath.join(folder, written)) for folder in folders)
        target = next((place for place in places if place in texts), written)
        yield Include(path, line_of(texts[path], match.start()), written, is_quoted, target)


def is_source(path: str) -> bool:
    """Some of the SDK's headers have no ending."""
    is_header = path.startswith(KERNEL_HEADERS + "/")
    return is_header or (path.startswith((*PRODUCT, "tests/")) and path.endswith(ENDINGS))


def read_tree() -> Tree:
    listing = subprocess.check_output(["git", "ls-files", "-coz", "--exclude-standard"], text=True)
    texts = {
        path: Path(path).read_text(encoding="utf-8", errors="replace")
        for path in sorted(listing.split("\0"))
        if is_source(path) and Path(path).exists()
    }
    return Tree(texts, [include for path in texts for include in read_includes(path, texts)])


def layer_of(path: str) -> str | None:
    return next((folder for row in LAYERS for folder in row if path.startswith(folder + "/")), None)


def may_include(user: str, used: str) -> bool:
    ranks = {folder: rank for rank, row in enumerate(LAYERS) for folder in row}
    return ranks[used] <= ranks[user] and used not in BARRED.get(user, [])


def subfolder_of(path: str, top: str) -> str | None:
    """For example, tools/run for tools/run/progress.c and the top folder tools."""
    parts = path.split("/")
    return "/".join(parts[:2]) if parts[0] == top and len(parts) > 2 else None


def module_of(path: str) -> str:
    return re.sub(r"\.[ch]$", "", path)


def check_folders_are_layers(tree: Tree) -> Iterator[str]:
    for folder in sorted({posixpath.dirname(path) for path in tree.texts if not layer_of(path)}):
        yield f"{folder}: error: this folder is no layer"


def check_layer_order(tree: Tree) -> Iterator[str]:
    for include in tree.includes:
        user, used = layer_of(include.path), layer_of(include.target)
        if user and used and not may_include(user, used):
            yield f"{include.path}:{include.line}: error: {user} may not include {include.target}"


def check_include_forms(tree: Tree) -> Iterator[str]:
    for include in tree.includes:
        error = f"{include.path}:{include.line}: error:"
        if include.path.startswith(PRODUCT) and include.written.startswith("../"):
            yield f"{error} name {include.written} from the top of the checkout"
        is_kernel = include.path.startswith("codelets/") and include.path.endswith("kernel.c")
        is_hidden = layer_of(include.target) not in (None, KERNEL_HEADERS)
        if is_kernel and (include.is_quoted or is_hidden):
            yield f"{error} a kernel sees only {KERNEL_HEADERS}, in angle brackets"


def check_families_stand_alone(tree: Tree) -> Iterator[str]:
    for include in tree.includes:
        user, used = (subfolder_of(path, "codelets") for path in (include.path, include.target))
        if user and used and user != used:
            yield f"{include.path}:{include.line}: error: {user} may not include the family {used}"


Graph = dict[str, dict[str, Include]]  # for each node, an include that leads to each neighbour


def shortest_cycle(graph: Graph, start: str) -> list[str] | None:
    """The nodes of the cycle, with `start` at both ends."""
    routes, seen = deque([[start]]), {start}
    while routes:
        route = routes.popleft()
        for node in graph.get(route[-1], {}):
            if node == start:
                return route + [node]
            if node not in seen:
                seen.add(node)
                routes.append(route + [node])
    return None


def find_cycles(tree: Tree, node_of: Callable[[str], str | None], what: str) -> Iterator[str]:
    """Groups files into nodes. Every node that is on a cycle appears in one that is described."""
    graph: Graph = defaultdict(dict)
    for include in tree.includes:
        user, used = node_of(include.path), node_of(include.target)
        if user and used and user != used:
            graph[user].setdefault(used, include)
    described: set[str] = set()
    for start in sorted(graph):
        if start not in described and (cycle := shortest_cycle(graph, start)):
            described.update(cycle)
            steps = "".join(f"\n  {graph[user][used]}" for user, used in zip(cycle, cycle[1:]))
            yield f"{start}: error: a cycle of {what}: {' -> '.join(cycle)}{steps}"


def check_no_cycles(tree: Tree) -> Iterator[str]:
    yield from find_cycles(tree, module_of, "includes")
    for top in ("engine", "tools"):
        yield from find_cycles(tree, lambda path: subfolder_of(path, top), "folders")


def check_opening_comments(tree: Tree) -> Iterator[str]:
    for path, text in tree.texts.items():
        if path.startswith(PRODUCT) and not OPENING_COMMENT.match(text):
            yield f"{path}:1: error: open the file with a comment that says what it is for"


def declaration_at(code: str, start: int) -> str:
    """Up to its semicolon, with what stands between braces left out."""
    kept, depth = [], 0
    for char in code[start:]:
        if char == ";" and depth == 0:
            break
        depth -= char == "}"
        if depth == 0:
            kept.append(char)
        depth += char == "{"
    return "".join(kept)


def typedef_names(declaration: str) -> list[str]:
    if pointer := POINTER_DECLARATOR.match(declaration):
        return [pointer[1]]
    declarators = re.sub(r"__attribute__\s*\(\(.*\)\)|\(.*\)|\[.*?\]", "", declaration, flags=re.S)
    return [name for part in declarators.split(",") for name in re.findall(r"\w+", part)[-1:]]


def defined_types(text: str) -> Iterator[tuple[str, int]]:
    """Each name and its line. `typedef struct x x;` only declares x: the body defines it."""
    code = COMMENT_OR_LITERAL.sub(lambda match: " " + "\n" * match[0].count("\n"), text)
    for match in [*TAG_WITH_BODY.finditer(code), *ALIAS.finditer(code)]:
        yield match[1], line_of(code, match.start())
    for match in re.finditer(r"\btypedef\b", code):
        declaration = declaration_at(code, match.end())
        tag = TAG_AT_START.match(declaration)
        for name in typedef_names(declaration):
            if name.startswith("tc_") and not (tag and tag[1] == name):
                yield name, line_of(code, match.start())


def check_type_names(tree: Tree) -> Iterator[str]:
    places: dict[str, dict[str, int]] = defaultdict(dict)
    for path, text in tree.texts.items():
        # Within one file the compiler refuses a second meaning; the arms of an #if are one.
        for name, line in defined_types(text):
            places[name].setdefault(path, line)
    for name, lines in sorted(places.items()):
        first, *others = (f"{path}:{line}" for path, line in lines.items())
        for other in others:
            yield f"{other}: error: the type {name} is also defined at {first}"


RULES = [
    check_folders_are_layers,
    check_layer_order,
    check_include_forms,
    check_families_stand_alone,
    check_no_cycles,
    check_opening_comments,
    check_type_names,
]


def main() -> int:
    tree = read_tree()
    breaches = [breach for rule in RULES for breach in rule(tree)]
    for breach in breaches:
        print(breach, file=sys.stderr)
    return 1 if breaches else 0


if __name__ == "__main__":
    sys.exit(main())
