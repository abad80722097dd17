"""Tensor ops with gradients, for opgen's `framework` and, through `framework.to_torch`, for PyTorch."""

try:
    from framework.trait.packages import check_interface
except ImportError as error:
    raise ImportError(
        "mamba_ops needs the `framework` that opgen installs, and it is missing or too old. "
        "Run: pip install git+URL, with the URL of opgen's repository"
    ) from error

check_interface("mamba_ops", 1)
from mamba_ops.ops.normalization import gated_norm as gated_norm
from mamba_ops.ops.sequences import selective_scan as selective_scan
