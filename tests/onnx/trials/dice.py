"""The seeded choices that a trial is made of, and the table of who makes each operator's."""

import numpy as np

TRIALS = {}


def trials_of(*operators):
    def register(function):
        TRIALS.update(dict.fromkeys(operators, function))
        return function

    return register


class Dice:
    def __init__(self, operator, opset, number):
        self.operator, self.opset, self.number = operator, opset, number
        self.rng = np.random.default_rng([*operator.encode(), opset, number])

    def pick(self, *options):
        return options[self.rng.integers(len(options))]

    def maybe(self, value):
        return self.pick(value, None)

    def flag(self):
        return self.pick(0, 1, None)

    def int(self, low, high):
        return int(self.rng.integers(low, high + 1))

    def ints(self, count, low, high):
        return [self.int(low, high) for _ in range(count)]

    def shape(self, least=1, most=4, smallest=1):
        return self.ints(self.int(least, most), smallest, 4)

    def floats(self, *shape, low=-2.0, high=2.0):
        return np.asarray(self.rng.uniform(low, high, shape), np.float32)

    def whole(self, *shape, low=-9, high=9, dtype=np.int64):
        return np.asarray(self.rng.integers(low, high + 1, shape), dtype)

    def quantized(self, dtype, *shape):
        return self.whole(*shape, low=np.iinfo(dtype).min, high=np.iinfo(dtype).max, dtype=dtype)

    def numeric(self, *shape):
        return self.pick(self.floats(*shape), self.whole(*shape, dtype=self.pick("int32", "int64")))

    def signed(self, axis, rank):
        return axis - rank * self.int(0, self.opset >= 11)

    def axis(self, rank):
        return self.signed(self.int(0, rank - 1), rank)

    def axes(self, rank):
        chosen = self.rng.permutation(rank)[: self.int(1, rank)]
        return [self.signed(int(axis), rank) for axis in chosen]

    def beside(self, shape):
        """A shape that broadcasts to this one."""
        return [self.pick(n, n, 1) for n in shape[self.int(0, len(shape)) :]]
