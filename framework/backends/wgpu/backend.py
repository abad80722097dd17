"""The wgpu backend, put together from its categories of kernels."""

from __future__ import annotations

from framework.backends.wgpu.activation import ActivationKernels
from framework.backends.wgpu.arithmetic import ArithmeticKernels
from framework.backends.wgpu.axes import AxesKernels
from framework.backends.wgpu.batch_statistics import BatchStatisticsKernels
from framework.backends.wgpu.classification import ClassificationKernels
from framework.backends.wgpu.comparison import ComparisonKernels
from framework.backends.wgpu.creation import CreationKernels
from framework.backends.wgpu.dispersion import DispersionKernels
from framework.backends.wgpu.exponential import ExponentialKernels
from framework.backends.wgpu.factorization import FactorizationKernels
from framework.backends.wgpu.indexing import IndexingKernels
from framework.backends.wgpu.joining import JoiningKernels
from framework.backends.wgpu.layers import LayersKernels
from framework.backends.wgpu.linalg import LinalgKernels
from framework.backends.wgpu.logic import LogicKernels
from framework.backends.wgpu.loss import LossKernels
from framework.backends.wgpu.masking import MaskingKernels
from framework.backends.wgpu.normalization import NormalizationKernels
from framework.backends.wgpu.patches import PatchesKernels
from framework.backends.wgpu.pooling import PoolingKernels
from framework.backends.wgpu.ranges import RangesKernels
from framework.backends.wgpu.reduction import ReductionKernels
from framework.backends.wgpu.rounding import RoundingKernels
from framework.backends.wgpu.runtime.storage import WgpuStorage
from framework.backends.wgpu.sampling import SamplingKernels
from framework.backends.wgpu.scaling import ScalingKernels
from framework.backends.wgpu.scan import ScanKernels
from framework.backends.wgpu.selection import SelectionKernels
from framework.backends.wgpu.sequences import SequencesKernels
from framework.backends.wgpu.shape import ShapeKernels
from framework.backends.wgpu.slicing import SlicingKernels
from framework.backends.wgpu.slopes import SlopesKernels
from framework.backends.wgpu.softmaxes import SoftmaxesKernels
from framework.backends.wgpu.sorting import SortingKernels
from framework.backends.wgpu.trigonometric import TrigonometricKernels
from framework.backends.wgpu.updates import UpdatesKernels


class WgpuBackend(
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
    WgpuStorage,
):
    """Every op's kernel on the wgpu backend."""

    name = "wgpu"
