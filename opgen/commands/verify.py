"""`opgen verify`: run ops' tests."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Sequence

from opgen.sites import sites_of
from opgen.spec.op import Op
from opgen.tree import Tree


def verify(tree: Tree, ops: Sequence[Op]) -> bool:
    paths = [str(sites_of(tree)["tests"].path(op.category, op.name)) for op in ops]
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", *paths]
    return subprocess.run(command, cwd=tree.root, check=False).returncode == 0
