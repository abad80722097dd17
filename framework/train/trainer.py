"""The training loop."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from framework.api import autocasting, check
from framework.api.kinds import Float
from framework.api.tensor import Tensor
from framework.autodiff.gradients import Gradients
from framework.autodiff.levels import no_grad
from framework.data.loader import DataLoader
from framework.distributed.launch import init
from framework.distributed.world import World
from framework.nn.containers import ParameterList
from framework.nn.module import Module
from framework.optim.clipping import clip_grad_norm
from framework.optim.lbfgs import LBFGS
from framework.optim.lr_scheduler import LRScheduler
from framework.optim.optimizer import Optimizer
from framework.optim.scaling import LossScaler, are_finite
from framework.storage import fields
from framework.storage.files import PathLike
from framework.train import guards, progress
from framework.train.checkpoints import restore, save_checkpoint
from framework.train.means import Mean, Measure, label_options
from framework.train.metrics import Tally, accuracy
from framework.trait.dtypes import DTypeLike


class Trainer:
    """Trains a model on batches `(*inputs, target)`. For other batches, override `forward`.

    Args:
        loss: From the output and the target to the mean loss of the batch. If that is not a mean
            over the samples, give a pair: the mean, and what it was divided by.
        metrics: More such functions, by name.
        schedule: Takes a step after each of the optimizer's.
        accumulate: How many batches make one step.
        max_grad_norm: Clip the gradients to this norm.
        autocast: "bfloat16" or "float16", for `fw.autocast`. With float16 the loss is scaled, and
            a step whose gradients overflow is left out.
        world: The ranks that share each batch; by default, all that `mpiexec` started.
        verbose: Show a progress bar, and a line for each epoch.

    Attributes:
        history: The `epoch`, `step`, `lr`, `loss` and metrics of each finished epoch, and the same
            on the validation data as `val_loss` and so on.
        step: How many steps the optimizer has taken.
    """

    def __init__(
        self,
        model: Module,
        optimizer: Optimizer,
        loss: Measure,
        *,
        metrics: Mapping[str, Measure] | None = None,
        schedule: LRScheduler | None = None,
        accumulate: int = 1,
        max_grad_norm: float | None = None,
        autocast: DTypeLike | None = None,
        world: World | None = None,
        verbose: bool = True,
    ) -> None:
        _expect("model", model, Module, "an nn.Module")
        _expect("optimizer", optimizer, Optimizer, "an Optimizer")
        if isinstance(optimizer, LBFGS):
            raise TypeError(
                "Trainer: LBFGS computes the loss itself; call its step(closure) in a loop"
            )
        _expect("metrics", metrics, Mapping | None, "a dict of functions by name")
        if isinstance(loss, type) or not callable(loss):
            raise TypeError(f"Trainer: loss must be a function or a layer, got {loss!r}")
        if schedule is not None and not hasattr(schedule, "step"):
            raise TypeError(f"Trainer: schedule needs a step method, got {schedule!r}")
        self.model, self.optimizer, self.schedule = model, optimizer, schedule
        self.loss, self.metrics = loss, dict(metrics or {})
        validated = {f"val_{name}" for name in ("loss", *self.metrics)}
        for name in self.metrics.keys() & {"epoch", "step", "lr", "loss", *validated}:
            raise ValueError(f"Trainer: the history has its own {name!r}; rename that metric")
        self.accumulate = _positive("accumulate", accumulate)
        self.max_grad_norm = max_grad_norm
        self.autocast = autocasting.checked(autocast)
        self._scaler = LossScaler() if self.autocast == "float16" else None
        self.world = world or init()
        self.verbose = verbose and self.world.rank == 0
        self.history: list[dict[str, float]] = []
        self.step = 0
        self._tally = Tally()  # of this rank's part in the epoch that is under way
        self._files = guards.OwnFiles()
        self._never_finite: list[str] = []  # the model's tensors that are meant so, such as masks

    def forward(self, batch: Any) -> tuple[Any, Any]:
        """The output and the target, for the loss and the metrics."""
        if not isinstance(batch, tuple | list) or len(batch) < 2:
            raise TypeError(
                "Trainer: a batch must be (*inputs, target); for others, override Trainer.forward"
            )
        return self.model(*batch[:-1]), batch[-1]

    def fit(
        self,
        loader: DataLoader,
        epochs: int,
        *,
        validation: DataLoader | None = None,
        checkpoint: PathLike | None = None,
        checkpoint_every: int | None = None,
        resume: bool = False,
    ) -> list[dict[str, float]]:
        """Train until `history` has `epochs` epochs, and return it.

        Args:
            checkpoint: A file to write after each epoch.
            checkpoint_every: Write it after every so many steps as well.
            resume: Go on from the checkpoint, if there is one.
        """
        epochs = _positive("epochs", epochs)
        every = (
            None if checkpoint_every is None else _positive("checkpoint_every", checkpoint_every)
        )
        if checkpoint is None and (resume or every):
            raise ValueError("Trainer.fit: resume and checkpoint_every need a checkpoint file")
        shard = self.world.shard(_check_loader(loader))
        parts = self._parts(shard)
        if validation is not None:
            self.world.shard(_check_loader(validation))  # so that other data is refused at once
            parts["validation"] = validation
        self._begin(parts, checkpoint, resume)
        loader.seed, loader.epoch, means = shard.seed, shard.epoch, self._means()
        while (epoch := len(self.history) + 1) <= epochs:
            title = f"epoch {epoch}/{epochs}"
            with self._mode(True), progress.bar(title, len(loader.dataset), self.verbose) as show:
                for _ in self._steps(shard, means):
                    show(shard.position, self._tally.means())
                    if every and self.step % every == 0:
                        self._save(checkpoint, parts)
            results = self._results(validation, means)
            rate = self.optimizer.param_groups[0]["lr"]
            self.history.append({"epoch": epoch, "step": self.step, "lr": rate, **results})
            self._tally, loader.epoch = Tally(), shard.epoch
            self._save(checkpoint, parts)
            self._say(f"{title}  {progress.describe(results)}")
        return self.history

    def evaluate(self, loader: DataLoader) -> dict[str, float]:
        """The mean loss and metrics over all of the samples, in eval mode and with no graph."""
        return self._evaluate(_check_loader(loader), self._means())

    def _evaluate(self, loader: DataLoader, means: list[Mean]) -> dict[str, float]:
        if loader.position:  # all of the samples, even if it was loaded in the middle of an epoch
            loader.epoch, loader.position = loader.epoch + 1, 0
        shard, tally = self.world.shard(loader), Tally()
        self.world.broadcast(self.model)
        with self._mode(False), no_grad():
            for batch in shard:
                if shard.weight:
                    tally.add(_numbers(self._measure(batch, shard, means, False)), shard.weight)
        loader.epoch = shard.epoch
        return self._of_all_ranks(tally).means()

    def state_dict(self) -> dict[str, Any]:
        """Its own counts. The model, the optimizer and the rest are other parts of a checkpoint."""
        return {"step": self.step, "history": list(self.history), "tally": self._tally.totals()}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        what = "Trainer: the state"
        fields.mapping(what, state_dict, "step", "history", "tally")
        step, tally = (
            fields.count(f"{what}'s step", state_dict["step"]),
            Tally([state_dict["tally"]]),
        )
        rows = fields.sequence(f"{what}'s history", state_dict["history"])
        self.history = [dict(fields.mapping(f"each epoch in {what}", row)) for row in rows]
        self.step, self._tally = step, tally.emptied() if self.world.rank else tally
        self._files.remember(state_dict)

    def _trained(self) -> list[Tensor[Float]]:
        return [each for group in self.optimizer.param_groups for each in group["params"]]

    def _parts(self, loader: DataLoader) -> dict[str, Any]:
        parts: dict[str, Any] = {"model": self.model, "optimizer": self.optimizer, "loader": loader}
        if self.schedule is not None:
            parts["schedule"] = self.schedule
        if self._scaler is not None:
            parts["scaler"] = self._scaler
        inside = set(self.model.parameters())
        if outside := [each for each in self._trained() if each not in inside]:
            parts["other_parameters"] = ParameterList(outside)  # such as those of the loss
        return parts | {"trainer": self}

    def _means(self) -> list[Mean]:
        metrics = dict(self.metrics)
        if (ignored := (label_options(self.loss) or {}).get("ignore_index")) is not None:
            alike = functools.partial(accuracy, ignore_index=ignored)
            metrics = {name: alike if each is accuracy else each for name, each in metrics.items()}
        return [Mean(name, each) for name, each in {"loss": self.loss, **metrics}.items()]

    def _begin(self, parts: dict[str, Any], checkpoint: PathLike | None, resume: bool) -> None:
        if checkpoint is not None and resume and self.world.on_first(Path(checkpoint).exists):
            restore(
                checkpoint, self.world, parts, optional=("validation", "other_parameters", "scaler")
            )
            self._say(f"resumed {checkpoint} after step {self.step}")
        else:
            self._refuse_others(checkpoint)
            self._tally = Tally()
            self.world.broadcast(self.model)
            self.world.broadcast(parts.get("other_parameters", ()))
            self.world.separate_randomness()
        if checkpoint is not None:
            self._never_finite = guards.not_finite(self.model, self.optimizer)

    def _refuse_others(self, path: PathLike | None) -> None:
        if path is not None:
            self.world.on_first(lambda: self._files.refuse_others(path, self.state_dict()))

    def _steps(self, loader: DataLoader, means: list[Mean]) -> Iterator[None]:
        """Train for an epoch, pausing wherever a checkpoint could resume."""
        mean, total, batches, faults = Gradients({}), 0.0, 0, []
        is_joined = self.accumulate > 1 or self.world.size > 1
        for batch in loader:
            if loader.weight:
                found = self._measure(batch, loader, means, is_joined)
                loss, weight = found["loss"]
                if weight:  # else all of its labels are ignored
                    grads = self._scaler.backward(loss) if self._scaler else loss.backward()
                    total += weight
                    share = weight / total
                    mean = grads if share == 1 else mean * (1 - share) + grads * share
                numbers = _numbers(found)
                del found, loss
                if weight and not math.isfinite(value := numbers["loss"][0]):
                    faults.append(f"the loss is {value}")
                    mean *= math.nan  # which tells the other ranks
                self._tally.add(numbers, loader.weight)
            batches += 1
            if batches == self.accumulate:
                self._update(mean, total, faults)
                mean = grads = Gradients({})
                total = batches = 0
                yield
        if batches:
            self._update(mean, total, faults)

    def _measure(
        self, batch: Any, loader: DataLoader, means: list[Mean], is_joined: bool
    ) -> dict[str, tuple[Any, float]]:
        """The loss and each metric, with its weight.

        Args:
            is_joined: Whether this batch's gradients will be averaged with those of others.
        """
        with self._precision():
            output, target = self.forward(batch)
        found: dict[str, tuple[Any, float]] = {}
        for mean in means:
            is_loss = not found
            with nullcontext() if is_loss else no_grad(), self._precision():
                value, weight, is_assumed = mean(output, target, loader.weight)
            found[mean.name] = value, weight
            if is_assumed and (len(loader) > 1 or self.world.size > 1):
                with self._precision():
                    if is_loss and not is_joined:  # the steps are right whatever it is a mean of
                        mean.refuse_a_sum(output, target, value)
                    else:
                        mean.refuse_all_but_a_mean(output, target, value)
        return found

    def _precision(self) -> AbstractContextManager[None]:
        return nullcontext() if self.autocast is None else autocasting.autocast(self.autocast)

    def _update(self, grads: Gradients, weight: float, faults: list[str]) -> None:
        if not weight and self.world.size == 1:
            raise FloatingPointError(
                f"Trainer: the loss has no weight at step {self.step + 1}, as all labels are ignored"
            )
        grads = self.world.average(grads, self._trained(), weight)
        # Every rank has the same gradients now, so all refuse the step or none does.
        if not (self._scaler.update(grads) if self._scaler else are_finite(grads)) or faults:
            causes = [cause for each in self.world.gather(faults) for cause in each]
            if self._scaler and not causes:
                self.world._join_statistics(self.model, weight)
                return
            cause = causes[0] if causes else "a gradient holds a NaN or an infinity"
            raise FloatingPointError(
                f"Trainer: {cause} at step {self.step + 1}, which was not taken"
            )
        self.world._join_statistics(self.model, weight)
        if self.max_grad_norm is not None:
            grads = clip_grad_norm(grads, self.max_grad_norm)
        self.optimizer.step(grads)
        if self.schedule is not None:
            self.schedule.step()
        self.step += 1

    def _results(self, validation: DataLoader | None, means: list[Mean]) -> dict[str, float]:
        self.world.broadcast(self.model.buffers())  # a layer of the user's may keep statistics too
        held_out = {} if validation is None else self._evaluate(validation, means)
        results = self._of_all_ranks(self._tally).means()
        return results | {f"val_{name}": value for name, value in held_out.items()}

    def _of_all_ranks(self, tally: Tally) -> Tally:
        return Tally(self.world.gather(tally.totals()))

    def _save(self, path: PathLike | None, parts: dict[str, Any]) -> None:
        if path is None:
            return
        self._refuse_others(path)  # two runs may have started on one path
        self.world.on_first(lambda: self._refuse_diverged(path))
        # Rank 0 writes the file, so it takes over what the others have counted.
        joined = self._of_all_ranks(self._tally)
        self._tally = joined.emptied() if self.world.rank else joined
        save_checkpoint(path, world=self.world, **parts)
        self._files.remember(self.state_dict(), path)

    def _refuse_diverged(self, path: PathLike) -> None:
        """Even as the first checkpoint, it would be resumed for ever."""
        for name in guards.not_finite(self.model, self.optimizer):
            if name not in self._never_finite:
                raise FloatingPointError(
                    f"Trainer: {name} holds a NaN or an infinity after step {self.step}, "
                    f"so {path} was not written"
                )

    @contextmanager
    def _mode(self, training: bool) -> Iterator[None]:
        before = [(module, module.training) for module in self.model.modules()]
        if not (training and self.model.training):  # a layer that was put in eval mode stays so
            self.model.train(training)
        try:
            yield
        finally:
            for module, mode in before:
                module.training = mode

    def _say(self, line: str) -> None:
        if self.verbose:
            print(line, flush=True)


def _expect(name: str, value: object, kind: Any, wanted: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"Trainer: {name} must be {wanted}, got {type(value).__name__}")


def _positive(name: str, value: int) -> int:
    value = check.integer("Trainer", name, value)
    check.holds("Trainer", value > 0, f"{name} > 0", **{name: value})
    return value


def _check_loader(loader: DataLoader) -> DataLoader:
    _expect("a loader", loader, DataLoader, "a fw.data.DataLoader")
    if not len(loader):
        raise ValueError(
            f"Trainer: {len(loader.dataset)} samples give no batch of {loader.batch_size}"
        )
    return loader


def _numbers(found: Mapping[str, tuple[Any, float]]) -> dict[str, tuple[float, float]]:
    return {name: (float(value), weight) for name, (value, weight) in found.items()}
