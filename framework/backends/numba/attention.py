"""The numba kernels for the attention ops."""

from __future__ import annotations

from framework.backends.numba.loops.attention import attention, attention_backward
from framework.trait.backend import Backend
from framework.trait.dtypes import Array


class AttentionKernels(Backend[Array]):
    """The numba backend's share of the trait for these ops."""

    def _attention(
        self,
        query: Array,
        key: Array,
        value: Array,
        scale: float,
        is_causal: bool,
        mask: Array | None,
    ) -> Array | None:
        inputs = [query, key, value]
        return attention(inputs, scale, is_causal, mask) if query.size and value.size else None

    def _attention_backward(
        self,
        slope: Array,
        query: Array,
        key: Array,
        value: Array,
        scale: float,
        is_causal: bool,
        mask: Array | None,
    ) -> tuple[Array, Array, Array] | None:
        if not query.size or not value.size:
            return None
        return attention_backward([query, key, value, slope], scale, is_causal, mask)
