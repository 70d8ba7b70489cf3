"""`make setup`, on a PATH that holds stand-ins for the system's programs."""

import shutil
import subprocess

from workspace import ROOT, WorkspaceTest

LOGS = 'echo "${0##*/} $*" >>calls'


class SetupTest(WorkspaceTest):
    def provide(self, name, script=""):
        self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def setup(self, status):
        done = subprocess.run([ROOT / "tools/setup/setup.sh"], cwd=self.dir, text=True,
                              env={"PATH": str(self.dir / "bin")}, capture_output=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def calls(self):
        return (self.dir / "calls").read_text().splitlines()

    def setUp(self):
        """An ordinary user's system that lacks c++ and yaml.h."""
        super().setUp()
        self.write("calls", "")
        self.provide("cc", 'read -r line; [ "$line" != "#include <yaml.h>" ]')
        self.provide("id", "echo 1000")
        for name in ("clang", "objcopy", "python3"):
            self.provide(name)
        (self.dir / "bin/env").symlink_to(shutil.which("env"))

    def test_it_does_nothing_when_all_is_there(self):
        for name, script in [("cc", "read -r line"), ("c++", ""), ("apt-get", LOGS), ("sudo", LOGS)]:
            self.provide(name, script)
        self.assertEqual((self.setup(0), self.calls()), ("", []))

    def test_it_installs_only_what_is_missing(self):
        self.provide("apt-get", LOGS)
        self.provide("sudo", 'echo sudo >>calls; exec "$@"')
        self.setup(0)
        self.assertEqual(self.calls(), ["sudo", "apt-get update", "sudo",
                                        "apt-get install -y --no-install-recommends g++ libyaml-dev"])

    def test_without_sudo_it_gives_the_command(self):
        self.provide("apt-get", LOGS)
        self.assertIn("as root, run: apt-get update && apt-get install g++ libyaml-dev", self.setup(1))
        self.assertEqual(self.calls(), [])

    def test_other_systems_are_told_the_packages(self):
        self.assertIn("these Debian packages: g++ libyaml-dev\n", self.setup(1))
