"""After damage, a full disk or a kill, repeating the command is enough."""

import fcntl
import os
import resource
import shutil
import subprocess

from batches import HANGS, BatchTest
from kernels import KernelTest
from workspace import TILECHECK, kinds, last_line

UNSET = "float gain; if (v->n == 99) gain = 1; for (unsigned i = 0; i < v->n; i++) v->y[i] = gain;"


class CacheTest(KernelTest):
    def setUp(self):
        super().setUp()
        self.env["XDG_CACHE_HOME"] = str(self.dir / "cache")

    def cached(self):
        return sorted(path for path in (self.dir / "cache").rglob("*") if path.is_file())

    def test_whatever_is_damaged_is_made_again(self):
        self.kernel(UNSET)
        before = self.case()
        self.assertEqual(kinds(before), {"uninitialised-read"})
        entries = [path for path in self.cached() if path.parent.name == "tilecheck"]
        entries += [path for path in self.cached() if path.name == "prelude.h"]
        self.assertGreater(len(entries), 4)
        for path in entries:
            whole = path.read_bytes()
            for damaged in whole[:len(whole) // 2], whole[:99] + b"?" + whole[100:], None:
                with self.subTest(name=path.name, length=damaged and len(damaged)):
                    path.unlink()
                    if damaged:
                        path.write_bytes(damaged)
                    self.assertEqual(self.case()["findings"], before["findings"])
                    self.assertEqual(len(path.read_bytes()), len(whole))

    def test_a_folder_or_a_pipe_in_an_entrys_place_is_removed(self):
        self.kernel()
        self.case(status=0)
        for path, make in zip(list(self.dir.glob("cache/tilecheck/*.so")), (os.mkdir, os.mkfifo), strict=True):
            path.unlink()
            make(path)
        self.case(status=0)

    def test_a_sound_entry_is_not_made_again(self):
        self.kernel()
        self.case(status=0)
        before = [path.stat().st_ino for path in self.cached()]
        self.case(status=0)
        self.assertEqual([path.stat().st_ino for path in self.cached()], before)

    def test_a_shortage_is_not_blamed_on_the_compiler_or_the_source(self):
        self.kernel()
        self.tilecheck("init", "--assembly", "asm")
        for trouble, cause in (("echo 'as: No space left on device'; exit 1", "disk is full.*cache/tilecheck"),
                               ("echo 'ld: Disk quota exceeded'; exit 1", "the disk quota"),
                               ("echo 'cc1: out of memory allocating 9 bytes'; exit 1", "out of memory"),
                               ("kill -KILL $$", "was killed")):
            for step, spec in ("-c", "spec"), ("-shared", "spec"), ("--version", "spec"), \
                    ("assembler-with-cpp", "asm/spec"):
                with self.subTest(trouble=trouble, step=step):
                    self.write("cc", f'#!/bin/sh\ncase " $* " in *" {step} "*) {trouble};; esac\n'
                                     'exec cc "$@"\n').chmod(0o755)
                    said = self.tilecheck("list", spec, status=3, env={"CC": "./cc"}).stderr
                    self.assertRegex(said, f"error: cannot compile .*{cause}")
                    self.assertNotIn("set $CC", said)

    def test_a_library_that_the_linker_cut_short_is_not_cached(self):
        self.kernel()
        self.write("cc", '#!/bin/sh\ncc "$@" || exit\nfor last; do :; done\n'
                         'case $last in *.so) truncate -s 999 "$last";; esac\n').chmod(0o755)
        self.assertIn("the linker made no whole 64-bit library", self.refusal(env={"CC": "./cc"}))
        self.assertEqual(list(self.dir.glob("cache/tilecheck/*.so")), [])

    def test_a_compilers_crash_is_put_down_to_memory_only_under_a_limit(self):
        self.kernel()
        self.write("cc", '#!/bin/sh\ncase " $* " in *" -c "*) echo Segmentation fault; exit 1;; esac\n'
                         'exec cc "$@"\n').chmod(0o755)
        self.assertNotIn("out of memory", self.refusal(env={"CC": "./cc"}))
        done = subprocess.run(  # so high that a sanitized tilecheck starts too
            [TILECHECK, "list"], cwd=self.dir, env={**self.env, "CC": "./cc"}, capture_output=True, text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (1 << 60, 1 << 60)))
        self.assertEqual(done.returncode, 3, done.stderr)
        self.assertRegex(done.stderr, "ran out of memory.*ulimit -v")

    def test_a_limit_on_files_is_exit_3_wherever_it_strikes(self):
        self.kernel()
        statuses = set()
        for kib in 1, 4, 8, 16, 32, 64, 4096:
            done = subprocess.run(
                [TILECHECK, "list"], cwd=self.dir, env=self.env, capture_output=True, text=True,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (kib << 10, kib << 10)))
            self.assertIn(done.returncode, (0, 3), done.stderr)
            statuses.add(done.returncode)
        self.assertEqual(statuses, {0, 3})

    def test_a_full_disk_is_seen_even_if_the_compiler_does_not_say_so_in_english(self):
        if subprocess.run("unshare -rm mount -t tmpfs none /mnt", shell=True,
                          capture_output=True).returncode:
            self.skipTest("this user cannot mount a small disk")
        self.kernel()
        self.write("cc", '#!/bin/sh\ncase " $* " in *" -c "*) echo Fehler; exit 1;; esac\n'
                         'exec cc "$@"\n').chmod(0o755)
        (self.dir / "small").mkdir()
        done = subprocess.run(
            ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=64k none small && "$0" list', TILECHECK],
            cwd=self.dir, env={**self.env, "TMPDIR": "small", "CC": "./cc"}, capture_output=True, text=True)
        self.assertEqual(done.returncode, 3, done.stderr)
        self.assertIn("the disk is full", done.stderr)


