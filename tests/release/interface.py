"""`python -m tests.release.interface`: store a package, for later versions to keep running."""

import shutil
import sys
import tempfile
from pathlib import Path

from framework.trait.packages import INTERFACE
from opgen.tree import Tree
from tests.scratch import EXAMPLES, ROOT, Package

INTERFACES = Path(__file__).with_name("interfaces")
SPECS = [EXAMPLES / f"{name}.toml" for name in ("squareplus", "rms", "cumnorm", "standardize")]
SPECS += sorted(ROOT.glob("examples/mamba_ops/specs/*/*.toml"))


def imports():
    """Each statement that generated code may have, of those that name the framework."""
    tree = Tree(ROOT)
    tables = [tree.imports, *(backend.imports for backend in tree.backends.values())]
    return sorted({x for table in tables for x in table.values() if " framework" in x})


def main():
    if (INTERFACES / f"{INTERFACE}.zip").exists():
        sys.exit(f"Version {INTERFACE} is stored already. Raise INTERFACE.")
    with tempfile.TemporaryDirectory() as folder:
        package = Package(Path(folder, "stored_ops"))
        package.ok("new-op", *SPECS)
        (package.root / "imports.txt").write_text("\n".join(imports()), encoding="utf-8")
        for path in [*package.root.rglob("__pycache__"), *package.root.glob(".*/")]:
            shutil.rmtree(path)
        print(shutil.make_archive(INTERFACES / str(INTERFACE), "zip", package.root))


if __name__ == "__main__":
    main()
