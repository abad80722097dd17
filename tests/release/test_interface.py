"""A package that was generated for any version of the kernel interface runs, as it is."""

import importlib.util
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from framework.trait.packages import INTERFACE
from tests.release.interface import INTERFACES, ROOT, imports

VERSIONS = range(1, INTERFACE + 1)


def stored_imports(version):
    return zipfile.Path(INTERFACES / f"{version}.zip", "imports.txt").read_text().splitlines()


def test_a_new_name_needs_a_new_version():
    assert set(imports()) <= set(stored_imports(INTERFACE))


@pytest.mark.slow
@pytest.mark.parametrize("version", VERSIONS)
def test_every_name_is_there(version):
    for statement in stored_imports(version):
        if ".torch." not in statement or importlib.util.find_spec("torch"):
            exec(statement, {})


@pytest.mark.slow
@pytest.mark.parametrize("version", VERSIONS)
def test_a_stored_package_passes_its_own_tests(version, tmp_path):
    shutil.unpack_archive(INTERFACES / f"{version}.zip", tmp_path)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-k", "float32 and not huge"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
