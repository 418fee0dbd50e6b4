"""How often the diagnosis is right on unplanted runs: `python -m tests.benchmarks.diagnosis`.

It was tuned on seeds below 20,000. The default seeds were not used for that.
"""

from typing import NamedTuple

import click
from threadpoolctl import threadpool_limits

from perceptron_gui.api import Result
from perceptron_gui.core.run import Run
from tests.benchmarks.diagnosis_cases import draw, grade, reference

FIXES = 3


class Case(NamedTuple):
    grades: list[str]  # of the run, and of the run after each fix
    fault: bool
    sizes: list[int]  # the settings that each fix changed
    story: list[str]


def follow(name, run, goal):
    """Diagnose a finished run. If it is bad, apply the offered fixes until it is good."""
    changed = run.settings.differences(type(run.settings).of(seed=run.settings.seed))
    grades, sizes, story = [grade(run, goal)], [], [f"{name}, {len(run.dataset)} points, {changed}"]
    faults = [finding for finding in Result(run).findings if finding.fault]
    at_fault = bool(faults)
    while faults:
        story.append(f"{grades[-1]}: {faults[0]}")
        if grades[0] != "bad" or len(sizes) == FIXES:
            break
        story.append(faults[0].fix_message)
        if (fix := faults[0].fix) is None:
            break
        sizes.append(len(fix))
        run = Run.start(run.settings.changed(**fix), run.dataset).complete()
        grades.append(grade(run, goal))
        if grades[-1] == "good":
            break
        faults = [finding for finding in Result(run).findings if finding.fault]
    return Case(grades, at_fault, sizes, story)


def report(cases):
    """Print the four figures. True if all meet their targets."""
    bad, good = ([case for case in cases if case.grades[0] == g] for g in ("bad", "good"))
    sizes = [size for case in bad for size in case.sizes]
    figures = [
        ("Bad runs with no fault", [not case.fault for case in bad], 0, 0.03),
        ("Good runs with a fault", [case.fault for case in good], 0, 0.03),
        ("Bad runs that three fixes make good", [c.grades[-1] == "good" for c in bad], 0.9, 1),
        ("Fixes that change three settings or more", [size >= 3 for size in sizes], 0, 0.1),
    ]
    print(f"{len(cases)} runs: {len(bad)} bad, {len(good)} good")
    met = []
    for title, flags, low, high in figures:
        share = sum(flags) / max(1, len(flags))
        met.append(low <= share <= high)
        print(f"{title:<42}{sum(flags)}/{len(flags)} ({share:.1%}){'' if met[-1] else '  missed'}")
    return all(met)


@click.command()
@click.option("--first", default=20_000, help="The first seed.")
@click.option("--runs", default=400)
@click.option("--messages", is_flag=True, help="Print each set-up, with its findings and fixes.")
@threadpool_limits.wrap(1)
def main(first, runs, messages):
    cases = []
    for seed in range(first, first + runs):
        name, run = draw(seed)
        cases.append(follow(name, run.complete(), reference(run.problem)))
        if messages:
            print(seed, " → ".join(cases[-1].grades), *cases[-1].story, sep="\n    ")
    raise SystemExit(not report(cases))


if __name__ == "__main__":
    main()
