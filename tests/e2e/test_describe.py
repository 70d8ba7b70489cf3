"""`describe`, and the schema, man page and completion that it generates."""

import json
import re
import shutil
import subprocess
import unittest

from workspace import ROOT, WorkspaceTest


def rows(text, heading):
    """The names in the first column under a heading."""
    section = text[text.index(heading):].split("\n\n")[0]
    return re.findall(r"^  ([\w-]+)", section, re.MULTILINE)


class Tables(WorkspaceTest):
    def commands(self):
        commands = rows(self.tilecheck("--help").stdout, "Commands:")
        self.assertLessEqual({"run", "regen", "diff", "try"}, set(commands))
        return commands

    def options(self, command):
        return re.findall(r"^  (--?[A-Za-z][\w-]*)", self.tilecheck(command, "--help").stdout, re.MULTILINE)

    def codelets(self):
        codelets = rows(self.tilecheck("describe").stdout, "Codelets")
        self.assertLessEqual({"cast", "custom", "exchange", "block-transpose"}, set(codelets))
        return codelets


class TextTest(Tables):
    def test_a_codelet_has_parameters_defaults_aliases_and_tensors(self):
        text = self.tilecheck("describe", "CAST").stdout
        self.assertEqual(rows(text, "Tensors"), ["src", "dst"])
        self.assertIn("device", rows(text, "Parameters of every codelet"))
        flowed = " ".join(text.split())
        self.assertIn("One of: Cast1DSingleWorker, Cast1D, Cast2D. Default: all.", flowed)
        self.assertIn("0..7. Default: 0. Alias: align-start.", flowed)

    def test_every_codelet_is_described_within_80_columns(self):
        for codelet in self.codelets():
            with self.subTest(codelet):
                text = self.tilecheck("describe", codelet).stdout
                self.assertTrue(rows(text, "Parameters:") and rows(text, "Tensors"))
                self.assertNotIn("(null)", text)
                self.assertEqual([line for line in text.splitlines() if len(line) > 80], [])

    def test_bad_usage(self):
        for words, message in [(["csat"], "did you mean 'cast'?"),
                               (["cast", "--man"], "one codelet or one option"),
                               (["--schema", "--man"], "one codelet or one option")]:
            done = self.tilecheck("describe", *words, status=2)
            self.assertIn(message, done.stderr)
            self.assertEqual(done.stdout, "")


class SchemaTest(Tables):
    """What it accepts and rejects is checked with a real validator, in .ci/checks/21-schema."""

    def test_the_shipped_file_is_current(self):
        is_current = (ROOT / "spec/schema.json").read_text() == self.tilecheck("describe", "--schema").stdout
        self.assertTrue(is_current, "spec/schema.json is out of date; run `make schema`")

    def test_no_key_repeats_and_every_reference_resolves(self):
        def without_repeats(pairs):
            self.assertCountEqual([key for key, _ in pairs], set(dict(pairs)))
            return dict(pairs)

        text = self.tilecheck("describe", "--schema").stdout
        schema = json.loads(text, object_pairs_hook=without_repeats)
        references = set(re.findall(r'"\$ref":"#/([^"]*)"', text))
        self.assertIn("definitions/cast", references)
        for reference in references:
            target = schema
            for step in reference.split("/"):
                self.assertIn(step, target.keys(), reference)
                target = target[step]

    def test_editors_are_offered_every_parameter_in_tests_axes_and_defaults(self):
        definitions = json.loads(self.tilecheck("describe", "--schema").stdout)["definitions"]
        for codelet in self.codelets():
            keys = definitions[codelet]["properties"]
            for name in rows(self.tilecheck("describe", codelet).stdout, "Parameters:"):
                self.assertTrue(keys[name]["description"])
                self.assertIn(name, keys["matrix"]["properties"])
                self.assertIn(name, definitions["defaults"]["properties"])


class ManPageTest(Tables):
    def test_it_has_every_command_with_its_options(self):
        page = self.tilecheck("describe", "--man").stdout.replace("\\-", "-").replace("\\&", "")
        sections = {part.split()[0]: part for part in page.split("\n.SS tilecheck ")[1:]}
        self.assertCountEqual(sections, self.commands())
        for command, section in sections.items():
            self.assertEqual(re.findall(r"^\\fB(-[\w-]+)", section, re.MULTILINE), self.options(command))

    @unittest.skipUnless(shutil.which("groff"), "needs groff")
    def test_it_renders_without_warnings(self):
        done = subprocess.run(["groff", "-man", "-ww", "-Tutf8", "-P-cbu"], capture_output=True,
                              input=self.tilecheck("describe", "--man").stdout, encoding="utf-8")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertIn("`run --out RUN --resume`", " ".join(done.stdout.split()))


class CompletionTest(Tables):
    def setUp(self):
        super().setUp()
        self.write("completion", self.tilecheck("describe", "--completion").stdout)

    def offers(self, *words):
        script = """source ./completion; COMP_WORDS=(tilecheck "$@") COMP_CWORD=$#
                    _tilecheck; echo "${COMPREPLY[*]}" """
        return subprocess.check_output(["bash", "-uc", script, "bash", *words], cwd=self.dir,
                                       text=True).split()

    def test_it_offers_every_command_option_and_codelet(self):
        self.assertCountEqual(self.offers(""), self.commands() + ["--help", "--version"])
        for command in self.commands():
            self.assertCountEqual(self.offers(command, "-"), self.options(command) + ["--help"])
        self.assertEqual(self.offers("try", ""), self.codelets())
        self.assertEqual(self.offers("describe", ""), self.codelets())

    def test_tab_completes_in_an_interactive_bash(self):
        self.write("spec/my suite.yaml", "")
        lines = {
            "reg\t--dry\t": "regen|--dry-run",
            "help sub\t": "help|submit",
            "describe blo\t": "describe|block-transpose",
            "try cast --ver\tCast2\t--to ush\tqu\t--cycles": "try|cast|--vertex|Cast2D|--to|ushort|quarter|--cycles",
            "try exchange --device-type c\t--iter\t": "try|exchange|--device-type|cpu|--iterations",
            "run --nigh\tsp\tmy\t": "run|--nightly|spec/my suite.yaml",
            "run --vert\t": "run|--vert",
        }
        self.write("bashrc", 'source ./completion; tilecheck() { local IFS="|"; echo "$*"; }')
        done = subprocess.run(
            ["bash", "--rcfile", "bashrc", "-i"], cwd=self.dir, capture_output=True, text=True,
            env={"HOME": str(self.dir), "INPUTRC": "/dev/null", "TERM": "dumb", "PATH": self.env["PATH"]},
            input="".join(f"tilecheck {line}\n" for line in lines), start_new_session=True, timeout=60)
        self.assertEqual(done.stdout.splitlines()[-len(lines):], list(lines.values()), done.stderr)
