"""The trait's methods for the convolution ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class ConvolutionOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("composite")
    def _convolve(
        self,
        x: P,
        weight: P,
        size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
        bias: P | None,
    ) -> P | None:
        """A batch convolved over any number of axes, with `size` windows along them.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite")
    def _convolve_transposed(
        self,
        y: P,
        weight: P,
        shape: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> P | None:
        """The gradient of `_convolve` at an input with spatial axes `shape`, given the result's, `y`.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("composite")
    def _convolve_weight(
        self,
        x: P,
        y: P,
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> P | None:
        """The gradient of `_convolve` at its weight, given the result's, `y`.

        None leaves the work to the API function's body.
        """
        return None

    @op_record("loops", batching="leading", shared={0: 4, 1: 5, 9: 4})
    @abstractmethod
    def _deformed_patches(
        self,
        x: P,
        offset: P,
        kernel_w: int,
        stride_h: int,
        stride_w: int,
        pad_h: int,
        pad_w: int,
        dilation_h: int,
        dilation_w: int,
        mask: P | None,
    ) -> P:
        """A bilinear sample for each of the K taps of each window, moved by `offset` and scaled by `mask`. Zeros lie around `x`."""

    @op_record("custom", batching="leading")
    @abstractmethod
    def _fold_patches(
        self,
        patches: P,
        shape: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> P:
        """Patches added up where they were read, as (batch, channels, *shape): `_patches` transposed."""

    @op_record("custom", batching="leading")
    @abstractmethod
    def _patches(
        self,
        x: P,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> P:
        """What each tap of each window reads, as (channels, taps, batch, *size). Padding reads as 0."""
