"""The Perfetto file, and the data of the HTML page. .ci/checks/70-browser opens the page."""

import json
from collections import defaultdict

from page_data import listed_cases, read_page
from workspace import WorkspaceTest

HOSTILE = "</script><img onerror=alert(1) src=x><!--"
WRONG = """
    tests:
      - {name: right, codelet: cast, vertex: Cast1D, from: half, to: float, size: 25}
      - name: %s
        codelet: cast
        vertex: Cast1DSingleWorker
        from: uint
        to: ushort
        inputs: {src: [1, 2, 0x1234]}
        expect: {dst: [1, 2, 0x1299]}
"""
# Of the Trace Event Format's metadata, complete, instant and flow events.
EVENT_FIELDS = {"ph": str, "pid": int, "tid": int, "ts": int, "name": str}
PHASE_FIELDS = {"M": {"args": dict}, "X": {"dur": int, "cat": str, "args": dict}, "i": {"cat": str, "args": dict},
                "s": {"cat": str, "id": int}, "f": {"cat": str, "id": int, "bp": str}}


class PerfettoTest(WorkspaceTest):
    def events(self, *words):
        self.tilecheck("try", *words, "--out", "run")
        self.tilecheck("report", "run", "--perfetto", "trace.json")
        events, pids, begun = defaultdict(list), {}, set()
        for event in json.loads((self.dir / "trace.json").read_text())["traceEvents"]:
            self.assertEqual({key: type(value) for key, value in event.items()},
                             {**EVENT_FIELDS, **PHASE_FIELDS[event["ph"]]})
            self.assertGreaterEqual(min(event["pid"] - 1, event["tid"] - 1, event["ts"], event.get("dur", 0)), 0)
            # Perfetto knows a thread by its id alone, and binds a flow to a slice that it has read.
            self.assertEqual(pids.setdefault(event["tid"], event["pid"]), event["pid"])
            if event["ph"] == "X":
                begun.add((event["tid"], event["ts"]))
            if event["ph"] == "f":
                self.assertEqual((event["bp"], (event["tid"], event["ts"]) in begun), ("e", True))
            events[event["ph"]].append(event)
        self.threads, self.processes = (
            {event[key]: event["args"]["name"] for event in events["M"] if event["name"] == what}
            for key, what in [("tid", "thread_name"), ("pid", "process_name")])
        ends = defaultdict(int)
        for event in sorted(events["X"], key=lambda event: event["ts"]):
            self.assertIn(event["pid"], self.processes)
            self.assertIn(event["tid"], self.threads)
            self.assertGreaterEqual(event["ts"], ends[event["tid"]], event)
            ends[event["tid"]] = event["ts"] + event["dur"]
        self.end = max(ends.values())
        return events

    def assert_flows_join_sends_to_receives(self, events):
        def enclosing(flow):
            (found,) = [it for it in events["X"]
                        if it["tid"] == flow["tid"] and it["ts"] <= flow["ts"] < it["ts"] + it["dur"]]
            return found

        receives = [it for it in events["X"] if self.threads[it["tid"]].startswith("receive")]
        starts = {flow["id"]: flow for flow in events["s"]}
        self.assertTrue(receives)
        self.assertEqual(len(receives), len(events["f"]))
        for flow in events["f"]:
            start = starts.pop(flow["id"])
            self.assertLessEqual(start["ts"], flow["ts"])
            self.assertRegex(self.threads[enclosing(start)["tid"]], "^send")
            self.assertEqual(enclosing(flow)["name"], "from " + self.processes[start["pid"]])
        self.assertEqual(starts, {})

    def test_workers_are_threads_and_time_is_cycles(self):
        events = self.events("cast", "--vertex", "Cast1D", "--from", "half", "--to", "float", "--size", "96")
        self.assertEqual([(self.processes[it["pid"]], self.threads[it["tid"]])
                          for it in events["X"] if it["cat"] == "compute"],
                         [("tile 0", f"worker {n}") for n in range(6)])
        self.assertEqual([case["cycles"] for case in self.results("report", "run").values()], [self.end])

    def test_copies_have_flows(self):
        self.assert_flows_join_sends_to_receives(self.events(
            "multi-slice", "--tiles", "8", "--shape", "[64,48]", "--offsets", "[3,60,7]"))

    def test_a_multicast_has_a_flow_to_each_receiver(self):
        events = self.events("exchange", "--sender", "0", "--receivers", "[7,1286]", "--count", "70",
                             "--iterations", "2")
        self.assert_flows_join_sends_to_receives(events)
        self.assertEqual(sorted(self.processes[flow["pid"]] for flow in events["f"]),
                         ["tile 1286"] * 2 + ["tile 7"] * 2)

    def test_it_needs_one_case(self):
        self.write("spec/s.yaml", WRONG % "wrong" + "      - {name: idle, codelet: cast, vertex: Cast1D,"
                   " from: half, to: float, size: 1, skip: why}")
        self.tilecheck("run", "--no-golden", "--out", "run", status=1)
        for words in [(), ("-k", "s/"), ("-k", "nothing"), ("-k", "idle")]:
            self.tilecheck("report", "run", "--perfetto", "trace.json", *words, status=2)
        self.assertFalse((self.dir / "trace.json").exists())
        self.tilecheck("report", "run", "--perfetto", "trace.json", "-k", "wrong")
        self.assertEqual(json.loads((self.dir / "trace.json").read_text())["otherData"]["case"], "s/wrong")


