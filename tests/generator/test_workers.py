"""In a process of their own: one that has threads, as pytest's may, does not fork."""

import subprocess
import sys

from tests.scratch import ROOT

SETUP = """
import os, time
from opgen import workers
workers.core_count = lambda: 3
parent = os.getpid()
"""


def run(code):
    command = [sys.executable, "-c", SETUP + code]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)


def test_results_come_in_order_from_several_processes():
    done = run("""
results = workers.forked_map(lambda n: (n, os.getpid(), time.sleep(0.002)), range(600))
print([n for n, _, _ in results] == list(range(600)), len({pid for _, pid, _ in results}) > 1)
print(workers.forked_map(str, []))
""")
    assert done.stdout == "True True\n[]\n", done.stderr


def test_the_work_of_a_dead_worker_is_not_lost():
    done = run("""
def work(n):
    time.sleep(0.02)
    return n if os.getpid() == parent else os._exit(1)
print(workers.forked_map(work, range(6)))
""")
    assert done.stdout == "[0, 1, 2, 3, 4, 5]\n", done.stderr


def test_an_error_is_raised_once():
    done = run("workers.forked_map(lambda n: (time.sleep(0.02), 1 / (n - 1)), range(6))")
    assert done.returncode == 1 and done.stderr.count("ZeroDivisionError") == 1
