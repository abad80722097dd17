"""In a process of their own: one that has threads, as pytest's may, does not fork."""

import subprocess
import sys

from tests.scratch import ROOT

SETUP = """
import os, signal, time
from opgen import errors, workers
workers.core_count = lambda: 3
"""


def run(code):
    command = [sys.executable, "-c", SETUP + code]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)


def test_results_come_in_order_from_several_processes():
    done = run("""
results = workers.run_all([lambda n=n: (n, os.getpid(), time.sleep(0.002)) for n in range(600)])
print([n for n, _, _ in results] == list(range(600)), len({pid for _, pid, _ in results}) > 1)
print(workers.run_all([]))
""")
    assert done.stdout == "True True\n[]\n", done.stderr


def test_an_error_for_the_user_reaches_the_parent():
    done = run("""
def job():
    raise errors.SpecError("a.toml", 3, "wrong")
try:
    workers.run_all([job, job])
except errors.OpgenError as error:
    print(error)
""")
    assert done.stdout == "a.toml:3: wrong\n", done.stderr


def test_the_workers_of_a_killed_command_end():
    # `run` returns only when every process that has the output open has ended.
    done = run("""
parent = os.getpid()
workers.run_all([lambda: (os.kill(parent, signal.SIGKILL), time.sleep(600))] * 3)
""")
    assert done.returncode == -9
