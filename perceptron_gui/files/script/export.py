"""A stand-alone numpy script that repeats a run. It holds only the parts that the run used."""

from itertools import pairwise
from pathlib import Path

import numpy as np

from perceptron_gui.core.run import Progress, Run, Segment
from perceptron_gui.core.settings import Settings
from perceptron_gui.errors import UserError
from perceptron_gui.files.atomic import write_bytes
from perceptron_gui.files.row_changes import difference
from perceptron_gui.files.script import model
from perceptron_gui.files.script.model import block
from perceptron_gui.files.script.numbers import (
    array_code,
    listed,
    named_parameters,
    points_code,
    training_points,
)


def export_script(path: Path, run: Run, progress: Progress | None = None) -> None:
    text = script_text(run)
    if progress:
        progress(1.0)  # the last moment to cancel
    write_bytes(path, text.encode())


def script_text(run: Run) -> str:
    """To the end of the timeline; for a run that has not begun, to its stop rule."""
    if obstacle := run.segments[0].dataset.obstacle():
        raise UserError(obstacle)
    return _Script(run).text()


class _Script:
    def __init__(self, run: Run) -> None:
        self.first = first = run.segments[0]
        self.problem, self.settings = first.problem, first.settings
        segments = [first, *(s for s in run.segments[1:] if s.state.step < run.head.step)]
        used = [segment.settings for segment in segments]
        self.most_points = max(len(segment.dataset) for segment in segments)
        self.rule = self.settings.perceptron_rule
        self.untrained = not run.head.step
        self.epochs, self.steps = run.head.epoch, run.head.step
        if self.untrained:
            limit = self.settings.epochs
            self.epochs = Settings.model_fields["epochs"].default if limit is None else limit

        self.batches = self.rule or any(s.batch_size for s in used)
        self.names = ["lr"]  # the settings that play a part
        self.names += ["decay", "decay_every"] * any(s.decay != 1 for s in used)
        self.names += [name for name in ("l1", "l2") if any(getattr(s, name) for s in used)]
        self.names += ["batch_size", "shuffle"] * self.batches
        changes = {b.state.step: self._changes(a, b) for a, b in pairwise(segments)}
        self.edits = {step: entries for step, entries in changes.items() if entries}
        self.edited = {name for entries in self.edits.values() for name in entries}
        self.ends_in_epoch = bool(run.head.cursor)
        if not self.edits and self.problem.steps_per_epoch == 1:
            self.batches = False
            self.names = [name for name in self.names if name not in ("batch_size", "shuffle")]

    def text(self) -> str:
        problem, network = self.problem, self.problem.network
        penalties: dict[str, str] = {
            name: self._read(name) for name in self.names if name in ("l1", "l2")
        }
        maths = [model.prepare_code(problem), model.forward_code(network, self.most_points)]
        if not self.rule:
            maths += [model.loss_code(problem), model.gradients_code(problem, penalties)]
        parts = [
            self._head(),
            *maths,
            model.accuracy_code(network),
            model.update_code(problem),
            self._batch_order() if self.batches else "",
            self._train_with_edits() if self.edits else self._train(),
            self._numbers(),
            self._main(),
        ]
        return "\n\n\n".join(filter(None, parts)) + "\n"

    def _read(self, name: str) -> str:
        """A setting is a constant, unless an edit changes it."""
        return f'now["{name}"]' if name in self.edited else name.upper()

    def _value(self, settings: Settings, name: str) -> str:
        return "1" if name == "batch_size" and self.rule else repr(getattr(settings, name))

    def _head(self) -> str:
        network = self.problem.network
        method = "the perceptron rule" if self.rule else self.settings.optimizer
        lines = [
            '"""Repeats a run from Perceptron GUI, with nothing but numpy.',
            "",
            f"A {'-'.join(map(str, network.sizes))} network, trained by {method}. "
            "The points and the starting weights are at the end.",
            '"""',
            "",
            "import numpy as np",
            "",
            'np.seterr(all="ignore")  # exp(-z) may overflow, and a run may diverge',
            "",
        ]
        if not self.edits:
            lines.append(f"EPOCHS = {self.epochs + self.ends_in_epoch}")
        if self.edits or self.ends_in_epoch:
            lines.append(f"STEPS = {self.steps}  # the updates that the run made")
        values = {name: self._value(self.settings, name) for name in self.names}
        lines += [f"{n.upper()} = {v}" for n, v in values.items() if n not in self.edited]
        if self.batches:
            lines.append(f"SEED = {self.settings.seed}")
        if self.edits:
            changing = ", ".join(f'"{n}": {v}' for n, v in values.items() if n in self.edited)
            lines += [f"now = {{{changing}}}  # at the start; EDITS changes them"] * bool(changing)
        return "\n".join(lines)

    def _batch_order(self) -> str:
        return block(
            "def order(n, epoch):",
            '"""The order in which an epoch takes the n points."""',
            block(
                f"if {self._read('shuffle')} and {self._batch_size('n')} < n:",
                "return np.random.default_rng([SEED, 3, epoch]).permutation(n)",
            ),
            "return np.arange(n)",
        )

    def _batch_size(self, points: str) -> str:
        size = self._read("batch_size")
        return f"({size} or {points})" if "batch_size" in self.edited else size

    def _update(self, rows: str = "") -> str:
        rate = self._read("lr")
        if "decay" in self.names:
            rate += f" * {self._read('decay')} ** (epoch // {self._read('decay_every')})"
        step = ", step" * (self.settings.optimizer == "adam")
        return f"{'wrong += ' * self.rule}update(X{rows}, y{rows}, {rate}{step})"

    def _prepare(self, points: str, scaling: str) -> str:
        return f"X, y = prepare({points}{f', {scaling}' * self.settings.standardize})"

    def _curve(self) -> tuple[str, str, str]:
        """The lines that start the curve, extend it, and return it."""
        if self.rule:
            return "mistakes = []", "mistakes.append(wrong)", "return mistakes, accuracy(X, y)"
        return "losses = [loss(X, y)]", "losses.append(loss(X, y))", "return losses, accuracy(X, y)"

    def _train(self) -> str:
        start, extend, finish = self._curve()
        counts = self.settings.optimizer == "adam" or self.ends_in_epoch
        count = "step += 1" * counts
        epoch = ["wrong = 0" * self.rule, count, self._update()]
        if self.batches:
            epoch[1:] = [
                "rows = order(len(X), epoch)",
                block(
                    "for first in range(0, len(X), BATCH_SIZE):",
                    "batch = rows[first : first + BATCH_SIZE]",
                    count,
                    self._update("[batch]"),
                    block("if step == STEPS:", finish) * self.ends_in_epoch,
                ),
            ]
        stop = ""
        if self.untrained and self.rule:
            stop = block("if wrong == 0:", "break")
        elif self.untrained and self.settings.target_loss is not None:
            stop = block(f"if losses[-1] <= {self.settings.target_loss!r}:", "break")
        return block(
            "def train():",
            self._prepare("POINTS", "MEAN, STD"),
            start,
            "step = 0" * counts,
            block("for epoch in range(EPOCHS):", *epoch, extend, stop),
            finish,
        )

    def _train_with_edits(self) -> str:
        start, extend, finish = self._curve()
        update = [self._update(), "cursor = len(X)"]
        if self.batches:
            update = [
                block("if cursor == 0 or edit:", "rows = order(len(X), epoch)"),
                f"size = {self._batch_size('len(X)')}",
                "batch = rows[cursor : cursor + size] if size < len(X) else rows",
                self._update("[batch]"),
                "cursor += len(batch)",
            ]
        return block(
            "def train():",
            "points, mean, std = POINTS, MEAN, STD"
            if self.settings.standardize
            else "points = POINTS",
            self._prepare("points", "mean, std"),
            start,
            "epoch = cursor = 0  # cursor counts the points that this epoch has used",
            block(
                "for step in range(1, STEPS + 1):",
                "edit = EDITS.get(step - 1, {})",
                *self._apply_edit(),
                block("if cursor == 0:", "wrong = 0") * self.rule,
                *update,
                block("if cursor >= len(X):", "epoch, cursor = epoch + 1, 0", extend),
            ),
            finish,
        )

    def _apply_edit(self) -> list[str]:
        k = model.layer_marks(self.problem.network)[0]
        code = {
            "mean": block(
                'if "mean" in edit:  # a new scaling, which the first layer makes up for',
                f"raw = W{k} / std[:, None]",
                f"b{k}[:] -= mean @ raw",
                'mean, std = np.array(edit["mean"]), np.array(edit["std"])',
                f"W{k}[:] = raw * std[:, None]",
                f"b{k}[:] += mean @ raw",
            ),
            "rows": block(
                'if "rows" in edit:  # the rows to keep, of the old points and the added ones',
                'points = np.vstack([points, *edit["add"]])[edit["rows"]]',
                self._prepare("points", "mean, std"),
            ),
            "cursor": 'cursor = edit.get("cursor", cursor)',
            "parameters": block(
                'for p, given in zip(parameters, edit.get("parameters", [])):', "p[:] = given"
            ),
        }
        settings = "now.update({name: edit[name] for name in now if name in edit})"
        return [
            settings * (not self.edited.isdisjoint(self.names)),
            *(lines for name, lines in code.items() if name in self.edited),
        ]

    def _changes(self, before: Segment, after: Segment) -> dict[str, str]:
        """An entry of EDITS, with its values as code."""
        entries = {
            name: self._value(after.settings, name)
            for name in self.names
            if self._value(after.settings, name) != self._value(before.settings, name)
        }
        old, new = training_points(before), training_points(after)
        rescaled = not np.array_equal(before.scaler, after.scaler)
        if rescaled:
            entries["mean"], entries["std"] = (repr(part.tolist()) for part in after.scaler)
        if rescaled or not np.array_equal(old, new):
            added, pieces = difference(new, old)
            entries["add"] = points_code(added)
            entries["rows"] = f"np.r_[{', '.join(f'{a}:{a + n}' for a, n in pieces.tolist())}]"
        if "points" in after.edits and self.batches:
            entries["cursor"] = str(after.state.cursor)
        if "parameters" in after.edits:
            given = named_parameters(self.problem.network, after.state.parameters).values()
            entries["parameters"] = listed([array_code(array) for array in given])
        return entries

    def _numbers(self) -> str:
        start = named_parameters(self.problem.network, self.first.state.parameters)
        lines = ["# The start. Each W is (inputs, outputs)."]
        lines += [f"{name} = np.array({array_code(array)})" for name, array in start.items()]
        lines.append(f"parameters = [{', '.join(start)}]")
        for name in self.problem.optimizer.moments:
            lines.append(f"{name} = [np.zeros_like(p) for p in parameters]")
        if self.settings.standardize:
            lines += ["", "# Of the training inputs, to standardise them."]
            for name, values in zip(("MEAN", "STD"), self.first.scaler, strict=True):
                lines.append(f"{name} = np.array({array_code(values)})")
        # repr keeps the user's names on one line, and so inside the comment.
        dataset = self.first.dataset
        lines += [
            "",
            f"# The training points: {', '.join(map(repr, dataset.columns))}, then the class.",
            f"# Classes: {dict(enumerate(dataset.class_names))!r}",
            f"POINTS = np.array({points_code(training_points(self.first))}, dtype=float)",
        ]
        if self.edits:
            entries = [
                f"{step}: " + listed([f'"{name}": {code}' for name, code in edit.items()], "{}")
                for step, edit in self.edits.items()
            ]
            lines += ["", "# What was changed after so many updates."]
            lines.append(f"EDITS = {listed(entries, '{}')}")
        return "\n".join(lines)

    def _main(self) -> str:
        report = "for epoch, value in enumerate(losses):", 'print(f"epoch {epoch}: loss {value}")'
        if self.rule:
            loop = "for epoch, count in enumerate(mistakes, 1):"
            report = loop, 'print(f"epoch {epoch}: mistakes {count}")'
        return block(
            'if __name__ == "__main__":',
            f"{'mistakes' if self.rule else 'losses'}, final_accuracy = train()",
            block(*report),
            'print(f"training accuracy {final_accuracy:.1%}")',
        )
