"""How often the diagnosis is right on unplanted runs: `python -m tests.benchmarks.diagnosis`.

It draws settings at random, with no fault put in on purpose and no run left out. The data is built-
in (50 %, without pictures), 30 to 50 noisy points (15 %), 8 to 24 drawn points, one of four real
tables, a set with a class of 3 to 10 % (10 % each), or 6,000 to 12,000 points (5 %). Runs with
small batches stop after about 5,000 updates. `--messages` prints each set-up with its findings.

The reference is the best of five scikit-learn models by tenfold cross-validation on at most 1,000
training points, and the same model on the validation points; for a truth table it is 100 %. A run
is bad if it overflows, if the rises of its loss in the last 20 epochs add up to half the loss of
guessing, or if it is 10 percentage points under the reference in training or in validation. It is
good within 3 points in training and 5 in validation.

The benchmark trains each fix again, and then only the thing that the finding names. That must be
stable and no lower in validation, and gain one point or halve the rises of the loss. A title that
states a fact, such as "Training diverged", is checked if the fix changes what it speaks of and does
not say that its changes are needed together.

It was tuned on seeds below 100,000. The default seeds were not used for that.
"""

from dataclasses import dataclass, field

import click
from threadpoolctl import threadpool_limits

from perceptron_gui.api import Result
from perceptron_gui.core.settings import Settings
from tests.benchmarks.diagnosis_cases import KINDS, draw, grade, reference
from tests.benchmarks.diagnosis_checks import cause_holds, lowers_validation, retrained

FIXES = 3


@dataclass
class Case:
    kind: str
    story: list[str]
    grades: list[str]  # of the run, and of the run after each fix
    fault: bool = False
    sizes: list[int] = field(default_factory=list)  # the settings that each fix changed
    lowered: list[bool] = field(default_factory=list)  # for each fix with validation points
    wrong_causes: list[bool] = field(default_factory=list)  # for each cause that was named


def first_fault(run):
    return next((found for found in Result(run).diagnose(try_fixes=True) if found.fault), None)


def follow(seed):
    """Diagnose a finished run, and apply the offered fixes until it is good. Check each one."""
    kind, name, run = draw(seed)
    run, goal = run.complete(), reference(run.problem)
    changed = run.settings.differences(Settings.of(seed=seed))
    case = Case(kind, [f"{kind}: {name}, {len(run.dataset)} points, {changed}"], [grade(run, goal)])
    while len(case.sizes) < FIXES and (fault := first_fault(run)):
        case.fault = True
        case.story += [f"{case.grades[-1]}: {fault}", fault.fix_message]
        if (holds := cause_holds(run, fault)) is not None:
            case.wrong_causes.append(not holds)
        if fault.fix is None:
            break
        fixed = retrained(run, fault.fix)
        if len(run.problem.validation.rows):
            case.lowered.append(lowers_validation(run, fixed))
        case.sizes.append(len(fault.fix))
        case.grades.append(grade(fixed, goal))
        if case.grades[-1] == "good":
            break
        run = fixed
    return case


def figures(cases):
    """Each one's title, a flag for each thing counted, and the least and most share allowed."""
    bad = [case for case in cases if case.grades[0] == "bad"]
    good = [case for case in cases if case.grades[0] == "good"]
    sizes = [size for case in bad for size in case.sizes]
    return [
        ("Bad runs with no fault", [not case.fault for case in bad], 0, 0.03),
        ("Good runs with a fault", [case.fault for case in good], 0, 0.03),
        ("Bad runs that three fixes make good", [c.grades[-1] == "good" for c in bad], 0.9, 1),
        ("Fixes that change three settings or more", [size >= 3 for size in sizes], 0, 0.1),
        ("Fixes that lower validation", [flag for c in cases for flag in c.lowered], 0, 0),
        ("Causes that do not help alone", [flag for c in cases for flag in c.wrong_causes], 0, 0),
    ]


def report(cases):
    """Print the figures, for all runs and for each kind of data. True if all meet their targets."""
    kinds = [kind.__name__ for kind in KINDS]
    by_kind = [figures([case for case in cases if case.kind == kind]) for kind in kinds]
    print(f"{f'{len(cases)} runs':<42}{'all':<26}", *(f"{kind:<11}" for kind in kinds))
    met = []
    for row, (title, flags, low, high) in enumerate(figures(cases)):
        share = sum(flags) / max(1, len(flags))
        met.append(low <= share <= high)
        total = f"{sum(flags)}/{len(flags)} ({share:.1%}){'' if met[-1] else '  missed'}"
        parts = [f"{sum(each[row][1])}/{len(each[row][1])}" for each in by_kind]
        print(f"{title:<42}{total:<26}", *(f"{part:<11}" for part in parts))
    return all(met)


@click.command()
@click.option("--first", default=100_000, help="The first seed.")
@click.option("--runs", default=1_000)
@click.option("--messages", is_flag=True, help="Print each set-up, with its findings and fixes.")
@threadpool_limits.wrap(1)
def main(first, runs, messages):
    cases = []
    for seed in range(first, first + runs):
        cases.append(case := follow(seed))
        if messages:
            marks = ["LOWERED"] * any(case.lowered) + ["WRONG CAUSE"] * any(case.wrong_causes)
            print(seed, " → ".join(case.grades), *marks, *case.story, sep="\n    ", flush=True)
    raise SystemExit(not report(cases))


if __name__ == "__main__":
    main()
