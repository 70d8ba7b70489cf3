"""A run that is killed again and again ends as if it had been left alone."""

import random
import time

from batches import BatchTest, children, kill

KILLS = 50


class SoakTest(BatchTest):
    def stored_bytes(self, run):
        return sum(path.stat().st_size for path in (self.dir / run).glob("*.trace.gz"))

    def test_fifty_kills_change_no_verdict_and_no_trace(self):
        self.casts(seeds=300, sizes=60)
        self.casts(seeds=20, name="failing", extra="expect: {max-cycles: 1},")
        batch = "run", "spec", "--no-golden"
        calm = self.tilecheck(*batch, "-j1", "--out", "calm", status=1).stdout.splitlines()[-1]

        # Kill points are amounts of trace, so that they spread over the run on any machine. Should
        # a run finish first, the remaining kills go to another.
        rng = random.Random(6)
        total = self.stored_bytes("calm")
        n_kills = n_runs = 0
        while n_kills < KILLS:
            n_runs += 1
            out, run = f"soaked-{n_runs}", None
            for point in sorted(rng.uniform(0, 0.8 * total) for _ in range(KILLS - n_kills)):
                run = run or self.start(*batch, "-j", rng.randint(1, 3), "--out", out, "--resume")
                self.wait_until(lambda: run.poll() is not None or
                                (self.stored_bytes(out) >= point and children(run.pid)))
                time.sleep(rng.uniform(0, 0.002))
                if run.poll() is not None:
                    break
                if rng.random() < 0.5:
                    run.kill()
                    run.communicate()
                    run = None
                elif runners := children(run.pid):
                    kill(rng.choice(runners))
                else:
                    continue
                n_kills += 1
            run = run or self.start(*batch, "--out", out, "--resume")
            summary, errors = run.communicate()
            self.assertEqual((run.returncode, summary.splitlines()[-1:]), (1, [calm]), errors)
            self.assert_same_runs("calm", out)
