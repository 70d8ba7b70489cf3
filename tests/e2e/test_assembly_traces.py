"""What a run keeps of assembly, and how `show`, `diff` and the reports present it."""

import json
import re
import shlex
import textwrap
from xml.etree import ElementTree

from page_data import read_page
from workspace import ROOT, WorkspaceTest, last_line

# Worker w stores w to y[w], after counting down from n in a macro.
KERNEL = textwrap.dedent("""\
    .macro COUNT_DOWN counter
    1:  brnzdec \\counter, 1b
    .endm
    .text
    .supervisor
    .globl ids
    ids:
        setzi $m1, each
        runall $m1, $m0, 0
        sync 1
        br $lr
    .worker
    each:
        ld32 $m0, $mvertex_base, 0
        ld32 $m1, $mvertex_base, 1
        brz $m1, store
        COUNT_DOWN $m1
    store:
        get $m2, $WSR
        and $m2, $m2, 7
        stm32 $m2, $m0, $m2
        exitz $mzero
    """)
SPEC = """
tests:
  - name: ids
    codelet: custom
    source: {source}
    entry: ids
    golden: false
    expect: {{y: [0, 1, 2, 3, 4, 5]{limit}}}
    fields:
      - {{name: y, role: out, type: uint, shape: 6}}
      - {{name: n, type: uint, value: {n}}}
"""
WRONG = KERNEL.replace("stm32 $m2,", "stm32 $m0,")
CONTEXTS = [f"worker {number}" for number in range(6)] + ["the supervisor"]


def line_of(text, kernel=KERNEL):
    return next(number for number, line in enumerate(kernel.splitlines(), 1) if text in line)


class AssemblyTest(WorkspaceTest):
    def run_kernel(self, name, kernel=KERNEL, *flags, source="k.S", n=99, limit="", status=0):
        self.write(f"spec/{source}", kernel.encode())
        self.write("spec/s.yaml", SPEC.format(source=json.dumps(source), n=n, limit=limit))
        return self.results("run", "--out", name, *flags, status=status)["s/ids"]

    def show(self, *args, **options):
        return self.tilecheck("show", *args, **options).stdout

    def page_detail(self, *command, status=0):
        self.tilecheck(*command, "--html", "page.html", status=status)
        return read_page((self.dir / "page.html").read_text())["details"][0]


class CyclesTest(AssemblyTest):
    def test_simulated_cycles_are_never_called_estimated(self):
        case = self.run_kernel("run", KERNEL, "--junit", "junit.xml", limit=", max-cycles: 9", status=1)
        self.assertEqual(case["cycles-from"], "simulator")
        self.tilecheck("report", "run", "--perfetto", "perfetto.json")
        failure = ElementTree.parse(self.dir / "junit.xml").find(".//failure")
        for text in [self.show("run"), self.show("run", "ids"), self.show("run", "--profile"), failure.text,
                     (self.dir / "perfetto.json").read_text(), json.dumps(self.page_detail("report", "run"))]:
            self.assertIn("simulated", text)
            self.assertNotIn("estimate", text)
        self.assertRegex(failure.text, r"trace:  tilecheck show run s/ids --profile")

    def test_assembly_on_many_tiles_after_an_exchange_is_part_estimated(self):
        self.write("idle.S", "idle: exitz $mzero\n")
        case, = self.results("try", "multi-slice", "--tiles", 12, "--shape", "[64,48]", "--offsets", "[3,60,7]",
                             "--source", "idle.S", "--entry", "idle", "--out", "run", status=1).values()
        self.assertEqual(case["cycles-from"], "estimate")
        text = self.show("run", "--profile", "--instructions")
        for part in ["part simulated and part estimated", "distribute (estimated)", "multi-slice (simulated)",
                     "  72  idle.S:1", "keeps 4 of the 12 vertices"]:
            self.assertIn(part, text)

    def test_estimates_say_so_in_new_and_old_traces(self):
        new, = self.results("try", "cast", "--vertex", "Cast1D", "--from", "int", "--to", "half", "--size", 3).values()
        old = self.results("report", ROOT / "traces/format-2").values()
        for case in new, *old:
            self.assertEqual(case.get("cycles-from"), None if case["cycles"] is None else "estimate")
        self.assertIsNotNone(new["cycles"])


