"""The Tensor class: its state, Python's protocols, and each op bound as a method."""

from __future__ import annotations

import builtins
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, overload
from weakref import ref

from framework.api import (
    check,
    habits,
    indexing,
    interop,
    operands,
    operators,
    printing,
    receivers,
    tracking,
)
from framework.api import functional as F
from framework.api.donation import donate
from framework.api.kinds import Bool, Float, Int, Kind
from framework.api.operators import augmented, reflected
from framework.trait.dtypes import DType, Shape, code_of
from framework.trait.kinds import KIND_OF_CODE

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    from framework.trait.backend import Backend

    K = TypeVar("K", bound=Kind, default=Float)
else:
    from typing import TypeVar

    K = TypeVar("K", bound=Kind)

_allocate = object.__new__


class Tensor(habits.Habits, Generic[K]):
    """An array of kind `K` on some backend. Make one with `fw.tensor` or a creation op.

    A tensor is a value: no op changes one. `x[i] = v` gives the object `x` new contents and leaves
    every other tensor as it was, so it raises where `x` is a view of one that is still in use.
    """

    __slots__ = ("__weakref__", "backend", "dtype", "primitive", "shape", "sources")

    backend: Backend[Any]
    primitive: Any
    dtype: DType
    shape: Shape
    sources: tuple[ref[Tensor[Any]], ...]  # the tensors that it is a view of

    def __init__(self, backend: Backend[Any], primitive: Any = None) -> None:
        if primitive is None or not hasattr(backend, "dtype_of"):
            raise TypeError("make a tensor with fw.tensor(data), or an op such as fw.zeros(2, 3)")
        self.backend = backend
        self.primitive = primitive
        self.sources = ()
        if backend.has_array_attributes:
            self.dtype, self.shape = primitive.dtype, primitive.shape
        else:
            self.dtype, self.shape = backend.dtype_of(primitive), backend.shape_of(primitive)

    def wrap(self, primitive: Any) -> Tensor[Any]:
        """For an op's API function: the tensor for a result of this tensor's backend."""
        backend = self.backend
        if backend.recorder is not None:
            lowered: Tensor[Any] = backend.recorder.lower(primitive)
            return lowered
        # As `__init__`, whose call would be a tenth of a small op's time.
        result: Tensor[Any] = _allocate(Tensor)
        result.backend = backend
        result.primitive = primitive
        result.sources = ()
        if backend.has_array_attributes:
            result.dtype = primitive.dtype
            result.shape = primitive.shape
        else:
            result.dtype = backend.dtype_of(primitive)
            result.shape = backend.shape_of(primitive)
        return result

    def wrap_all(self, primitives: Iterable[Any]) -> tuple[Any, ...]:
        """The tensors for several results of this tensor's backend."""
        return tuple(map(self.wrap, primitives))

    def clone(self) -> Tensor[K]:
        """A new tensor with the same values, through which gradients flow. No data is copied."""
        if self.backend.recorder is None:
            return operands.alias(self, self.backend.base)
        passed_on: Tensor[K] = self.backend.recorder.clone(self)
        return passed_on

    @property
    def ndim(self) -> builtins.int:
        return len(self.shape)

    @property
    def kind(self) -> type[Kind]:
        return KIND_OF_CODE[code_of(self.dtype)]

    @property
    def T(self) -> Tensor[K]:
        """The tensor with its axes reversed."""
        return F.permute(self, range(self.ndim - 1, -1, -1))

    @property
    def mT(self) -> Tensor[K]:
        """The tensor with its last two axes swapped."""
        return F.transpose(self, -2, -1)

    def numel(self) -> builtins.int:
        """The number of elements."""
        return math.prod(self.shape)

    def dim(self) -> builtins.int:
        """`ndim`, as PyTorch also spells it."""
        return len(self.shape)

    @overload
    def size(self) -> Shape: ...
    @overload
    def size(self, dim: builtins.int) -> builtins.int: ...
    def size(self, dim: builtins.int | None = None) -> Shape | builtins.int:
        """The shape, or the size of one axis."""
        if dim is None:
            return self.shape
        if not self.shape:
            raise IndexError(f"size: a 0-d tensor has no dim {dim!r}")
        return self.shape[check.dim("size", dim, len(self.shape))]

    def view(self, *shape: builtins.int | Sequence[builtins.int]) -> Tensor[K]:
        """`reshape`, as PyTorch also spells it. It works on any layout."""
        return F.reshape(self, *shape)

    def contiguous(self) -> Tensor[K]:
        """`clone`, for code from PyTorch. Every op here takes any layout."""
        return self.clone()

    def float(self) -> Tensor[Float]:
        """The values as float32."""
        return F.cast(self, Float)

    def int(self) -> Tensor[Int]:
        """The values as the backend's widest signed integers, rounded towards zero."""
        return F.cast(self, Int)

    def bool(self) -> Tensor[Bool]:
        """Where the values are not zero."""
        return F.cast(self, Bool)

    def __len__(self) -> builtins.int:
        if not self.shape:
            raise TypeError("a 0-d tensor has no length")
        return self.shape[0]

    def __iter__(self) -> Iterator[Tensor[K]]:
        if not self.shape:
            raise TypeError("cannot iterate over a 0-d tensor")
        return iter(F.unbind(self))

    def __contains__(self, value: Any) -> builtins.bool:
        return builtins.bool(F.any(F.eq(self, value)))

    # Gradients.
    require_grad = tracking.require_grad
    requires_grad = property(tracking.requires_grad, habits.refuse_tracking_flag)
    detach = tracking.detach
    backward = tracking.backward
    to_backend = tracking.to_backend
    donate = donate

    # Python, NumPy and other libraries.
    numpy = interop.to_numpy
    tolist = interop.tolist
    item = interop.item
    __float__ = interop.to_float
    __int__ = interop.to_int
    __index__ = interop.to_index
    __bool__ = interop.to_bool
    __array__ = interop.to_array
    __array_function__ = interop.array_function
    __array_ufunc__ = None  # so that `array + tensor` reaches our operators
    __dlpack__ = interop.to_dlpack
    __dlpack_device__ = interop.dlpack_device
    __reduce__ = interop.reduce_for_pickle
    __copy__ = clone
    __deepcopy__ = interop.deep_copy
    __repr__ = printing.describe
    __format__ = printing.format_value
    __hash__ = object.__hash__
    __getitem__ = indexing.read
    __setitem__ = indexing.assign

    # Operators.
    __add__ = operators.numeric(F._add)
    __radd__ = operators.numeric(reflected(F._add))
    __iadd__ = operators.numeric(augmented(F._add))
    __sub__ = operators.numeric(F._sub)
    __rsub__ = operators.numeric(reflected(F._sub))
    __isub__ = operators.numeric(augmented(F._sub))
    __mul__ = operators.numeric(F.mul)
    __rmul__ = operators.numeric(reflected(F.mul))
    __imul__ = operators.numeric(augmented(F.mul))
    __truediv__ = operators.floating(operators.divide)
    __rtruediv__ = operators.floating(reflected(operators.divide))
    __itruediv__ = operators.floating(augmented(operators.divide))
    __floordiv__ = operators.numeric(F.floor_divide)
    __rfloordiv__ = operators.numeric(reflected(F.floor_divide))
    __ifloordiv__ = operators.numeric(augmented(F.floor_divide))
    __mod__ = operators.numeric(F.remainder)
    __rmod__ = operators.numeric(reflected(F.remainder))
    __imod__ = operators.numeric(augmented(F.remainder))
    __pow__ = operators.numeric(operators.power)
    __rpow__ = operators.numeric(reflected(operators.power))
    __ipow__ = operators.numeric(augmented(operators.power))
    __and__ = operators.bitwise(F.bitwise_and)
    __rand__ = operators.bitwise(reflected(F.bitwise_and))
    __iand__ = operators.bitwise(augmented(F.bitwise_and))
    __or__ = operators.bitwise(F.bitwise_or)
    __ror__ = operators.bitwise(reflected(F.bitwise_or))
    __ior__ = operators.bitwise(augmented(F.bitwise_or))
    __xor__ = operators.bitwise(F.bitwise_xor)
    __rxor__ = operators.bitwise(reflected(F.bitwise_xor))
    __ixor__ = operators.bitwise(augmented(F.bitwise_xor))
    __lshift__ = operators.bitwise(F.bitwise_left_shift)
    __rlshift__ = operators.bitwise(reflected(F.bitwise_left_shift))
    __ilshift__ = operators.bitwise(augmented(F.bitwise_left_shift))
    __rshift__ = operators.bitwise(F.bitwise_right_shift)
    __rrshift__ = operators.bitwise(reflected(F.bitwise_right_shift))
    __irshift__ = operators.bitwise(augmented(F.bitwise_right_shift))
    __matmul__ = F.matmul
    __rmatmul__ = reflected(F.matmul)
    __imatmul__ = augmented(F.matmul)
    __neg__ = receivers.on_numeric(F.neg)
    __pos__ = clone
    __abs__ = receivers.on_numeric(F.abs)
    __invert__ = receivers.on_int_or_bool(F.bitwise_not)
    __lt__ = F.lt
    __le__ = F.le
    __gt__ = F.gt
    __ge__ = F.ge
    __eq__ = operators.equal  # type: ignore[assignment]  # elementwise, as in NumPy
    __ne__ = operators.not_equal  # type: ignore[assignment]

    # The ops, which `opgen new-op` keeps sorted.
    abs = receivers.on_numeric(F.abs)
    acos = F.acos
    acosh = F.acosh
    adaptive_avg_pool1d = F.adaptive_avg_pool1d
    adaptive_avg_pool2d = F.adaptive_avg_pool2d
    adaptive_avg_pool3d = F.adaptive_avg_pool3d
    adaptive_max_pool1d = F.adaptive_max_pool1d
    adaptive_max_pool2d = F.adaptive_max_pool2d
    adaptive_max_pool3d = F.adaptive_max_pool3d
    add = F.add
    addmm = F.addmm
    affine_grid = F.affine_grid
    all = F.all
    amax = F.amax
    amin = F.amin
    aminmax = F.aminmax
    any = F.any
    argmax = F.argmax
    argmin = F.argmin
    argsort = F.argsort
    argwhere = F.argwhere
    asin = F.asin
    asinh = F.asinh
    atan = F.atan
    atan2 = F.atan2
    atanh = F.atanh
    avg_pool1d = F.avg_pool1d
    avg_pool2d = F.avg_pool2d
    avg_pool3d = F.avg_pool3d
    baddbmm = F.baddbmm
    batch_norm = F.batch_norm
    bernoulli = F.bernoulli
    binary_cross_entropy = F.binary_cross_entropy
    binary_cross_entropy_with_logits = F.binary_cross_entropy_with_logits
    bincount = F.bincount
    bitwise_and = F.bitwise_and
    bitwise_left_shift = F.bitwise_left_shift
    bitwise_not = receivers.on_int_or_bool(F.bitwise_not)
    bitwise_or = F.bitwise_or
    bitwise_right_shift = F.bitwise_right_shift
    bitwise_xor = F.bitwise_xor
    bmm = receivers.on_numeric(F.bmm)
    broadcast_to = F.broadcast_to
    bucketize = receivers.on_numeric(F.bucketize)
    cast = F.cast
    cdist = F.cdist
    ceil = receivers.on_numeric(F.ceil)
    celu = F.celu
    cholesky = F.cholesky
    cholesky_solve = F.cholesky_solve
    chunk = F.chunk
    clamp = F.clamp
    conv1d = F.conv1d
    conv2d = F.conv2d
    conv3d = F.conv3d
    conv_transpose1d = F.conv_transpose1d
    conv_transpose2d = F.conv_transpose2d
    conv_transpose3d = F.conv_transpose3d
    copysign = F.copysign
    cos = F.cos
    cosh = F.cosh
    cosine_embedding_loss = F.cosine_embedding_loss
    cosine_similarity = F.cosine_similarity
    count_nonzero = F.count_nonzero
    cov = F.cov
    cross = receivers.on_numeric(F.cross)
    cross_entropy = F.cross_entropy
    ctc_loss = F.ctc_loss
    cummax = F.cummax
    cummin = F.cummin
    cumprod = F.cumprod
    cumsum = F.cumsum
    deform_conv2d = F.deform_conv2d
    deg2rad = F.deg2rad
    det = F.det
    diag = F.diag
    diag_embed = F.diag_embed
    diagonal = F.diagonal
    diff = F.diff
    digamma = F.digamma
    div = F.div
    dot = receivers.on_numeric(F.dot)
    dropout = F.dropout
    eigh = F.eigh
    eigvalsh = F.eigvalsh
    elu = F.elu
    embedding = F.embedding
    embedding_bag = F.embedding_bag
    entr = F.entr
    eq = F.eq
    erf = F.erf
    erfc = F.erfc
    erfcx = F.erfcx
    erfinv = F.erfinv
    exp = F.exp
    exp2 = F.exp2
    expand = F.expand
    expm1 = F.expm1
    flatten = F.flatten
    flip = F.flip
    floor = receivers.on_numeric(F.floor)
    floor_divide = F.floor_divide
    fmax = F.fmax
    fmin = F.fmin
    fmod = F.fmod
    fold = F.fold
    frac = F.frac
    full_like = F.full_like
    gather = F.gather
    gaussian_nll_loss = F.gaussian_nll_loss
    gcd = F.gcd
    ge = F.ge
    gelu = F.gelu
    glu = F.glu
    grid_sample = F.grid_sample
    group_norm = F.group_norm
    gt = F.gt
    gumbel_softmax = F.gumbel_softmax
    hardshrink = F.hardshrink
    hardsigmoid = F.hardsigmoid
    hardswish = F.hardswish
    hardtanh = F.hardtanh
    heaviside = F.heaviside
    histc = F.histc
    huber_loss = F.huber_loss
    hypot = F.hypot
    i0 = F.i0
    i0e = F.i0e
    i1 = F.i1
    i1e = F.i1e
    index_add = F.index_add
    index_copy = F.index_copy
    index_fill = F.index_fill
    index_select = F.index_select
    inner = receivers.on_numeric(F.inner)
    instance_norm = F.instance_norm
    interpolate = F.interpolate
    inv = F.inv
    irfft = F.irfft
    isclose = F.isclose
    isfinite = F.isfinite
    isin = receivers.on_numeric(F.isin)
    isinf = F.isinf
    isnan = F.isnan
    istft = F.istft
    kl_div = F.kl_div
    kron = receivers.on_numeric(F.kron)
    kthvalue = receivers.on_numeric(F.kthvalue)
    l1_loss = F.l1_loss
    layer_norm = F.layer_norm
    lcm = F.lcm
    le = F.le
    leaky_relu = F.leaky_relu
    lerp = F.lerp
    lgamma = F.lgamma
    linear = F.linear
    local_response_norm = F.local_response_norm
    log = F.log
    log10 = F.log10
    log1p = F.log1p
    log2 = F.log2
    log_ndtr = F.log_ndtr
    log_softmax = F.log_softmax
    logaddexp = F.logaddexp
    logcumsumexp = F.logcumsumexp
    logical_and = F.logical_and
    logical_not = F.logical_not
    logical_or = F.logical_or
    logical_xor = F.logical_xor
    logit = F.logit
    logsigmoid = F.logsigmoid
    logsumexp = F.logsumexp
    lstsq = F.lstsq
    lt = F.lt
    margin_ranking_loss = F.margin_ranking_loss
    masked_fill = F.masked_fill
    masked_scatter = F.masked_scatter
    masked_select = F.masked_select
    matmul = receivers.on_numeric(F.matmul)
    matrix_exp = F.matrix_exp
    matrix_norm = F.matrix_norm
    matrix_power = receivers.on_numeric(F.matrix_power)
    max = F.max
    max_pool1d = F.max_pool1d
    max_pool2d = F.max_pool2d
    max_pool3d = F.max_pool3d
    max_unpool2d = F.max_unpool2d
    maximum = F.maximum
    mean = F.mean
    median = F.median
    min = F.min
    minimum = F.minimum
    mish = F.mish
    mm = receivers.on_numeric(F.mm)
    mode = F.mode
    movedim = F.movedim
    mse_loss = F.mse_loss
    mul = F.mul
    multinomial = F.multinomial
    mv = receivers.on_numeric(F.mv)
    nan_to_num = F.nan_to_num
    nanmean = F.nanmean
    nansum = F.nansum
    narrow = F.narrow
    ndtr = F.ndtr
    ndtri = F.ndtri
    ne = F.ne
    neg = receivers.on_numeric(F.neg)
    nll_loss = F.nll_loss
    nms = F.nms
    nonzero = F.nonzero
    normal = F.normal
    normalize = F.normalize
    one_hot = F.one_hot
    ones_like = F.ones_like
    outer = receivers.on_numeric(F.outer)
    pad = F.pad
    pairwise_distance = F.pairwise_distance
    permute = F.permute
    pinv = F.pinv
    pixel_shuffle = F.pixel_shuffle
    pixel_unshuffle = F.pixel_unshuffle
    poisson_nll_loss = F.poisson_nll_loss
    pow = F.pow
    prelu = F.prelu
    prod = F.prod
    qr = F.qr
    quantile = F.quantile
    rad2deg = F.rad2deg
    rand_like = F.rand_like
    randn_like = F.randn_like
    reciprocal = F.reciprocal
    relu = receivers.on_numeric(F.relu)
    relu6 = F.relu6
    remainder = F.remainder
    repeat = F.repeat
    repeat_interleave = F.repeat_interleave
    reshape = F.reshape
    rfft = F.rfft
    rms_norm = F.rms_norm
    roi_align = F.roi_align
    roll = F.roll
    rot90 = F.rot90
    rotate_pairs = F.rotate_pairs
    round = receivers.on_numeric(F.round)
    rsqrt = F.rsqrt
    scaled_dot_product_attention = F.scaled_dot_product_attention
    scatter = F.scatter
    scatter_add = F.scatter_add
    scatter_reduce = F.scatter_reduce
    searchsorted = receivers.on_numeric(F.searchsorted)
    select = F.select
    selu = F.selu
    sigmoid = F.sigmoid
    sign = receivers.on_numeric(F.sign)
    signbit = receivers.on_numeric(F.signbit)
    silu = F.silu
    sin = F.sin
    sinc = F.sinc
    sinh = F.sinh
    slogdet = F.slogdet
    smooth_l1_loss = F.smooth_l1_loss
    softmax = F.softmax
    softmin = F.softmin
    softplus = F.softplus
    softshrink = F.softshrink
    softsign = F.softsign
    solve = F.solve
    solve_triangular = F.solve_triangular
    sort = F.sort
    split = F.split
    sqrt = F.sqrt
    square = receivers.on_numeric(F.square)
    squeeze = F.squeeze
    std = F.std
    std_mean = F.std_mean
    stft = F.stft
    sub = F.sub
    sum = F.sum
    svd = F.svd
    svdvals = F.svdvals
    take = F.take
    take_along_dim = F.take_along_dim
    tan = F.tan
    tanh = F.tanh
    tanhshrink = F.tanhshrink
    tensor_split = F.tensor_split
    tensordot = receivers.on_numeric(F.tensordot)
    threshold = F.threshold
    tile = F.tile
    topk = receivers.on_numeric(F.topk)
    trace = receivers.on_numeric(F.trace)
    transpose = F.transpose
    tril = F.tril
    triplet_margin_loss = F.triplet_margin_loss
    triu = F.triu
    trunc = receivers.on_numeric(F.trunc)
    unbind = F.unbind
    unflatten = F.unflatten
    unfold = F.unfold
    unique = F.unique
    unsqueeze = F.unsqueeze
    var = F.var
    var_mean = F.var_mean
    vecdot = F.vecdot
    vector_norm = F.vector_norm
    where = F.where
    xlog1py = F.xlog1py
    xlogy = F.xlogy
    zeros_like = F.zeros_like
