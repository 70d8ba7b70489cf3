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
    steps = re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.M)[1:]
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
        """Returns the folder in which the commands end."""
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
        return folder

    def test_the_readme(self):
        shutil.copytree(ROOT / "tests/known_bugs", self.dir / "tests/known_bugs")
        self.replay("README.md", self.dir)

    def test_the_tutorial_and_the_diff_of_its_runs(self):
        workspace = self.replay("docs/tutorial.md", self.dir)
        self.replay("docs/diff.md", workspace)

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

    def test_every_command_is_named(self):
        commands = re.findall(r"^  ([a-z]+)  ", self.tilecheck("--help").stdout, re.M)
        self.assertIn("run", commands)
        self.assert_named("docs/reports.md", commands)

    def test_the_examples_pass(self):
        self.write("spec/rows.c", blocks("docs/kernels.md", "c")[0].encode())
        for page in "kernels", "specs":
            self.write(f"spec/{page}.yaml", blocks(f"docs/{page}.md", "yaml")[0].encode())
        self.tilecheck("regen")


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
