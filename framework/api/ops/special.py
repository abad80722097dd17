"""The special ops, as users call them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from framework.api import check
from framework.api.operands import unify
from framework.trait.kinds import Float

if TYPE_CHECKING:
    from framework.api.tensor import Tensor


def _erf_root(share: Tensor[Float] | float, tail: Tensor[Float] | float) -> Tensor[Float]:
    """The root of `erf(y) = share`, from that and `tail = 1 - share`, whichever has the more digits."""
    share, tail = unify("erf_root", Float, share, tail)
    return share.wrap(share.backend._erf_root(share.primitive, tail.primitive))


def digamma(x: Tensor[Float]) -> Tensor[Float]:
    """The slope of `lgamma`. It is NaN at the negative whole numbers.

    Formula:
        start = where(x < 0, 1 - x, x)
        # Ten steps up, the asymptotic series holds.
        z = start + 10
        r = 1 / (z * z)
        series = 1 / 12
        for coefficient in (-691 / 32760, 1 / 132, -1 / 240, 1 / 252, -1 / 120, 1 / 12):
            series = series * r + coefficient
        total = log(z) - 0.5 / z - series * r
        for k in range(9, -1, -1):
            total = total - 1 / (start + k)
        fraction = where(x < 0, x - round(x), 0.25)
        where(x < 0, where(fraction == 0, nan, total - pi * cos(pi * fraction) / sin(pi * fraction)), total)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 0.5])
        >>> fw.testing.assert_close(fw.digamma(x), [-0.577215665, -1.963510026])
    """
    check.kind("digamma", x, Float)
    return x.wrap(x.backend.digamma(x.primitive))


def entr(x: Tensor[Float]) -> Tensor[Float]:
    """`-x * log(x)`; 0 at 0, and -inf below it.

    Formula:
        where(x < 0, -inf, -xlogy(x, x))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 0.5])
        >>> fw.testing.assert_close(fw.entr(x), [0.0, 0.34657359])
    """
    check.kind("entr", x, Float)
    return x.wrap(x.backend.entr(x.primitive))


def erfcx(x: Tensor[Float]) -> Tensor[Float]:
    """`exp(x * x) * erfc(x)`, which does not underflow.

    Formula:
        size, below = where(x < 0, -x, x), where(x < 0, x, 0)
        # A Chebyshev fit of (size + 1/2) erfcx(size), with the half line mapped onto [-1, 1).
        q = 1 - 8 / (size + 4)
        fit = 4.827704112741432e-10
        for coefficient in (
            7.856076819159532e-10, -6.272412701927759e-09, -8.178691991062384e-09,
            5.341721463372293e-08, 3.5559562140052115e-08, -4.109010327406522e-07,
            1.4902980276613844e-07, 2.8536197868466286e-06, -5.612570177224829e-06,
            -1.2199058971039975e-05, 7.531155892581035e-05, -9.962850206092407e-05,
            -0.00037888685709194423, 0.0025159850162743474, -0.00809886698996213, 0.0185837577659216,
            -0.033165182910251834, 0.04686641749932586, -0.05051953301792647, 0.0340485271273431,
            0.007689826051305081, -0.06981055842028125, 0.6164975593127763,
        ):
            fit = fit * q + coefficient
        positive = fit / (size + 0.5)
        where(x < 0, 2 * exp(below * below) - positive, positive)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 10.0])
        >>> fw.testing.assert_close(fw.erfcx(x), [1.0, 0.056140993])
    """
    check.kind("erfcx", x, Float)
    return x.wrap(x.backend.erfcx(x.primitive))


def erfinv(x: Tensor[Float]) -> Tensor[Float]:
    """The inverse of `erf`, from -1 to 1.

    Formula:
        copysign(_erf_root(abs(x), 1 - abs(x)), x)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 0.5, 1.0])
        >>> fw.testing.assert_close(fw.erfinv(x), [0.0, 0.476936276, math.inf])
    """
    check.kind("erfinv", x, Float)
    return x.wrap(x.backend.erfinv(x.primitive))


def i0(x: Tensor[Float]) -> Tensor[Float]:
    """The modified Bessel function of the first kind and of order 0.

    Formula:
        root = exp(abs(x) / 2)
        where(isinf(root), inf, i0e(x) * root * root)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.i0(x), [1.0, 1.266065878])
    """
    check.kind("i0", x, Float)
    return x.wrap(x.backend.i0(x.primitive))


def i0e(x: Tensor[Float]) -> Tensor[Float]:
    """`i0(x) * exp(-abs(x))`, which does not overflow.

    Formula:
        size = abs(x)
        # The power series up to 18, and beyond it the asymptotic one.
        small, large = where(size < 18, x, 0), where(size < 18, 18, size)
        t, r = small * small / 4, 1 / large
        near, far = 1.0, 1.0
        for k in range(34, 0, -1):
            near = 1 + near * (t * (1 / (k * k)))
        for k in range(22, 0, -1):
            far = 1 + far * (r * ((2 * k - 1) ** 2 / (8 * k)))
        where(size < 18, near * exp(-abs(small)), far * rsqrt(large) / sqrt(2 * pi))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.i0e(x), [1.0, 0.465759608])
    """
    check.kind("i0e", x, Float)
    return x.wrap(x.backend.i0e(x.primitive))


def i1(x: Tensor[Float]) -> Tensor[Float]:
    """The modified Bessel function of the first kind and of order 1.

    Formula:
        root = exp(abs(x) / 2)
        where(isinf(root), copysign(inf, x), i1e(x) * root * root)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.i1(x), [0.0, 0.565159104])
    """
    check.kind("i1", x, Float)
    return x.wrap(x.backend.i1(x.primitive))


def i1e(x: Tensor[Float]) -> Tensor[Float]:
    """`i1(x) * exp(-abs(x))`, which does not overflow.

    Formula:
        size = abs(x)
        # The power series up to 18, and beyond it the asymptotic one.
        small, large = where(size < 18, x, 0), where(size < 18, 18, size)
        t, r = small * small / 4, 1 / large
        near, far = 1.0, 1.0
        for k in range(34, 0, -1):
            near = 1 + near * (t * (1 / (k * (k + 1))))
        for k in range(22, 0, -1):
            far = 1 + far * (r * (((2 * k - 1) ** 2 - 4) / (8 * k)))
        where(size < 18, near * small / 2 * exp(-abs(small)), sign(x) * far * rsqrt(large) / sqrt(2 * pi))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.i1e(x), [0.0, 0.207910415])
    """
    check.kind("i1e", x, Float)
    return x.wrap(x.backend.i1e(x.primitive))


def lgamma(x: Tensor[Float]) -> Tensor[Float]:
    """The logarithm of the gamma function's magnitude.

    Formula:
        size = abs(x)
        # Below 8, steps of 1 lead to within 1/2 of 2, where a Chebyshev fit of lgamma(2 + t) / t holds.
        steps = floor(minimum(size, 8) + 0.5)
        t = minimum(size, 8) - steps
        fit = 2.7475390051909663e-07
        for coefficient in (
            -5.811277768921246e-07, 9.242852225162277e-07, -1.9743106888421067e-06,
            4.3828545383846665e-06, -9.45628851510172e-06, 2.050601970174762e-05,
            -4.4923727564247656e-05, 9.945761692157133e-05, -0.00022315497746292723,
            0.0005096695196526673, -0.0011927539009983087, 0.002890510330865901, -0.007385551028935545,
            0.02058080842778338, -0.06735230105319563, 0.3224670334241132, 0.42278433509846713,
        ):
            fit = fit * t + coefficient
        product = ones_like(x)
        for k in range(2, 8):
            product = where(steps > k, product * (t + k), product)
        near = t * fit + where(steps > 1, log(product), -log1p(t)) - where(steps == 0, log(size), 0)
        # Beyond, Stirling's series.
        r = 1 / (size * size)
        series = 1 / 156
        for coefficient in (-691 / 360360, 1 / 1188, -1 / 1680, 1 / 1260, -1 / 360, 1 / 12):
            series = series * r + coefficient
        far = (size - 0.5) * (log(size) - 1) + (log(2 * pi) - 1) / 2 + series / size
        positive = where(size < 8, near, far)
        reflected = log(pi) - log(size) - log(abs(sin(pi * (x - round(x))))) - positive
        where(isinf(x), inf, where(x < 0, reflected, positive))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([1.0, 2.0, 4.0, 0.0])
        >>> fw.testing.assert_close(fw.lgamma(x), [0.0, 0.0, 1.791759469, math.inf])
    """
    check.kind("lgamma", x, Float)
    return x.wrap(x.backend.lgamma(x.primitive))


def log_ndtr(x: Tensor[Float]) -> Tensor[Float]:
    """`log(ndtr(x))`, which does not underflow.

    Formula:
        t = x * sqrt(0.5)
        low, high = where(t < 0, t, 0), where(t < 0, 0, t)
        where(t < 0, log(0.5 * erfcx(-low)) - low * low, log1p(-0.5 * erfc(high)))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, -40.0])
        >>> fw.testing.assert_close(fw.log_ndtr(x), [-0.693147181, -804.608442])
    """
    check.kind("log_ndtr", x, Float)
    return x.wrap(x.backend.log_ndtr(x.primitive))


def ndtr(x: Tensor[Float]) -> Tensor[Float]:
    """The probability that a standard normal number is below `x`.

    Formula:
        0.5 * erfc(x * -sqrt(0.5))

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 1.0])
        >>> fw.testing.assert_close(fw.ndtr(x), [0.5, 0.841344746])
    """
    check.kind("ndtr", x, Float)
    return x.wrap(x.backend.ndtr(x.primitive))


def ndtri(x: Tensor[Float]) -> Tensor[Float]:
    """The inverse of `ndtr`, from 0 to 1.

    Formula:
        copysign(sqrt(2) * _erf_root(abs(2 * x - 1), 2 * minimum(x, 1 - x)), x - 0.5)

    Args:
        x: A tensor of kind Float.

    Example:
        >>> import math
        >>> import framework as fw
        >>> x = fw.tensor([0.5, 0.975, 0.0])
        >>> fw.testing.assert_close(fw.ndtri(x), [0.0, 1.959963985, -math.inf])
    """
    check.kind("ndtri", x, Float)
    return x.wrap(x.backend.ndtri(x.primitive))


def xlog1py(x: Tensor[Float] | float, y: Tensor[Float] | float) -> Tensor[Float]:
    """`x * log1p(y)`, but 0 where `x` is 0 and `y` is not NaN.

    Formula:
        where((x == 0) & ~isnan(y), 0, x * log1p(y))

    Args:
        x: A tensor of kind Float, or a number.
        y: A tensor of kind Float, or a number.

    Example:
        >>> import framework as fw
        >>> x = fw.tensor([0.0, 2.0])
        >>> y = fw.tensor([-1.0, 1.0])
        >>> fw.testing.assert_close(fw.xlog1py(x, y), [0.0, 1.386294361])
    """
    x, y = unify("xlog1py", Float, x, y)
    return x.wrap(x.backend.xlog1py(x.primitive, y.primitive))
