"""A clean environment outside the checkout, with opgen installed as a user would have it."""

import os
import shutil
import stat
import subprocess
import sys
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

from opgen.bundle import tree_files

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))

# Without these, root is held to the modes of files as any other user is. Unlike `nobody`, it can
# still reach an interpreter under /root.
_OVERRIDES = "-dac_override,-dac_read_search,-fowner"
_UNPRIVILEGED = ("setpriv", f"--bounding-set={_OVERRIDES}", f"--inh-caps={_OVERRIDES}")


def run(*command, **options):
    """The output of a command that must succeed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == 0, f"{' '.join(words)}\n{done.stdout}{done.stderr}"
    return done.stdout


def uv(*args, **options):
    return run(sys.executable, "-m", "uv", "--quiet", *args, **options)


def copy_tree(target):
    for path in tree_files(ROOT):
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, target / path)
    return target


def git_url_of_the_tree(folder):
    git = [
        "git",
        "-C",
        copy_tree(folder),
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.com",
    ]
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--no-verify", "--message", "The tree")
    return f"git+{folder.as_uri()}"


def lower_bound(requirement):
    bounds = [each.version for each in Requirement(requirement).specifier if each.operator == ">="]
    assert len(bounds) == 1, f"{requirement!r} in pyproject.toml needs a lower bound, with >="
    return bounds[0]


def pins(requirements, path):
    """Write constraints that hold each requirement at its lower bound."""
    path.write_text("".join(f"{Requirement(r).name}=={lower_bound(r)}\n" for r in requirements))
    return path


class Installation:
    """`source` is what `pip install` takes. The commands see nothing of the checkout."""

    def __init__(self, folder, python, source, *, pip=False, lowest=False):
        self.folder = folder
        self.venv, self.home, self.tree = folder / "venv", folder / "home", folder / "my tree"
        self.python = self.venv / "bin" / "python"
        self.home.mkdir()
        self._prefix = ()
        self._variables = {
            "HOME": str(self.home),
            "PATH": os.pathsep.join([str(self.venv / "bin"), os.defpath]),
            # Or every process would compile NumPy, SciPy and Numba from source again.
            "PYTHONPYCACHEPREFIX": "" if pip else str(folder / "bytecode"),
        }
        pinned = PYPROJECT["project"]["dependencies"] if lowest else []
        arguments = ["--constraint", pins(pinned, folder / "pins.txt"), source]
        if pip:
            run(python, "-m", "venv", self.venv)
            run(self.python, "-m", "pip", "install", *arguments, cwd=folder)
        else:
            uv("venv", "--python", python, self.venv, cwd=folder)
            # Copies, because the modes of hard links are shared with uv's cache.
            uv(
                "pip",
                "install",
                "--python",
                self.python,
                "--link-mode=copy",
                *arguments,
                cwd=folder,
            )

    def make_read_only(self):
        """The environment, and the home folder too."""
        for path in (self.home, self.venv, *self.venv.rglob("*")):
            if not path.is_symlink():
                path.chmod(stat.S_IMODE(path.stat().st_mode) & ~0o222)
        self._prefix = _UNPRIVILEGED if os.geteuid() == 0 else ()

    def run(self, *command, cwd=None, **variables):
        return run(*self._prefix, *command, cwd=cwd or self.tree, env=self._variables | variables)
