"""Runs the end-to-end tests, a file to a process. An argument picks the files whose name has it."""

import concurrent.futures
import io
import os
import sys
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent


def run_file(name: str) -> tuple[int, int, int, str]:
    log = io.StringIO()
    suite = unittest.defaultTestLoader.discover(str(HERE), pattern=name)
    result = unittest.TextTestRunner(stream=log).run(suite)
    failed = len(result.failures) + len(result.errors)
    report = log.getvalue() if failed else ""
    report += "".join(f"skipped {test}: {why}\n" for test, why in result.skipped)
    skipped = len(result.skipped)
    return max(0, result.testsRun - failed - skipped), failed, skipped, report


def main() -> int:
    only = sys.argv[1] if len(sys.argv) > 1 else ""
    names = sorted(path.name for path in HERE.glob("test_*.py") if only in path.name)
    passed = failed = skipped = 0
    with concurrent.futures.ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for name, (ok, bad, left, report) in zip(names, pool.map(run_file, names)):
            print(f"{report}{name}: {'FAILED' if bad else 'ok'}", flush=True)
            passed, failed, skipped = passed + ok, failed + bad, skipped + left
    print(f"{passed} passed, {failed} failed" + (f", {skipped} skipped" if skipped else ""))
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
