"""The gradients of the attention ops."""

from __future__ import annotations

import math
from typing import Any

from framework.api import functional as F
from framework.autodiff.graph import Tracked, record, unwrap
from framework.autodiff.widening import widens_gradient
from framework.trait.backend import Backend


class AttentionRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _attention(
        self,
        query: Tracked,
        key: Tracked,
        value: Tracked,
        scale: float,
        is_causal: bool,
        mask: Tracked | None,
    ) -> Tracked | None:
        query_value = query.value
        key_value = key.value
        value_value = value.value
        mask_value = unwrap(mask)

        def joint_grad(grad: Any) -> Any:
            return F._attention_backward(
                grad, query_value, key_value, value_value, scale, is_causal, mask_value
            )

        def mask_grad(grad: Any) -> Any:
            return F._softmax_backward(
                grad @ value_value.mT,
                F._attention_weights(query_value, key_value, scale, is_causal, mask_value),
                -1,
            )

        return record(
            F._attention(query_value, key_value, value_value, scale, is_causal, mask_value),
            ((query, key, value), joint_grad),
            (mask, mask_grad),
        )

    @widens_gradient
    def _masked_scores(self, scores: Tracked, mask: Tracked, hidden: Tracked) -> Tracked:
        mask_value = mask.value
        hidden_value = hidden.value
        return record(
            F._masked_scores(scores.value, mask_value, hidden_value),
            (scores, lambda grad: F.where(hidden_value | (mask_value == -math.inf), 0, grad)),
            (mask, lambda grad: F.where(hidden_value | (mask_value == -math.inf), 0, grad)),
            kernel=("_masked_scores", mask_value, hidden_value),
        )
