"""A build hook that puts a copy of the working tree into the wheel, for `opgen init`."""

from __future__ import annotations

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleTree(BuildHookInterface):  # type: ignore[misc]  # mypy does not follow hatchling
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        root = Path(self.root)
        # The build's environment cannot import opgen.
        bundle = runpy.run_path(str(root / "opgen" / "bundle.py"))
        for path in bundle["tree_files"](root):
            target = f"opgen/{bundle['BUNDLE_FOLDER']}/{path.as_posix()}"
            build_data["force_include"][str(root / path)] = target
