"""`opgen init`: a complete working tree from the installed package."""

from __future__ import annotations

import contextlib
import shlex
import shutil
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

from opgen.bundle import installed_tree, tree_files
from opgen.errors import OpgenError


@contextlib.contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A folder to fill, whose contents then move into this new or empty one. A failure leaves none."""
    is_new = not folder.exists()
    try:
        if not is_new and (
            folder.is_file() or {p.name for p in folder.iterdir()} - {".git", ".venv"}
        ):
            raise OpgenError(f"{folder} is not an empty folder. Choose another, or empty it.")
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as staging:
            yield Path(staging)
            for entry in Path(staging).iterdir():
                entry.rename(folder / entry.name)
    except OSError as error:
        raise OpgenError(f"cannot fill {folder}: {error.strerror}.") from None
    finally:
        with contextlib.suppress(OSError):  # it is not empty
            if is_new:
                folder.rmdir()


def init_tree(folder: Path) -> int:
    """Copy the tree into a new or empty folder, and give the number of files."""
    with staged(folder) as staging:
        return copy_tree(installed_tree(), staging)


def copy_tree(source: Path, folder: Path) -> int:
    files = tree_files(source)
    for path in files:
        target = folder / path
        target.parent.mkdir(parents=True, exist_ok=True)
        # Not with its mode, as the installed copy may be read-only.
        shutil.copyfile(source / path, target)
        if (source / path).stat().st_mode & stat.S_IXUSR:
            target.chmod(target.stat().st_mode | 0o111)
    return len(files)


def next_steps(folder: Path, count: int) -> str:
    return (
        f"Made a tree of {count} files in {folder}. Next:\n"
        f"  cd {shlex.quote(str(folder))}\n"
        "  opgen new-op examples/specs/squareplus.toml --verify\n"
        "  pip install -e .   # so that `import framework` gives this tree's ops in any folder"
    )
