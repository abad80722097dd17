"""The gradients of the convolution ops."""

from __future__ import annotations

from typing import Any

from framework.api import functional as F
from framework.api.tensor import Tensor
from framework.autodiff.first_order import first_order_only
from framework.autodiff.graph import Tracked, record, unwrap
from framework.autodiff.loops import by_loops
from framework.trait.backend import Backend
from framework.trait.dtypes import working_dtype


class ConvolutionRules(Backend[Tracked]):
    """Each rule runs its op one level down, and records how gradients flow back."""

    def _convolve(
        self,
        x: Tracked,
        weight: Tracked,
        size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
        bias: Tracked | None,
    ) -> Tracked | None:
        x_value = x.value
        weight_value = weight.value
        x_shape = x_value.shape
        weight_shape = weight_value.shape

        def x_grad(grad: Any) -> Any:
            return F._convolve_transposed(
                grad, weight_value, x_shape[2:], stride, padding, dilation, groups
            )

        def weight_grad(grad: Any) -> Any:
            return F._convolve_weight(
                x_value, grad, weight_shape[2:], stride, padding, dilation, groups
            )

        return record(
            F._convolve(
                x_value, weight_value, size, stride, padding, dilation, groups, unwrap(bias)
            ),
            (x, x_grad),
            (weight, weight_grad),
            (bias, lambda grad: grad.sum(0, dtype=working_dtype(grad.dtype)).flatten(1).sum(1)),
        )

    def _convolve_transposed(
        self,
        y: Tracked,
        weight: Tracked,
        shape: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> Tracked | None:
        y_value = y.value
        weight_value = weight.value
        y_shape = y_value.shape
        weight_shape = weight_value.shape

        def y_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._convolve(grad, weight_value, y_shape[2:], stride, padding, dilation, groups)

        def weight_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._convolve_weight(
                grad, y_value, weight_shape[2:], stride, padding, dilation, groups
            )

        return record(
            F._convolve_transposed(y_value, weight_value, shape, stride, padding, dilation, groups),
            (y, y_grad),
            (weight, weight_grad),
        )

    def _convolve_weight(
        self,
        x: Tracked,
        y: Tracked,
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
        groups: int,
    ) -> Tracked | None:
        x_value = x.value
        y_value = y.value
        x_shape = x_value.shape
        y_shape = y_value.shape

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._convolve_transposed(
                y_value, grad, x_shape[2:], stride, padding, dilation, groups
            )

        def y_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._convolve(x_value, grad, y_shape[2:], stride, padding, dilation, groups)

        return record(
            F._convolve_weight(x_value, y_value, kernel_size, stride, padding, dilation, groups),
            (x, x_grad),
            (y, y_grad),
        )

    @first_order_only
    def _deformed_patches(
        self,
        x: Tracked,
        offset: Tracked,
        kernel_w: int,
        stride_h: int,
        stride_w: int,
        pad_h: int,
        pad_w: int,
        dilation_h: int,
        dilation_w: int,
        mask: Tracked | None,
    ) -> Tracked:
        x_value = x.value
        offset_value = offset.value
        mask_value = unwrap(mask)
        return record(
            F._deformed_patches(
                x_value,
                offset_value,
                kernel_w,
                stride_h,
                stride_w,
                pad_h,
                pad_w,
                dilation_h,
                dilation_w,
                mask_value,
            ),
            (
                [x, offset, mask],
                by_loops(
                    "_deformed_patches",
                    [x, offset, mask],
                    x_value,
                    offset_value,
                    kernel_w,
                    stride_h,
                    stride_w,
                    pad_h,
                    pad_w,
                    dilation_h,
                    dilation_w,
                    mask_value,
                    second=[0, 1, 9],
                ),
            ),
        )

    def _fold_patches(
        self,
        patches: Tracked,
        shape: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> Tracked:
        patches_shape = patches.value.shape

        def patches_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._patches(grad, patches_shape[3:], kernel_size, stride, padding, dilation)

        return record(
            F._fold_patches(patches.value, shape, kernel_size, stride, padding, dilation),
            (patches, patches_grad),
        )

    def _patches(
        self,
        x: Tracked,
        size: tuple[int, ...],
        kernel_size: tuple[int, ...],
        stride: tuple[int, ...],
        padding: tuple[int, ...],
        dilation: tuple[int, ...],
    ) -> Tracked:
        x_shape = x.value.shape

        def x_grad(grad: Tensor[Any]) -> Tensor[Any]:
            return F._fold_patches(grad, x_shape[2:], kernel_size, stride, padding, dilation)

        return record(
            F._patches(x.value, size, kernel_size, stride, padding, dilation), (x, x_grad)
        )
