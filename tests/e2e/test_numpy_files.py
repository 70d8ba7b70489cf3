"""Data from .npz files, and tensors written as .npy files."""

import zipfile

from programs import NumpyTest
from specs import CAST, SpecTest


class NpzTest(NumpyTest, SpecTest):
    def setUp(self):
        super().setUp()
        (self.dir / "spec").mkdir()
        self.numpy("""
            src = np.arange(3000, dtype='f4') / 8
            np.savez('spec/both.npz', src=src, dst=src.astype('f2'))
            np.savez_compressed('spec/packed.NPZ.npz', a=src, b=src.astype('f2'), wrong=src + 1)
            np.savez('spec/one.npz', src)
            np.savez('spec/only.npz', src=src)
            np.savez('spec/none.npz')
            np.savez('spec/words.npz', src=['a'])""")

    def test_an_array_is_found_by_key_by_name_or_alone(self):
        self.spec(f"{CAST}, inputs: {{src: {{file: both.npz}}}}, expect: {{dst: {{file: packed.NPZ.npz, key: b}}}}",
                  f"{CAST}, inputs: {{src: {{file: one.npz}}}}, expect: {{dst: {{file: packed.NPZ.npz, key: wrong}}}}")
        self.assertEqual(self.verdicts(1), ["pass", {"mismatch"}])

    def test_one_file_gives_all_inputs_and_results(self):
        self.spec(f"{CAST}, inputs: {{file: both.npz}}, expect: {{file: both.npz}}",
                  f"{CAST}, inputs: {{file: both.npz, src: {{file: packed.NPZ.npz, key: wrong}}}}, expect: {{file: both.npz}}")
        self.assertEqual(self.verdicts(1), ["pass", {"mismatch"}])

    def test_mistakes(self):
        packed = (self.dir / "spec/packed.NPZ.npz").read_bytes()
        self.write("spec/short.npz", packed[:-30])
        self.write("spec/flipped.npz", packed[:500] + bytes([packed[500] ^ 1]) + packed[501:])
        stored = (self.dir / "spec/only.npz").read_bytes()
        self.write("spec/changed.npz", stored[:500] + b"\x7f" + stored[501:])
        entry = stored.rindex(b"PK\1\2")
        self.write("spec/locked.npz", stored[:entry + 8] + b"\1" + stored[entry + 9:])
        self.write("spec/bzip.npz", stored[:entry + 10] + b"\x0c" + stored[entry + 11:])
        self.write("spec/huge.npz", stored[:entry + 27] + b"\x7f" + stored[entry + 28:])
        for keys, message in [
            ("inputs: {src: {file: packed.NPZ.npz}}", "no array 'src', so choose one with 'key'; expected one of: a, b, wrong"),
            ("inputs: {src: {file: both.npz, key: srcs}}", "did you mean 'src'"),
            ("inputs: {src: {file: x.npy, key: a}}", "'key' chooses an array of a .npz file"),
            ("inputs: {src: {file: both.npz, name: a}}", "unknown key 'name'"),
            ("inputs: {src: {file: short.npz}}", "not a .npz file, or it is cut short"),
            ("inputs: {src: {file: flipped.npz, key: a}}", "flipped.npz:a.npy' is damaged"),
            ("inputs: {file: changed.npz}", "is damaged"),
            ("inputs: {file: locked.npz}", "is encrypted"),
            ("inputs: {file: bzip.npz}", "another method"),
            ("inputs: {file: huge.npz}", "more than the limit"),
            ("inputs: {file: words.npz}", "has the dtype"),
            ("inputs: {file: none.npz}", "has no arrays"),
            ("inputs: {file: one.npz}", "has an array 'arr_0', which is not an input"),
            ("size: 3000, expect: {file: only.npz}", "has an array 'src', which is not an output"),
        ]:
            with self.subTest(keys):
                self.spec(f"{CAST}, {keys}")
                self.assertRegex(self.errors(), rf"^spec/s.yaml:2:\d+: error: .*{message}")

    def test_64_bit_archives(self):
        with zipfile.ZipFile(self.dir / "spec/only.npz") as small:
            array = small.read("src.npy")
        self.addCleanup(setattr, zipfile, "ZIP64_LIMIT", zipfile.ZIP64_LIMIT)
        zipfile.ZIP64_LIMIT = 10
        with zipfile.ZipFile(self.dir / "spec/wide.npz", "w", zipfile.ZIP_DEFLATED) as wide:
            wide.writestr("other.npy", array[::-1])
            wide.writestr("src.npy", array)
            wide.comment = b"a comment"
        self.spec(f"{CAST}, inputs: {{src: {{file: wide.npz}}}}, expect: {{dst: {{file: both.npz}}}}")
        self.assertEqual(self.verdicts(0), ["pass"])


class NpyTest(NumpyTest, SpecTest):
    def written(self, *flags):
        self.tilecheck("try", *flags, "--fill", "iota")
        name = "dst" if flags[0] == "cast" else "in"
        self.tilecheck("show", "traces/try", "try", "--tensor", name, "--npy", "t.npy")
        return self.numpy("t = np.load('t.npy'); print(json.dumps([t.dtype.str, t.tolist()]))")

    def test_numpy_reads_what_show_writes(self):
        cast = "cast", "--vertex", "Cast2D", "--from", "float", "--to"
        self.assertEqual(self.written(*cast, "half", "--size", "2x2"), ["<f2", [[0, 1], [2, 3]]])
        self.assertEqual(self.written(*cast, "short", "--size", "[1, 2]"), ["<i2", [0, 1, 2]])
        self.assertEqual(self.written(*cast[:4], "half", "--to", "quarter", "--size", "[1, 2]", "--to-scale", "0", "--to-format", "F143"),
                         ["|u1", [0, 0x40, 0x48]])
        self.assertEqual(self.written("block-transpose", "--shape", "[8, 2]", "--block-size", "2"),
                         ["<f4", [[i, i + 1] for i in range(0, 16, 2)]])

    def test_only_a_npy_file_is_replaced(self):
        self.spec(f"{CAST}, size: 3")
        self.tilecheck("run", "--no-golden", "--out", "a")
        for flags, message in [(["--npy", "spec/s.yaml"], "will not be replaced"), (["--npy", "t.npy", "--raw"], "not both")]:
            self.assertIn(message, self.tilecheck("show", "a", "s/t", "--tensor", "dst", *flags, status=2).stderr)
        self.assertEqual(self.ids(), ["t"])
