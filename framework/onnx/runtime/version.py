"""The version of converted source."""

# Goes up when `convert` starts to write something that an earlier release could not run.
FORMAT_VERSION = 2


def require_version(version: int) -> None:
    """The first thing that a converted model does, so that it fails here and not on a new name."""
    if version > FORMAT_VERSION:
        raise ImportError(
            f"this converted model has format version {version}, but this release reads up to "
            f"{FORMAT_VERSION}; upgrade opgen, or convert the model again"
        )
