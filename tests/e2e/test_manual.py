"""The manual's commands print what it shows, its links lead somewhere, and its lists are whole."""

import re
import shutil
import subprocess
import unittest

from workspace import ROOT, TILECHECK, WorkspaceTest

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.S | re.M)


def blocks(page, language):
    return [text for tag, text in FENCE.findall((ROOT / page).read_text()) if tag == language]


def transcript(page):
    """Each command of the page's console blocks, with the output that is shown for it."""
    text = "".join(blocks(page, "console")).replace(" \\\n", " ")
    steps = re.split(r"^\$ ", text, flags=re.M)[1:]
    return [step.split("\n", 1) for step in steps]


def shows(shown, printed):
    """Whether the lines are the same, where a line of three dots stands for any number."""
    lines = (r"(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines())
    return re.fullmatch("".join(lines), printed) is not None


def prose(page):
    return FENCE.sub("", page.read_text())


def links(page):
    targets = re.findall(r"\]\(([^)]+)\)", re.sub(r"`[^`]*`", "", prose(page)))
    return [target for target in targets if "://" not in target]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class TranscriptTest(WorkspaceTest):
    def setUp(self):
        super().setUp()
        (self.dir / "build").mkdir()
        (self.dir / "build/tilecheck").symlink_to(TILECHECK)
        self.env["PATH"] = f"{self.dir / 'build'}:{self.env['PATH']}"

    def replay(self, page, folder):
        steps = transcript(page)
        self.assertTrue(steps, f"{page} shows no command")
        for command, shown in steps:
            done = subprocess.run(
                ["sh", "-c", command], cwd=folder, env=self.env, stdin=subprocess.DEVNULL,
                capture_output=True, text=True, timeout=600)
            report = f"{page}: $ {command}\n{shown}but it printed\n{done.stdout}{done.stderr}"
            self.assertTrue(shows(shown, done.stdout), report)
            shows_failure = re.search(r"\b[1-9]\d* failed|same, [1-9]\d* changed", shown)
            self.assertEqual(done.returncode, 1 if shows_failure else 0, report)
            if command.startswith("cd "):
                folder /= command[3:]

    def test_the_readme(self):
        for folder in "spec/examples", "golden":
            shutil.copytree(ROOT / folder, self.dir / folder)
        self.assertEqual(blocks("README.md", "yaml"), [(self.dir / "spec/examples/relu.yaml").read_text()])
        self.replay("README.md", self.dir)

    def test_the_tutorial_and_the_diff_of_its_runs(self):
        self.replay("docs/tutorial.md", self.dir)
        self.replay("docs/diff.md", self.dir / "demo")

    def test_coverage(self):
        self.replay("docs/coverage.md", self.dir)

    def test_shrinking(self):
        self.replay("docs/exploring.md", self.dir)

    def test_the_reference_pages(self):
        for folder in "spec", "golden", "codelets", "tests/known_bugs", "tests/assembly_bugs":
            shutil.copytree(ROOT / folder, self.dir / folder)
        for page in ["amp", "assembler", "casts", "codelets", "cycles", "drafting", "exchange",
                     "ipu-path", "known-bugs", "poplar", "specs"]:
            with self.subTest(page):
                self.replay(f"docs/{page}.md", self.dir)

    def test_the_pages_on_programs_and_python(self):
        for name, page, language in [("sum.yaml", "programs", "yaml"), ("sum.c", "programs", "c"),
                                     ("rows.yaml", "python", "yaml"), ("rows.c", "kernels", "c")]:
            self.write(f"spec/{name}", blocks(f"docs/{page}.md", language)[0].encode())
        self.write("spec/ref.py", blocks("docs/programs.md", "python")[0] + blocks("docs/python.md", "python")[0])
        self.replay("docs/programs.md", self.dir)
        self.tilecheck("regen")
        spec = self.dir / "spec/sum.yaml"
        spec.write_text(spec.read_text().replace("value: 100", "value: 101"))
        finding = self.tilecheck("run", status=1).stdout.splitlines()[2].strip()
        self.assertIn(f"\n    {finding}\n", prose(ROOT / "docs/programs.md"))

    def test_only_set_up_commands_go_unrun(self):
        for page in "README.md", "docs/tutorial.md":
            for line in "".join(blocks(page, "sh")).splitlines():
                self.assertRegex(line, r"^(git clone|cd|make) ", f"{page}: use a console block")

    def test_other_output_is_noticed(self):
        self.assertTrue(shows("a\n...\nd\n", "a\nb\nc\nd\n"))
        for printed in "a\nb\n", "a\nd\ne\n", "aa\nd\n", "d\na\n", "":
            self.assertFalse(shows("a\n...\nd\n", printed), printed)


class ReferenceTest(WorkspaceTest):
    def described(self, heading, *codelet):
        """The names that `describe` lists under a heading."""
        text = self.tilecheck("describe", *codelet).stdout
        section = re.search(rf"^{heading}.*\n((?:.+\n)+)", text, re.M)[1]
        names = re.findall(r"^ {2,4}([a-z-]+)", section, re.M)
        self.assertTrue(names, heading)
        return names

    def assert_named(self, page, names):
        text = prose(ROOT / page)
        self.assertEqual([name for name in names if not re.search(f"`{name}[` ]", text)], [], page)

    def test_every_finding_has_a_row(self):
        rows = re.findall(r"^\| `([a-z-]+)` \|", prose(ROOT / "docs/findings.md"), re.M)
        self.assertCountEqual(rows, self.described("Findings"))

    def test_every_key_is_named(self):
        self.assert_named("docs/specs.md", self.described("Keys of a spec"))
        self.assert_named("docs/specs.md", self.described("Keys of a test"))
        self.assert_named("docs/specs.md", self.described("Parameters of every", "custom"))
        self.assert_named("docs/kernels.md", self.described("Parameters:", "custom"))
        self.assert_named("docs/programs.md", self.described("Parameters:", "program"))

    def test_every_command_is_named(self):
        commands = re.findall(r"^  ([a-z]+)  ", self.tilecheck("--help").stdout, re.M)
        self.assertIn("run", commands)
        self.assert_named("docs/reports.md", commands)

    def test_the_examples_pass(self):
        self.write("spec/rows.c", blocks("docs/kernels.md", "c")[0].encode())
        for page in "kernels", "specs":
            self.write(f"spec/{page}.yaml", blocks(f"docs/{page}.md", "yaml")[0].encode())
        self.tilecheck("regen")

    def test_the_examples_of_built_in_codelets_pass(self):
        shutil.copytree(ROOT / "spec/plans", self.dir / "spec/plans")
        shutil.copy(ROOT / "codelets/ctc/rank_kernel.c", self.dir / "spec/rank.c")
        for page in "casts", "codelets", "exchange":
            examples = blocks(f"docs/{page}.md", "yaml")
            self.assertTrue(examples, page)
            for i, text in enumerate(examples):
                spec = text if text.startswith("tests:") else "tests:\n" + text
                self.write(f"spec/{page}-{i}.yaml", spec.encode())
        self.tilecheck("run", "--no-golden")


class BitLayoutTest(WorkspaceTest):
    """Words that are built from exchange.md's table disassemble as the table says."""

    LAYOUT = re.compile(r"^\| `([^`]+)`[^|]*\| `(0x\w+)` \| `(0x\w+)` \|(.*)\|(.*)\|(.*)\|$", re.M)

    def setUp(self):
        super().setUp()
        self.layouts = self.LAYOUT.findall(prose(ROOT / "docs/exchange.md"))
        self.assertEqual(len(self.layouts), 11)

    def explain(self, word):
        """The word comes after a send, which some instructions continue, and is 8-byte aligned."""
        row = [0x41800003, 0x78000001, word, 0, 0, 0, 0, 0, 0]
        self.write("plan.txt", f"sender 0: {' '.join(map(hex, row))}\n".encode())
        return self.tilecheck("plan", "--explain", "plan.txt").stdout

    def disassemble(self, word):
        return re.search(rf"^ +2 +0x{word:08x}  (.*?)(?:  |$)", self.explain(word), re.M)[1]

    def operands(self, word):
        listed = re.match(r"\w+( \w+(, (mux |pointer )?-?\w+)*)", self.disassemble(word))[1]
        return [int(number, 0) for number in re.findall(r" -?(\d\w*)", listed)]

    def test_the_mask_and_the_opcode_pick_the_instruction(self):
        for name, mask, opcode, *_ in self.layouts:
            with self.subTest(name):
                unused = 0x3e000 if name == "sendpic" else 0
                word = int(opcode, 16) | ~int(mask, 16) & ~unused & 0xffffffff
                self.assertRegex(self.disassemble(word), rf"^{re.escape(name)}( |$)")

    def test_each_bit_of_an_operand_has_its_weight(self):
        for name, _, opcode, n, others, _ in self.layouts:
            fields = [n, *others.split(",")]
            for position, field in enumerate(fields):
                spans = re.findall(r"(\d+):(\d+)", field)
                bits = [bit for high, low in spans[::-1] for bit in range(int(low), int(high) + 1)]
                for weight, bit in enumerate(bits):
                    with self.subTest(name, field=field, bit=bit):
                        operands = self.operands(int(opcode, 16) | 1 << bit)
                        self.assertEqual((operands[position], sum(operands)), (1 << weight,) * 2)

    def test_the_mode_bits_choose_64_bit_mode(self):
        for name, _, opcode, _, _, modes in self.layouts:
            wide = r"muxpair|format|^\w+ 0, 0, 4"
            self.assertNotRegex(self.disassemble(int(opcode, 16)), wide, name)
            for bit in re.findall(r"\d+", modes):
                self.assertRegex(self.disassemble(int(opcode, 16) | 1 << int(bit)), wide, name)


class LinkTest(unittest.TestCase):
    def test_links_resolve(self):
        for page in PAGES:
            for link in links(page):
                with self.subTest(page=page.name, link=link):
                    path, _, anchor = link.partition("#")
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_every_page(self):
        listed = {ROOT / link for link in links(PAGES[0])}
        self.assertEqual([page.name for page in PAGES[1:] if page not in listed], [])
