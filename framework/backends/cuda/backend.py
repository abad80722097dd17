"""The cuda backend, put together from its categories of kernels."""

from __future__ import annotations

from framework.backends.cuda.activation import ActivationKernels
from framework.backends.cuda.arithmetic import ArithmeticKernels
from framework.backends.cuda.axes import AxesKernels
from framework.backends.cuda.batch_statistics import BatchStatisticsKernels
from framework.backends.cuda.classification import ClassificationKernels
from framework.backends.cuda.comparison import ComparisonKernels
from framework.backends.cuda.creation import CreationKernels
from framework.backends.cuda.dispersion import DispersionKernels
from framework.backends.cuda.exponential import ExponentialKernels
from framework.backends.cuda.factorization import FactorizationKernels
from framework.backends.cuda.indexing import IndexingKernels
from framework.backends.cuda.joining import JoiningKernels
from framework.backends.cuda.layers import LayersKernels
from framework.backends.cuda.linalg import LinalgKernels
from framework.backends.cuda.logic import LogicKernels
from framework.backends.cuda.loss import LossKernels
from framework.backends.cuda.masking import MaskingKernels
from framework.backends.cuda.normalization import NormalizationKernels
from framework.backends.cuda.patches import PatchesKernels
from framework.backends.cuda.pooling import PoolingKernels
from framework.backends.cuda.ranges import RangesKernels
from framework.backends.cuda.reduction import ReductionKernels
from framework.backends.cuda.rounding import RoundingKernels
from framework.backends.cuda.runtime.storage import CudaStorage
from framework.backends.cuda.sampling import SamplingKernels
from framework.backends.cuda.scaling import ScalingKernels
from framework.backends.cuda.scan import ScanKernels
from framework.backends.cuda.selection import SelectionKernels
from framework.backends.cuda.sequences import SequencesKernels
from framework.backends.cuda.shape import ShapeKernels
from framework.backends.cuda.slicing import SlicingKernels
from framework.backends.cuda.slopes import SlopesKernels
from framework.backends.cuda.softmaxes import SoftmaxesKernels
from framework.backends.cuda.sorting import SortingKernels
from framework.backends.cuda.trigonometric import TrigonometricKernels
from framework.backends.cuda.updates import UpdatesKernels


class CudaBackend(
    ActivationKernels,
    ArithmeticKernels,
    AxesKernels,
    BatchStatisticsKernels,
    ClassificationKernels,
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
    NormalizationKernels,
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
    SoftmaxesKernels,
    SortingKernels,
    TrigonometricKernels,
    UpdatesKernels,
    CudaStorage,
):
    """Every op's kernel on the cuda backend."""

    name = "cuda"