class PageTest(WorkspaceTest):
    def page(self, *args, status):
        self.tilecheck(*args, "--html", "page.html", status=status)
        self.html = (self.dir / "page.html").read_text()
        self.data = read_page(self.html)
        self.details = {detail["id"]: detail for detail in self.data["details"]}
        return dict(zip(self.data["statuses"], self.data["counts"]))

    def marked(self, side):
        """(tensor, offset, byte, expected byte, author) of each bad byte."""
        return [(view["tensor"], offset + i, actual[2 * i:2 * i + 2], wanted[2 * i:2 * i + 2], authors[i])
                for view in side["bytes"] for offset, actual, wanted, marks, authors, *_ in view["rows"]
                for i, mark in enumerate(marks) if mark == "!"]

    def test_a_failure_has_its_bytes_and_a_command_that_works(self):
        self.write("spec/s.yaml", WRONG % "wrong")
        self.assertEqual(self.page("run", "--no-golden", status=1), {"pass": 1, "fail": 1, "skip": 0})
        self.assertEqual([(group["title"], group["ids"]) for group in self.data["groups"]],
                         [("mismatch", ["s/wrong"])])
        side = self.details["s/wrong"]["run"]
        self.assertEqual(self.marked(side), [("dst", 4, "34", "99", "0")])
        self.assertIn("0 passed, 1 failed", self.tilecheck(*side["commands"]["rerun"].split()[1:], status=1).stdout)
        self.assertEqual(sum(cell[0] for cell in self.data["cells"]), 115)

    def test_users_text_stays_text_and_nothing_is_fetched(self):
        self.write(f"spec/{HOSTILE[9:]}.yaml", WRONG % json.dumps(HOSTILE) + "    suite: s")
        self.tilecheck("run", "--no-golden", "--out", HOSTILE, status=1)
        self.page("report", HOSTILE, status=0)
        self.assertEqual(self.data["runs"][0]["folder"], HOSTILE)
        self.assertEqual(self.html.count("</script"), 2)
        self.assertNotRegex(self.html, r"<img|<!--|<link|@import|url\(|innerHTML")

    def test_a_diff_has_both_sides(self):
        self.write("spec/s.yaml", WRONG % "wrong")
        self.tilecheck("run", "--no-golden", "--out", "a", status=1)
        self.write("spec/s.yaml", (WRONG % "wrong").replace("0x1234", "0x1299").replace("25", "26")
                   .replace("right", "new"))
        self.tilecheck("run", "--no-golden", "--out", "b")
        counts = self.page("diff", "a", "b", status=1)
        self.assertEqual([counts[it] for it in ("same", "changed", "added", "removed")], [0, 1, 1, 1])
        changed = self.details["s/wrong"]
        self.assertIn(("dst", 4, "34", "99", "0"), self.marked(changed["a"]))
        self.assertIn(("dst", 4, "99", "34", "0"), self.marked(changed["b"]))
        self.assertEqual(("a" in self.details["s/new"], "b" in self.details["s/new"]), (False, True))

    def test_an_unfinished_run_says_so(self):
        self.write("spec/s.yaml", "tests: [{name: t, codelet: cast, size: 4, from: all, to: all}]")
        self.page("run", "--max-failures", "1", "-j", "1", status=3)
        self.assertIn("is unfinished", self.data["runs"][0]["unfinished"])

    def test_a_large_run_is_summarised(self):
        self.write("spec/s.yaml", f"""
            defaults: {{codelet: cast, vertex: Cast1D}}
            tests:
              - {{name: {"f" * 200}, matrix: {{from: all, to: all, size: 1..200}}}}
              - {{name: {"p" * 200}, golden: false, matrix: {{from: all, to: all, size: 1..200}}}}
        """)
        self.assertEqual(self.page("run", status=1), {"pass": 23000, "fail": 23000, "skip": 0})
        self.assertLess(len(self.html.encode()), 10_000_000)
        self.assertGreater(len(self.html.encode()), 9_000_000)
        cases = listed_cases(self.data)
        self.assertEqual(cases.keys(), self.results("report", "traces/latest").keys())
        for status in "pass", "fail":
            self.assertEqual(len({cases[id]["cell"] for id in self.details if cases[id]["status"] == status}), 115)

    def test_a_pass_within_its_tolerance_has_bytes_but_no_wrong_ones(self):
        self.write("spec/s.yaml", """tests: [{name: t, codelet: cast, vertex: Cast1D, from: int, to: float,
            tolerance: {abs: 1}, inputs: {src: [1, 2]}, expect: {dst: [1, 2.5]}}]""")
        self.page("run", "--no-golden", status=0)
        side = self.details["s/t"]["run"]
        self.assertEqual(([view["tensor"] for view in side["bytes"]], self.marked(side)), (["dst", "src"], []))
