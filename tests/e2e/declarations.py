"""Tests that compare a source's declarations with a spec, under one compiler or the other."""

import json
import re
import shutil

from workspace import WorkspaceTest


def tensor(name, type_="float", role="in", **keys):
    return {"name": name, "role": role, "type": type_, **(keys or {"shape": 4})}


def value(name, type_="uint", number=4):
    return {"name": name, "type": type_, "value": number}


def notes(case):
    """Without the one that every case gets if it has no reference."""
    messages = [note["message"] for note in case.get("notes", [])]
    return "\n".join(text for text in messages if "nothing checked" not in text)


class DeclarationTest(WorkspaceTest):
    compilers = {"CC": "gcc", "CXX": "g++"}

    def setUp(self):
        if not all(map(shutil.which, self.compilers.values())):
            self.skipTest(f"{self.compilers} are not installed")
        super().setUp()
        self.env.update(self.compilers)

    def write_spec(self, tests):
        """Each key of a test, and each field, starts a line."""
        lines = ["tests:"]
        for name, test in tests.items():
            lines.append(f"- name: {name}")
            for key, given in {"codelet": "custom", **test}.items():
                if key == "fields" and given:
                    lines += ["  fields:", *(f"  - {json.dumps(field)}" for field in given)]
                else:
                    lines.append(f"  {key}: {json.dumps(given)}")
        self.write("s.yaml", "\n".join(lines) + "\n")

    def run_tests(self, tests, *flags, status=0):
        self.write_spec(tests)
        cases = self.results("run", "s.yaml", "--no-golden", *flags, status=status)
        return {name.removeprefix("s/"): case for name, case in cases.items()}

    def refusal(self, test):
        """Returns the messages, and the spec from the place of the error to the end of its line."""
        self.write_spec({"t": test})
        messages = self.tilecheck("run", "s.yaml", "--no-golden", status=2).stderr
        line, col = map(int, re.findall(r"^s.yaml:(\d+):(\d+): error", messages, re.M)[0])
        return messages, (self.dir / "s.yaml").read_text().splitlines()[line - 1][col - 1:]


class UnderClang(DeclarationTest):
    compilers = {"CC": "clang", "CXX": "clang++"}