class ShowTest(AssemblyTest):
    def histories(self, run):
        """The heading and the rows of each context."""
        found = re.findall(r"^step 0 \(.*\), tile 0, (.*?): ids, (.*)\n.*\n((?:.+\n)*)",
                           self.show(run, "--instructions"), re.M)
        return {context: (heading, rows.splitlines()) for context, heading, rows in found}

    def test_the_profile_counts_each_line_and_names_its_macro_call(self):
        self.run_kernel("run")
        text = self.show("run", "--profile")
        rows = {int(line): (int(cycles), float(share), bar, int(count), rest) for cycles, share, bar, count, line, rest
                in re.findall(r"^ +(\d+) +([\d.]+)%  (#*) +(\d+)  spec/k.S:(\d+) +(.*)", text, re.M)}
        cycles, share, bar, count, rest = rows[line_of("brnzdec")]
        self.assertEqual((cycles, bar, count), (6 * 100 * 6, "#" * 10, 6 * 100))
        self.assertRegex(rest, rf"^brnzdec \$m1.*COUNT_DOWN.*spec/k.S:{line_of('COUNT_DOWN $m1')}")
        self.assertEqual(rows[line_of("runall")][3], 1)
        self.assertAlmostEqual(sum(row[1] for row in rows.values()), 100, delta=1)
        self.assertIn("Memory: 24 bytes", text)

    def test_a_long_profile_repeats_its_hottest_lines(self):
        self.run_kernel("run", KERNEL.replace("store:\n", "store:\n" + "    nop\n" * 30))
        hottest = self.show("run", "--profile").split("The hottest lines of ids\n")[1]
        self.assertIn("brnzdec", hottest.splitlines()[1])

    def test_a_failing_case_keeps_the_last_64_instructions_of_each_context(self):
        self.run_kernel("run", WRONG, status=1)
        self.assertIn("show run s/ids --instructions", self.show("run"))
        histories = self.histories("run")
        self.assertEqual(list(histories), CONTEXTS)
        heading, rows = histories["worker 4"]
        self.assertEqual((heading, len(rows)), ("the last 64 of 107 instructions", 64))
        self.assertRegex(rows[-3], rf"spec/k.S:{line_of('and ')} +and \$m2, \$m2, \w+ +\$m2=0x00000004$")
        self.assertEqual(int(rows[-2].split()[0]) - int(rows[-3].split()[0]), 6)
        self.assertEqual(histories["the supervisor"][0], "4 instructions")
        self.assertIn("--trace-level full", last_line(self.tilecheck("show", "run", "--instructions")))

    def test_an_unwritten_register_shows_as_unknown(self):
        self.run_kernel("run", KERNEL.replace("and $m2, $m2, 7", "and $m2, $m7, 7"), status=1)
        self.assertRegex(self.show("run", "--instructions"), r"\$m2=0x0000000\?\n")

    def test_a_passing_case_says_how_to_get_all_its_instructions(self):
        self.run_kernel("run")
        refusal = self.tilecheck("show", "run", "--instructions", status=2)
        self.assertEqual(refusal.stdout, "")
        self.tilecheck(*shlex.split(refusal.stderr.splitlines()[-1])[1:], "--out", "full")
        heading, rows = self.histories("full")["worker 0"]
        self.assertEqual((heading, len(rows)), ("107 instructions", 107))

    def test_a_case_without_assembly_says_so(self):
        self.tilecheck("try", "cast", "--vertex", "Cast1D", "--from", "int", "--to", "half", "--size", 3, "--out", "c")
        self.assertIn("its kernel is C or C++", self.tilecheck("show", "c", "--instructions", status=2).stderr)

    def test_a_reference_in_assembly_is_not_traced(self):
        self.write("spec/reference.S", KERNEL.replace("ids", "model").encode())
        self.write("spec/k.S", KERNEL.encode())
        spec = SPEC.format(source="k.S", n=1, limit="")
        self.write("spec/s.yaml", spec + "    reference: model\n    reference-source: reference.S\n")
        self.tilecheck("run", "--out", "run", "--trace-level", "full")
        text = self.show("run", "--profile", "--instructions")
        self.assertIn("spec/k.S", text)
        self.assertNotIn("reference.S", text)


