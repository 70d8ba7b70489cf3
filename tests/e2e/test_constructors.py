"""A source's constructors and static initialisers run within a case, and nowhere else."""

import signal

from batches import BatchTest
from kernels import COPY, KernelTest
from workspace import compilers, kinds

HEADERS = "#include <stdio.h>\n#include <stdlib.h>\n"
FAULTS = {
    "for (;;) *(volatile int *)&gain = 1;": ("timeout", "is still running"),
    "gain = *(volatile int *)0;": ("crash", "crashes with SIGSEGV"),
    "exit(0);": ("crash", "stops: it called exit(0)"),
}


class ConstructorsTest(BatchTest, KernelTest):
    def source(self, body, is_cxx=False, **options):
        """The constructor is on line 3, and the kernel is right only if it adds 1 to gain once."""
        start = (f"static int start() {{ {body} return 0; }} int started = start();" if is_cxx else
                 f"__attribute__((constructor)) static void start(void) {{ {body} }}")
        self.kernel(COPY.replace("v->x[i]", "gain * v->x[i]"), **options,
                    before=f"{HEADERS}int gain; {start}")
        if is_cxx:
            (self.dir / "spec/k.c").rename(self.dir / "spec/k.cpp")
            spec = self.dir / "spec/k.yaml"
            spec.write_text(spec.read_text().replace("k.c,", "k.cpp,"))

    def languages(self):
        return [(name.endswith("++"), {"CXX" if name.endswith("++") else "CC": name})
                for name in compilers("gcc", "clang", "g++", "clang++")]

    def test_their_values_reach_every_case(self):
        for is_cxx, env in self.languages():
            with self.subTest(env):
                self.source("gain++;", is_cxx, keys="reference: reference,", n=(3, 4, 5))
                self.assertIn("3 passed", self.tilecheck("run", "--no-golden", "-j1", env=env).stdout)

    def test_a_fault_in_one_fails_each_case_at_its_line(self):
        for is_cxx, env in self.languages():
            for body, (kind, words) in FAULTS.items():
                with self.subTest(env=env, body=body):
                    self.source(body, is_cxx, n=(3, 4))
                    self.assertEqual(self.tilecheck("list", env=env).stdout, "k/t/n=3\nk/t/n=4\n")
                    cases = self.results("run", "--no-golden", "-j1", "--timeout",
                                         0.5 if kind == "timeout" else 60, status=1, env=env)
                    self.assertEqual([kinds(case) for case in cases.values()], [{kind}] * 2)
                    for case in cases.values():
                        self.assertIn(f"static initialiser of its source {words}",
                                      case["findings"][0]["message"])
                        self.assertEqual(case["findings"][0]["line"], 3)

    def test_the_reference_is_not_blamed_for_one_that_the_kernel_has_too(self):
        self.source("exit(0);", keys="reference: reference,")
        self.assertIn("the reference 'reference' could not run", self.case()["findings"][0]["message"])

    def test_a_signal_stops_a_run_whose_constructor_loops(self):
        self.source("for (;;) *(volatile int *)&gain = 1;")
        for number in signal.SIGINT, signal.SIGTERM:
            process = self.start("run", "--no-golden", "--out", number.name)
            self.runners(process, number.name)
            process.send_signal(number)
            self.assertIn(f"stopped by {number.name}", process.communicate(timeout=60)[1])
            self.assertEqual(process.returncode, 3)

    def test_only_the_runners_run_a_users_code(self):
        self.source('gain++; puts("constructor"); atexit(end); } '
                    '__attribute__((destructor)) static void last(void) { end();',
                    keys="reference: reference,")
        source = self.dir / "spec/k.c"
        source.write_text(source.read_text()
                          .replace("int gain;", 'int gain; static void end(void) { puts("destructor"); }')
                          .replace("{ for (unsigned i = v->n;", '{ puts("reference"); for (unsigned i = v->n;'))
        printed = self.tilecheck("regen", "--out", "r").stderr.split()
        self.assertEqual([printed.count(word) for word in ("constructor", "reference", "destructor")],
                         [1, 1, 0])
        for command in ("list",), ("export", "r", "out"), ("regen", "--from", "r"):
            self.assertEqual(self.tilecheck(*command).stderr, "", command)

    def test_a_resolver_is_refused(self):
        self.kernel("pick();", before="static void *find(void) { for (;;); } "
                                      'void pick(void) __attribute__((ifunc("find")));')
        self.assertRegex(self.refusal(), r"k\.yaml:\d+:\d+: error: spec/k\.c has an 'ifunc'")
