"""Each rule of .ci/structure/check.py fires on a small made-up tree, and passes its sound twin."""

import contextlib
import io
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / ".ci" / "structure"))
import check


def source(*includes, code=""):
    lines = [f"#include {name}" if name[0] == "<" else f'#include "{name}"' for name in includes]
    return "\n".join(["/* It has a purpose. */", *lines, code])


class StructureTest(unittest.TestCase):
    def breaches(self, files):
        """The lines that the check prints in a checkout of these files."""
        with tempfile.TemporaryDirectory() as top:
            for path, text in files.items():
                Path(top, path).parent.mkdir(parents=True, exist_ok=True)
                Path(top, path).write_text(text)
            subprocess.run(["git", "init", "-q", top], check=True)
            os.chdir(top)
            with contextlib.redirect_stderr(io.StringIO()) as printed:
                status = check.main()
            os.chdir(Path(__file__).anchor)
        self.assertEqual(status, 1 if printed.getvalue() else 0)
        return printed.getvalue().splitlines()

    def test_a_folder_includes_only_the_layers_above_it(self):
        order = [f"engine/{name}" for name in "include support numeric ipu check host exchange "
                 "compile codelet spec trace golden diff judge batch".split()]
        order += ["codelets", "tools", "tests"]
        downwards = {f"{folder}/a.h": source(*(f"{above}/a.h" for above in order[:i]))
                     for i, folder in enumerate(order)}
        self.assertEqual(self.breaches(downwards), [])
        for upper, lower in zip(order, order[1:]):
            refusal = [f"{upper}/a.c:2: error: {upper} may not include {lower}/b.h"]
            self.assertEqual(self.breaches({f"{upper}/a.c": source(f"{lower}/b.h")}),
                             [] if upper == "engine/trace" else refusal)

    def test_angle_brackets_do_not_hide_an_include(self):
        self.assertEqual(self.breaches({"engine/ipu/a.c": source("<tools/x/b.h>")}),
                         ["engine/ipu/a.c:2: error: engine/ipu may not include tools/x/b.h"])

    def test_a_layer_can_be_barred_from_one_above_it(self):
        files = {"engine/exchange/a.c": source("engine/check/b.h", "engine/host/b.h")}
        with mock.patch.dict(check.BARRED, {"engine/exchange": ["engine/host"]}):
            self.assertEqual(self.breaches(files), [
                "engine/exchange/a.c:3: error: engine/exchange may not include engine/host/b.h"])

    def test_every_folder_of_the_engine_is_a_layer(self):
        self.assertEqual(self.breaches({"engine/misc/a.c": source()}),
                         ["engine/misc: error: this folder is no layer"])

    def test_includes_do_not_climb(self):
        self.assertEqual(self.breaches({"tools/x/a.c": source("../y/b.h")}),
                         ["tools/x/a.c:2: error: name ../y/b.h from the top of the checkout"])

    def test_a_kernel_sees_only_the_installed_headers(self):
        files = {"engine/include/tilecheck/kernel.h": source(),
                 "codelets/x/kernel.c": source("<tilecheck/kernel.h>", "<string.h>")}
        self.assertEqual(self.breaches(files), [])
        for name in "codelets/x/shared.h", "<engine/ipu/machine.h>":
            self.assertEqual(self.breaches({"codelets/x/my_kernel.c": source(name)}), [
                "codelets/x/my_kernel.c:2: error: a kernel sees only engine/include, in angle "
                "brackets"])

    def test_no_family_includes_another(self):
        self.assertEqual(
            self.breaches({"codelets/x/a.c": source("codelets/x/b.h", "codelets/y/b.h")}),
            ["codelets/x/a.c:3: error: codelets/x may not include the family codelets/y"])

    def test_a_source_and_its_header_are_one_link_of_a_cycle(self):
        files = {"tools/x/a.c": source("tools/x/a.h", "tools/x/b.h"), "tools/x/a.h": source(),
                 "tools/x/b.h": source("c.h"), "tools/x/c.h": source()}
        self.assertEqual(self.breaches(files), [])
        self.assertEqual(self.breaches({**files, "tools/x/c.c": source("tools/x/a.h")}), [
            "tools/x/a: error: a cycle of includes: "
            "tools/x/a -> tools/x/b -> tools/x/c -> tools/x/a",
            "  tools/x/a.c:3 includes tools/x/b.h",
            "  tools/x/b.h:2 includes tools/x/c.h",
            "  tools/x/c.c:2 includes tools/x/a.h"])

    def test_installed_headers_have_no_cycle(self):
        files = {"engine/include/p/a.hpp": source("<q/b.hpp>"),
                 "engine/include/q/b.hpp": source("<p/a.hpp>")}
        self.assertIn("a cycle of includes: engine/include/p/a.hpp -> engine/include/q/b.hpp",
                      self.breaches(files)[0])

    def test_folders_have_no_cycle_even_if_their_files_have_none(self):
        for x, y in ("tools/x", "tools/y"), ("engine/golden", "engine/trace"):
            files = {f"{x}/a.c": source(f"{y}/b.h")}
            self.assertEqual(self.breaches(files), [])
            self.assertEqual(self.breaches({**files, f"{y}/c.c": source(f"{x}/d.h")}), [
                f"{x}: error: a cycle of folders: {x} -> {y} -> {x}",
                f"  {x}/a.c:2 includes {y}/b.h",
                f"  {y}/c.c:2 includes {x}/d.h"])

    def test_a_source_opens_with_a_comment(self):
        sound = {"tools/x/a.hpp": "// Why.\n", "tools/x/b.h": "/*\n * Why. */",
                 "tests/unit/a.c": "int a;\n", "tools/x/a.py": "a = 1\n"}
        self.assertEqual(self.breaches(sound), [])
        for path, text in [("engine/ipu/a.c", "int a;\n/* Too late. */\n"), ("codelets/x/a.h", ""),
                           ("tools/x/a.hpp", "//\nint a;\n"), ("tools/x/a.c", "/* */\nint a;\n")]:
            self.assertEqual(self.breaches({path: text}), [
                f"{path}:1: error: open the file with a comment that says what it is for"])

    def test_a_type_name_is_defined_once(self):
        first = {"engine/ipu/a.h": source(code="typedef struct { int a; } tc_row;")}
        for code in ["typedef struct { union { int a; } b; } tc_row;", "typedef enum { A } tc_row;",
                     "struct tc_row { int a; };", "typedef unsigned tc_row[2];",
                     "typedef void (*tc_row)(int a, int b);", "typedef int tc_row(int a, int b);",
                     "typedef struct other tc_row;", "typedef int tc_row, *tc_other;",
                     "typedef int tc_row __attribute__((vector_size(16)));", "using tc_row = int;"]:
            self.assertEqual(
                self.breaches({**first, "tools/x/b.c": source(code=code)}),
                ["tools/x/b.c:2: error: the type tc_row is also defined at engine/ipu/a.h:2"], code)

    def test_declaring_or_using_a_type_does_not_define_it(self):
        self.assertEqual(self.breaches({
            "engine/ipu/a.h": source(code="typedef struct tc_row tc_row; typedef int local;"),
            "engine/ipu/a.c": source(code="struct tc_row { int a; };"),
            "tools/x/b.c": source(code="""
                typedef struct tc_row tc_row;
                typedef struct { tc_row *row; void (*tc_row)(void); } local;
                typedef void tc_visit(void (*tc_row)(int), int a);
                /* typedef int tc_row; */
                const char *text = "struct tc_row {";
            """)}), [])


if __name__ == "__main__":
    unittest.main()
