"""Chains of scalar functions as single kernels, for `fw.Fusion`.

Numba takes a second or more to compile a chain. So it compiles each scalar function only once, to
LLVM code (`scalars`). A chain is a loop over those, written as LLVM text (`assembly`), compiled
and loaded here (`machine`), and taken over the arrays by drivers that all chains share (`drivers`,
`launch`).
"""
