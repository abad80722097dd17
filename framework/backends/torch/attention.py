"""The torch kernels for the attention ops."""

from __future__ import annotations

import math

import torch

from framework.backends.torch.runtime.kernel import elementwise, is_ordinary, kernel
from framework.backends.torch.runtime.numbers import type_of
from framework.backends.torch.runtime.storage import TorchTensor
from framework.trait.backend import Backend


class AttentionKernels(Backend[TorchTensor]):
    """The torch backend's share of the trait for these ops."""

    @kernel
    def _attention(
        self,
        query: TorchTensor,
        key: TorchTensor,
        value: TorchTensor,
        scale: float,
        is_causal: bool,
        mask: TorchTensor | None,
    ) -> TorchTensor | None:
        inputs = query, key, value
        if not all(x.numel() and is_ordinary(x) for x in inputs) or scale <= 0:
            return None
        if mask is not None:
            if not is_ordinary(mask.clamp(min=0)):  # -inf is what a mask is made of
                return None
            mask = mask.expand(*query.shape[:-1], key.shape[-2])
        result = torch.nn.functional.scaled_dot_product_attention(
            *inputs,
            mask,
            is_causal=is_causal,
            scale=scale,
            enable_gqa=key.shape[:-2] != query.shape[:-2],
        )
        # A hidden score that overflows is NaN once its mask is added.
        return result if is_ordinary(result) else None

    @elementwise
    def _masked_scores(
        self, scores: TorchTensor, mask: TorchTensor, hidden: TorchTensor
    ) -> TorchTensor:
        real = type_of(scores)
        return torch.where(
            hidden, real(0), torch.where(mask == real(-math.inf), real(-math.inf), scores + mask)
        )