class DiffTest(AssemblyTest):
    LONGER = KERNEL.replace("store:\n", "    nop\nstore:\n")

    def diff(self, *args, status=0):
        """The text, and the changes and notes by kind."""
        done = self.tilecheck("diff", "a", "b", *args, "--json", "diff.jsonl", status=status)
        case = json.loads((self.dir / "diff.jsonl").read_text())
        by_kind = {}
        for change in case["changes"] + case.get("notes", []):
            by_kind.setdefault(change["kind"], []).append(change)
        return done.stdout, by_kind

    def test_a_new_comment_and_a_new_file_name_change_nothing(self):
        self.run_kernel("a", KERNEL, "--trace-level", "full")
        self.run_kernel("b", KERNEL.replace(".worker", "// a remark\n.worker"), "--trace-level", "full", source="new.S")
        self.assertEqual(self.diff()[1], {})

    def test_whole_histories_give_the_worker_and_the_cycle(self):
        self.run_kernel("a", KERNEL, "--trace-level", "full")
        self.run_kernel("b", self.LONGER, "--trace-level", "full")
        text, changes = self.diff()
        parting, = changes["instructions"]
        a, b = parting["at"]["a"], parting["at"]["b"]
        self.assertEqual((a["line"], b["line"]), (line_of("get "), line_of("nop", self.LONGER)))
        self.assertEqual(a["cycle"], b["cycle"])
        self.assertIn(f"worker {parting['worker']}, instruction 104 (cycle {a['cycle']})", text)

    def test_profiles_give_the_place_and_only_the_lines_that_changed(self):
        self.run_kernel("a", n=1)
        self.run_kernel("b", self.LONGER.replace("nop", "nop\n    nop"), n=1)
        text, changes = self.diff(status=1)
        parting, = changes["instructions"]
        self.assertEqual(parting["at"]["a"]["line"], line_of("get "))
        self.assertNotIn("worker", parting)
        total, lines = changes["cycles"]
        self.assertEqual(total["cycles-from"], {"a": "simulator", "b": "simulator"})
        added = [pair["b"] for pair in lines["lines"] if not pair["a"]]
        self.assertEqual([(line["count"], line["cycles"]) for line in added], [(6, 36)] * 2)
        self.assertLessEqual({pair["a"]["line"] for pair in lines["lines"] if pair["a"]}, {line_of("sync")})
        self.assertRegex(text, rf"- +36 +\+36  spec/k.S:{added[0]['line']} ")
        self.assertIn(["-", "36", "+36"], [row[:3] for row in self.page_detail("diff", "a", "b", status=1)["changes"][-1][3]["rows"]])
        self.assertEqual(list(self.diff("--ignore", "cycles")[1]), ["instructions"])

    def test_other_inputs_show_as_other_values_before_the_branch_that_they_turn(self):
        self.run_kernel("a", KERNEL, "--trace-level", "full", n=0)
        self.run_kernel("b", KERNEL, "--trace-level", "full", n=1)
        values, branch = self.diff(status=1)[1]["instructions"]
        self.assertEqual((values["a"], values["b"]), ("$m1=0x00000000", "$m1=0x00000001"))
        self.assertEqual(branch["at"]["b"]["line"], line_of("brnzdec"))

    def test_c_against_assembly(self):
        self.run_kernel("a", "void ids(unsigned **y) { for (unsigned i = 0; i < 6; i++) (*y)[i] = i; }", source="k.c")
        cycles = self.run_kernel("b")["cycles"]
        text, changes = self.diff("--ignore", "accesses")
        self.assertEqual(list(changes), ["instructions"])
        self.assertIn(f"only B ran ids as assembly; it took {cycles} simulated cycles, and A has no cycles", text)


class PictureTest(AssemblyTest):
    LANES = [context.removeprefix("the ") for context in CONTEXTS]

    def test_perfetto_has_a_lane_for_each_context(self):
        cycles = self.run_kernel("run")["cycles"]
        self.tilecheck("report", "run", "--perfetto", "perfetto.json")
        events = json.loads((self.dir / "perfetto.json").read_text())["traceEvents"]
        lanes = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
        bars = {lanes[event["tid"]]: event for event in events if event.get("cat") == "compute"}
        self.assertEqual(list(bars), self.LANES)
        self.assertEqual((bars["supervisor"]["ts"], bars["supervisor"]["dur"]), (0, cycles))
        self.assertTrue(0 < bars["worker 0"]["ts"] < bars["worker 0"]["dur"] < cycles)

    def test_the_page_has_lanes_instructions_and_a_profile_as_text(self):
        self.run_kernel("run", WRONG, source="<img src=x>.S", status=1)
        detail = self.page_detail("report", "run")["run"]
        self.assertEqual([bar[0] for bar in detail["timeline"]["steps"][0]["slices"]],
                         [f"tile 0 {lane}" for lane in self.LANES])
        self.assertEqual(sorted(len(history["rows"]) for history in detail["histories"]), [4] + [64] * 6)
        self.assertIn([3600, 600, f"spec/<img src=x>.S:{line_of('brnzdec')}"],
                      [row[:3] for row in detail["profiles"][0]["lines"]])
        self.assertNotIn("<img", (self.dir / "page.html").read_text())

    def test_a_finding_of_the_supervisor_has_no_workers_number(self):
        stray = KERNEL.replace("    br $lr", "    ld32 $m1, $m0, 0\n    st32 $m0, $m1, 6\n    br $lr")
        finding = self.run_kernel("run", stray, status=1)["findings"][0]
        self.assertEqual((finding["kind"], finding["worker"]), ("out-of-bounds-write", "supervisor"))
        rows = self.page_detail("report", "run")["run"]["bytes"][0]["rows"]
        self.assertIn("s", "".join(row[4] for row in rows))
