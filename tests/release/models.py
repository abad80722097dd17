"""The models behind the stored weights, checkpoints and converted module, and their results.

Each `*_result` reads a release's files. What it gave in that release is in results.json.
"""

import runpy

import numpy as np

import framework as fw
from framework import nn, optim
from framework.data import DataLoader, TensorDataset

DTYPES = (
    *("bool", "float16", "float32", "float64", "int8", "int16", "int32", "int64"),
    *("uint8", "uint16", "uint32", "uint64"),
)
VALUES = {"epoch": 3, "note": "café", "best": (0.5, None), "by_class": {0: [True], "0": 1e-300}}
_INPUTS = np.sin(np.arange(36.0)).reshape(12, 3)
_GRAPH = """
<ir_version: 10, opset_import: ["" : 18]>
stored (float[N, 1, 4] x) => (float[N, 2] y, int64[N] best)
<float[2, 1, 2] w = {1, -1, 0.5, 2}, float[2, 4] m = {1, 0, -1, 2, 0.5, 1, 0, -2}, float[2] b = {1, 2}>
{
    features = Conv <auto_pad = "SAME_UPPER"> (x, w)
    pooled = MaxPool <kernel_shape = [2], strides = [2]> (features)
    flat = Flatten (pooled)
    scores = Gemm <transB = 1, alpha = 0.5> (flat, m, b)
    y = Softmax (scores)
    best = ArgMax <axis = 1, keepdims = 0, select_last_index = 1> (y)
}
"""


class Run:
    """Every kind of state: buffers, dropout, each optimizer, a schedule and a shuffled loader."""

    def __init__(self, seed):
        fw.manual_seed(seed)
        layers = [nn.Linear(3, 4), nn.BatchNorm1d(4), nn.Tanh(), nn.Dropout(0.25), nn.Linear(4, 1)]
        self.model = nn.Sequential(*layers).double()
        self.optimizers = {
            "adamw": optim.AdamW(self.model, lr=0.02, amsgrad=True),
            "adam": optim.Adam(self.model, lr=0.01),
            "adagrad": optim.Adagrad(self.model, lr=0.01),
            "rmsprop": optim.RMSprop(self.model, lr=0.001, momentum=0.5, centered=True),
            "sgd": optim.SGD(self.model, lr=0.01, momentum=0.9),
        }
        self.schedule = optim.lr_scheduler.WarmupCosineLR(self.optimizers["adamw"], 2, 12)
        dataset = TensorDataset(_INPUTS, _INPUTS[:, :1] * _INPUTS[:, 1:2])
        self.loader = DataLoader(dataset, batch_size=4, shuffle=True)

    @property
    def parts(self):
        parts = {"model": self.model, "schedule": self.schedule, "loader": self.loader}
        return parts | self.optimizers

    def losses(self, epochs):
        for _ in range(epochs):
            for x, target in self.loader:
                loss = fw.mse_loss(self.model(x), target)
                grads = loss.backward()
                for optimizer in self.optimizers.values():
                    optimizer.step(grads)
                self.schedule.step()
                yield loss.item()

    def fit(self, epochs, **options):
        """The losses of a Trainer, whose checkpoint has parts of its own."""
        adamw = self.optimizers["adamw"]
        trainer = fw.train.Trainer(
            self.model, adamw, fw.mse_loss, schedule=self.schedule, verbose=False
        )
        return [epoch["loss"] for epoch in trainer.fit(self.loader, epochs, **options)]

    def outputs(self):
        return self.model.eval()(fw.tensor(_INPUTS[:2])).flatten().tolist()


class SecondRun:
    """The state that 0.2.0 added: four optimizers, a loss scale, and a buffer in bfloat16."""

    def __init__(self, seed):
        fw.manual_seed(seed)
        self.model = nn.Linear(3, 2, bias=False).double()
        self.model.register_buffer("offset", fw.randn(2).cast("bfloat16"))
        self.scaler, self.lbfgs = optim.LossScaler(), optim.LBFGS(self.model, lr=0.1, max_iter=2)
        kinds = (optim.RAdam, optim.Adadelta, optim.Muon)
        self.optimizers = {kind.__name__: kind(self.model, lr=0.05) for kind in kinds}
        self.parts = {"model": self.model, "scaler": self.scaler, "lbfgs": self.lbfgs}
        self.parts |= self.optimizers

    def loss(self):
        return (self.model(fw.tensor(_INPUTS)) + self.model.offset).square().mean()

    def losses(self, steps):
        for _ in range(steps):
            grads = self.scaler.backward(self.loss())
            assert self.scaler.update(grads)
            for optimizer in self.optimizers.values():
                optimizer.step(grads)
            self.lbfgs.step(self.loss)
            yield self.loss().item()


def store(release):
    """Write the files, and give the results of the models that were never stored or loaded."""
    import onnx.parser

    results = {}
    run = Run(seed=0)
    losses = run.losses(epochs=3)
    for _ in range(4):  # into the second epoch
        next(losses)
    each_dtype = {name: np.array([[0, 1, 100]]).astype(name) for name in DTYPES}
    fw.save_weights(run.model.state_dict() | each_dtype, release / "weights.safetensors")
    fw.train.save_checkpoint(release / "checkpoint.safetensors", **run.parts, **VALUES)
    results["weights"] = run.outputs()
    run.model.train()
    results["checkpoint"] = [*losses, *run.outputs()]

    Run(seed=0).fit(1, checkpoint=release / "trainer.safetensors")
    results["trainer"] = Run(seed=0).fit(3)

    second = SecondRun(seed=0)
    list(second.losses(3))
    fw.train.save_checkpoint(release / "second.safetensors", **second.parts)
    results["second"] = list(second.losses(3))

    proto = onnx.parser.parse_model(_GRAPH)
    fw.onnx.convert(proto, release / "converted")
    results["converted"] = _outputs(fw.onnx.load(proto))
    return results


def weights_result(release):
    weights, run = fw.load_weights(release / "weights.safetensors"), Run(seed=1)
    run.model.load_state_dict({name: weights[name] for name in weights.keys() - set(DTYPES)})
    return run.outputs()


def checkpoint_result(release):
    run = Run(seed=1)
    fw.train.load_checkpoint(release / "checkpoint.safetensors", **run.parts)
    return [*run.losses(epochs=2), *run.outputs()]


def second_result(release):
    run = SecondRun(seed=1)
    fw.train.load_checkpoint(release / "second.safetensors", **run.parts)
    return list(run.losses(3))


def trainer_result(release):
    return Run(seed=1).fit(3, checkpoint=release / "trainer.safetensors", resume=True)


def converted_result(release):
    return _outputs(runpy.run_path(str(release / "converted" / "model.py"))["Model"]())


def _outputs(model):
    outputs = model(_INPUTS.reshape(-1, 1, 4)[:3].astype(np.float32))
    return [value for output in outputs for value in output.flatten().tolist()]


RESULTS = {
    "checkpoint": checkpoint_result,
    "converted": converted_result,
    "second": second_result,
    "trainer": trainer_result,
    "weights": weights_result,
}
