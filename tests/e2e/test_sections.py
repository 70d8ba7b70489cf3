"""Runs as a later tilecheck might write them. They are rebuilt here from docs/trace-format.md alone."""

import ctypes
import gzip
import io
import struct

from workspace import WorkspaceTest, last_line

XXHASH = ctypes.CDLL("libxxhash.so.0")
OPTIONAL, REQUIRED = 0, 1
CASE, FINDINGS = 1, 4


class Hash128(ctypes.Structure):
    _fields_ = [("low", ctypes.c_uint64), ("high", ctypes.c_uint64)]


XXHASH.XXH3_64bits_withSeed.restype = ctypes.c_uint64
XXHASH.XXH3_128bits.restype = Hash128


def hash64(data, seed=0):
    return XXHASH.XXH3_64bits_withSeed(data, ctypes.c_size_t(len(data)), ctypes.c_uint64(seed))


def hash128(data):
    result = XXHASH.XXH3_128bits(data, ctypes.c_size_t(len(data)))
    return f"{result.high:016x}{result.low:016x}"


def number(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + number(value >> 7)


def read_number(stream):
    digit, = stream.read(1)
    return digit if digit < 128 else digit & 127 | read_number(stream) << 7


def read_sections(path):
    """Returns the contents of each section by (tag, is_required)."""
    stream = io.BytesIO(gzip.decompress(path.read_bytes()))
    sections = {}
    for _ in range(read_number(stream)):
        key = divmod(read_number(stream), 2)
        sections[key] = stream.read(read_number(stream))
    assert not stream.read()
    return sections


def join_sections(sections):
    return number(len(sections)) + b"".join(
        number(2 * tag + is_required) + number(len(data)) + data for (tag, is_required), data in sorted(sections.items()))


def add_sections(run, entry=None, body=None):
    """Rewrites a finished run of one case with more sections."""
    body = join_sections(read_sections(run / "lane-0.trace.gz") | (body or {}))
    entry = read_sections(run / "lane-0.index.gz") | (entry or {})
    case_id, fields = entry[CASE, REQUIRED].split(b"\0", 1)
    stream = io.BytesIO(fields)
    numbers = [read_number(stream) for _ in range(6)]
    numbers[4] = len(body)
    entry[CASE, REQUIRED] = case_id + b"\0" + b"".join(map(number, numbers)) + struct.pack("<Q", hash64(body))
    entries = join_sections(entry)

    packed, block = gzip.compress(entries), gzip.compress(body)
    checked = struct.pack("<7QH", 1, len(packed), len(entries), 0, len(block), len(body), hash64(block),
                          hash64(case_id) & 0xffff) + b"\3" + bytes(9) + packed
    check = struct.pack("<Q", hash64(checked, seed=2))
    frame = bytes.fromhex("1f8b08040000000000ff") + struct.pack("<H2sH", 70, b"T3", 66) + check + checked
    manifest = (run / "manifest.txt").read_bytes().split(b"\nlane ")[0]
    manifest += f"\nlane 0 1 {len(frame)} {len(block)} {hash64(check)}\nend 1\n".encode()
    (run / "lane-0.index.gz").write_bytes(frame)
    (run / "lane-0.trace.gz").write_bytes(block)
    (run / "manifest.txt").write_bytes(manifest + f"checksum {hash128(manifest)}\n".encode())


class SectionsTest(WorkspaceTest):
    def later_run(self, name, **sections):
        self.write("spec/s.yaml", "tests: [{name: t, codelet: cast, vertex: Cast1D, from: int, to: float, size: 3}]")
        self.tilecheck("run", "--no-golden", "-j1", "--shard", "1/1", "--out", name)
        add_sections(self.dir / name, **sections)
        return name

    def assert_refused(self, what, *args):
        self.assertRegex(self.tilecheck(*args, status=2).stderr,
                         rf"lane-0.\w+.gz: error: the trace has {what}, .* use a newer tilecheck")

    def test_optional_sections_are_skipped_and_survive_a_merge(self):
        extra = {"entry": {(70, OPTIONAL): b"brief"}, "body": {(70, OPTIONAL): bytes(300), (9000, OPTIONAL): b""}}
        self.later_run("plain")
        self.later_run("later", **extra)
        self.assertEqual(self.tilecheck("show", "later", "s/t").stdout, self.tilecheck("show", "plain", "s/t").stdout)
        self.assertEqual(last_line(self.tilecheck("merge", "--out", "merged", "later")), "1 passed, 0 failed")
        for part, name in ("entry", "lane-0.index.gz"), ("body", "lane-0.trace.gz"):
            self.assertLessEqual(extra[part].items(), read_sections(self.dir / "merged" / name).items())

    def test_diff_reports_an_optional_section_that_differs(self):
        self.later_run("plain")
        for part in "entry", "body":
            x, twin, y = (self.later_run(f"{part}-{name}", **{part: {(70, OPTIONAL): data}})
                          for name, data in [("x", b"x"), ("twin", b"x"), ("y", b"y")])
            self.tilecheck("diff", x, twin)
            for pair in (x, y), (x, "plain"), ("plain", x):
                self.assertIn("section 70 of the trace differs", self.tilecheck("diff", *pair, status=1).stdout)
            self.tilecheck("diff", x, y, "--ignore", "unknown")

    def test_a_required_section_in_the_entry_refuses_the_run(self):
        self.later_run("later", entry={(70, REQUIRED): b"x"})
        for args in ["show", "later"], ["report", "later", "--json", "-"], ["run", "--failed-in", "later"]:
            self.assert_refused("required section 70", *args)

    def test_a_required_section_in_the_body_refuses_the_record(self):
        self.later_run("plain")
        self.later_run("later", body={(70, REQUIRED): b"x"})
        self.assertEqual(last_line(self.tilecheck("show", "later")), "1 passed, 0 failed")
        for args in ["show", "later", "s/t"], ["diff", "plain", "later"]:
            self.assert_refused("required section 70", *args)

    def test_a_later_kind_of_finding_is_refused_by_number(self):
        self.later_run("later", entry={(FINDINGS, REQUIRED): number(200) + number(1)})
        self.assert_refused("finding kind 200", "show", "later")

    def test_a_newer_version_is_refused_by_name(self):
        manifest = self.dir / self.later_run("later") / "manifest.txt"
        manifest.write_text(manifest.read_text().replace("tilecheck-trace 3", "tilecheck-trace 4"))
        self.assertRegex(self.tilecheck("show", "later", status=2).stderr, "format version 4, .* up to version 3")
