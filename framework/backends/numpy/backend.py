"""The numpy backend, put together from its categories of kernels."""

from __future__ import annotations

from framework.backends.host import HostStorage
from framework.backends.numpy.activation import ActivationKernels
from framework.backends.numpy.arithmetic import ArithmeticKernels
from framework.backends.numpy.axes import AxesKernels
from framework.backends.numpy.batch_statistics import BatchStatisticsKernels
from framework.backends.numpy.comparison import ComparisonKernels
from framework.backends.numpy.creation import CreationKernels
from framework.backends.numpy.dispersion import DispersionKernels
from framework.backends.numpy.exponential import ExponentialKernels
from framework.backends.numpy.factorization import FactorizationKernels
from framework.backends.numpy.indexing import IndexingKernels
from framework.backends.numpy.joining import JoiningKernels
from framework.backends.numpy.layers import LayersKernels
from framework.backends.numpy.linalg import LinalgKernels
from framework.backends.numpy.logic import LogicKernels
from framework.backends.numpy.loss import LossKernels
from framework.backends.numpy.masking import MaskingKernels
from framework.backends.numpy.patches import PatchesKernels
from framework.backends.numpy.pooling import PoolingKernels
from framework.backends.numpy.ranges import RangesKernels
from framework.backends.numpy.reduction import ReductionKernels
from framework.backends.numpy.rounding import RoundingKernels
from framework.backends.numpy.sampling import SamplingKernels
from framework.backends.numpy.scaling import ScalingKernels
from framework.backends.numpy.scan import ScanKernels
from framework.backends.numpy.selection import SelectionKernels
from framework.backends.numpy.sequences import SequencesKernels
from framework.backends.numpy.shape import ShapeKernels
from framework.backends.numpy.slicing import SlicingKernels
from framework.backends.numpy.slopes import SlopesKernels
from framework.backends.numpy.sorting import SortingKernels
from framework.backends.numpy.trigonometric import TrigonometricKernels


class NumpyBackend(
    ActivationKernels,
    ArithmeticKernels,
    AxesKernels,
    BatchStatisticsKernels,
    ComparisonKernels,
    CreationKernels,
    DispersionKernels,
    ExponentialKernels,
    FactorizationKernels,
    IndexingKernels,
    JoiningKernels,
    LayersKernels,
    LinalgKernels,
    LogicKernels,
    LossKernels,
    MaskingKernels,
    PatchesKernels,
    PoolingKernels,
    RangesKernels,
    ReductionKernels,
    RoundingKernels,
    SamplingKernels,
    ScalingKernels,
    ScanKernels,
    SelectionKernels,
    SequencesKernels,
    ShapeKernels,
    SlicingKernels,
    SlopesKernels,
    SortingKernels,
    TrigonometricKernels,
    HostStorage,
):
    """Plain array code: the reference that the other backends are compared with."""

    name = "numpy"
