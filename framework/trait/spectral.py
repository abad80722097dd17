"""The trait's methods for the spectral ops."""

from __future__ import annotations

from abc import abstractmethod

from framework.trait.backend import Backend, P
from framework.trait.records import op_record


class SpectralOps(Backend[P]):
    """Each method takes arguments that its API function has checked."""

    @op_record("custom", batching="leading")
    @abstractmethod
    def _irfft(self, real: P, imaginary: P, n: int) -> P:
        """`n` times the real signal that has this Fourier transform along the last axis."""

    @op_record("custom", results=2, batching="leading")
    @abstractmethod
    def _rfft(self, x: P) -> tuple[P, P]:
        """The real and the imaginary parts of the Fourier transform along the last axis."""
