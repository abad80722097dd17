"""Random uses of each operator, for `differential`. Each module adds its own to TRIALS."""

from tests.onnx.trials import arithmetic, layers, shapes, signals
from tests.onnx.trials.dice import TRIALS, Dice

__all__ = ["TRIALS", "Dice", "arithmetic", "layers", "shapes", "signals"]