class RepeatTest(BatchTest):
    def test_a_run_that_has_lost_a_lanes_file_resumes(self):
        self.casts()
        self.casts(seeds=1, sizes=1, name="z-bad", extra="expect: {max-cycles: 1},")
        self.casts(name="zz")
        self.tilecheck("run", "--no-golden", "--out", "whole", status=1)
        for lane, lost in enumerate((["trace"], ["index"], ["trace", "index"], ["trace"])):
            with self.subTest(lost=lost, lane=lane):
                run = self.dir / f"r{lane}"
                self.tilecheck("run", "--no-golden", "--out", run, "-j1", "--max-failures", 1, status=3)
                for kind in "trace", "index":
                    (run / f"lane-0.{kind}.gz").rename(run / f"lane-{lane}.{kind}.gz")
                for kind in lost:
                    (run / f"lane-{lane}.{kind}.gz").unlink()
                self.assertEqual(last_line(self.tilecheck("show", run, status=3)), "0 passed, 0 failed")
                self.tilecheck("run", "--out", run, "--resume", "-j1", status=1)
                self.assert_same_runs("whole", run)

    def test_the_shortest_stop_still_leaves_a_run_to_resume(self):
        self.unruly(1, HANGS)
        self.tilecheck("regen", "--dry-run", "--stop-after", "1ms", status=3)
        said = self.tilecheck("regen", "--out", "traces/latest", "--resume", "--timeout", 0.2, status=1).stdout
        self.assertIn("This was a dry run", said)

    def test_a_signal_ends_the_wait_for_a_compiler(self):
        self.unruly(1)
        self.write("cc", "#!/bin/sh\ntouch started\nexec sleep 1000\n").chmod(0o755)
        self.env["CC"] = "./cc"
        process = self.start("run")
        self.wait_until((self.dir / "started").exists)
        process.terminate()
        self.assertEqual(process.communicate(timeout=120)[1], "tilecheck: error: stopped by SIGTERM\n")
        self.assertEqual(process.returncode, 3)

    def test_a_run_that_is_killed_while_compiling_resumes_as_what_it_was(self):
        self.unruly(1, 2)
        self.casts()
        self.write("cc", "#!/bin/sh\nkill -KILL $PPID\n").chmod(0o755)
        self.tilecheck("regen", "--dry-run", "-k", "unruly", "-k", "seed=1,", "--out", "r", status=-9,
                       env={"CC": "./cc"})
        self.assertIn("go on with `regen`", self.tilecheck("run", "--out", "r", "--resume", status=2).stderr)
        self.tilecheck("regen", "--out", "r", "--resume", status=2, env={"CC": "no-such-compiler"})
        self.assertEqual(last_line(self.tilecheck("regen", "--out", "r", "--resume")), "14 passed, 0 failed")
        self.assertFalse((self.dir / "golden").exists())
        self.assertEqual(list(self.dir.glob("r/.*")), [])

    def test_a_refused_run_leaves_no_folder(self):
        self.write("spec/s.yaml", "tests: 3")
        self.tilecheck("run", "--out", "r", status=2)
        self.assertFalse((self.dir / "r").exists())

    def test_resuming_the_latest_run_when_there_is_none_leaves_no_folder_in_the_links_place(self):
        self.casts()
        resume = "--out", "traces/latest", "--resume"
        self.assertIn("no run to resume", self.tilecheck("regen", *resume, status=2).stderr)
        self.tilecheck("run", "--no-golden", *resume)
        self.assertTrue((self.dir / "traces/latest").is_symlink())

    def test_a_signal_ends_the_wait_for_a_pipe(self):
        self.casts()
        os.mkfifo(self.dir / "pipe")
        process = self.start("run", "--no-golden", "--out", "r", "--json", "pipe")
        self.wait_until(lambda: self.tilecheck("show", "r", status=None).returncode == 0)
        process.terminate()
        self.assertIn("pipe: error: cannot wait", process.communicate(timeout=120)[1])
        self.assertEqual(process.returncode, 3)

    def test_a_signal_ends_the_wait_for_a_spec_from_a_silent_pipe(self):
        os.mkfifo(self.dir / "pipe")
        self.addCleanup(os.close, os.open(self.dir / "pipe", os.O_RDWR))
        process = self.start("run", "pipe", "--out", "r")
        self.wait_until((self.dir / "r").exists)
        process.terminate()
        self.assertIn("stopped by SIGTERM", process.communicate(timeout=120)[1])
        self.assertEqual(process.returncode, 3)

    def test_export_leaves_a_folder_that_another_is_writing(self):
        self.casts(seeds=1, sizes=1)
        self.tilecheck("run", "--no-golden", "--out", "r")
        theirs = self.write("out/cases/a/0/x.initial", "")
        with self.write("out/lock", "").open("w") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX)
            self.assertIn("another export is using", self.tilecheck("export", "r", "out", status=2).stderr)
        self.assertTrue(theirs.exists())

    def test_a_finished_run_that_has_lost_a_file_is_still_refused(self):
        self.casts()
        self.tilecheck("run", "--no-golden", "--out", "r", "-j1")
        (self.dir / "r/lane-0.trace.gz").unlink()
        self.assertIn("lane-0.trace.gz", self.tilecheck("show", "r", status=2).stderr)

    def tree(self, folder):
        return {str(path.relative_to(self.dir / folder)): path.read_bytes()
                for path in (self.dir / folder).rglob("*") if path.is_file()}

    def test_init_finishes_what_an_earlier_one_began(self):
        said = self.tilecheck("init", "whole").stdout
        whole = self.tree("whole")
        order = sorted(whole, key=said.index)
        for n_written in range(len(order)):
            for name in order[:n_written]:
                self.write(f"part/{name}", whole[name])
            self.write(f"part/{order[n_written]}.tmp-abcdef", "ha")
            self.tilecheck("init", "part")
            self.assertEqual(self.tree("part"), whole)
            shutil.rmtree(self.dir / "part")
        self.assertIn("already exists", self.tilecheck("init", "whole", status=2).stderr)

    def test_export_starts_again_unless_the_folder_holds_more_than_it_left(self):
        self.casts(seeds=1, sizes=3)
        self.tilecheck("run", "--no-golden", "--out", "r")
        self.tilecheck("export", "r", "out")
        whole = self.tree("out")
        self.tilecheck("export", "r", "out", status=2)
        (self.dir / "out/manifest.json").rename(self.dir / "out/manifest.json.tmp-abcdef")
        buffer = next((self.dir / "out").rglob("*.initial"))
        buffer.write_bytes(b"torn")
        for theirs in buffer.with_suffix(".final"), self.dir / "out/notes.initial":
            theirs.write_text("mine")
            self.assertIn("not empty", self.tilecheck("export", "r", "out", status=2).stderr)
            os.unlink(theirs)
        self.tilecheck("export", "r", "out")
        self.assertEqual(self.tree("out"), whole)
