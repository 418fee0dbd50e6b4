"""How often the diagnosis is right: `python -m tests.benchmarks.diagnosis`.

The thresholds were tuned on seeds below 1,000. The default seeds were not used for that.
"""

import click
import numpy as np
from threadpoolctl import threadpool_limits

from perceptron_gui import train
from perceptron_gui.analysis.diagnosis.diagnose import diagnose
from perceptron_gui.api import Result
from tests.benchmarks.diagnosis_cases import PLANTS, Draw, healthy

ON_THE_WAY = (0.05, 0.1, 0.2, 0.3, 0.5, 0.75)  # shares of a healthy run at which it is judged too


def cases(plant, seeds):
    """Those in which the plant took, each with its run."""
    for seed in seeds:
        case = plant(Draw(seed, plant.__name__))
        run = case.run()
        if case.took(run):
            yield seed, case, run


def improves(case, before, code, fix):
    """Train again through the public interface, and judge by the plain results alone."""
    after = train(case.x, case.y, **{**case.settings, **fix})
    if after.stop_reason == "diverged":
        return False
    if code == "overfitting":
        return after.validation_losses[-1] < before.validation_losses[-1]
    if code == "diverged" or before.stop_reason == "diverged":
        return after.losses[-1] < min(after.losses[0], before.losses[-1])
    if after.accuracy > before.accuracy:
        return True
    if {"output", "loss", "optimizer"} & fix.keys():
        return log_loss(case, after) < log_loss(case, before)
    return after.losses[-1] < before.losses[-1]


def log_loss(case, result):
    given = result.predict_proba(case.x)[np.arange(len(case.y)), case.y]
    return -np.log(np.maximum(given, 1e-7)).mean()


def faults(run):
    return [finding.code for finding in diagnose(run) if finding.fault]


def share(count, total):
    return f"{count}/{total} ({count / max(1, total):.1%})"


@click.command()
@click.option("--first", default=10_000, help="The first seed.")
@click.option(
    "--seeds", default=100, help="Seeds for each fault; healthy runs get five times more."
)
@click.option("--fixes", default=25, help="Cases of each fault for which fixes are tried.")
@click.option("--only", multiple=True, help="A code, or 'healthy'.")
@click.option("--misses", is_flag=True, help="Describe each case that went wrong.")
@threadpool_limits.wrap(1)
def main(first, seeds, fixes, only, misses):
    def miss(seed, case, what):
        if misses:
            settings = {k: v for k, v in case.settings.items() if k not in ("weights", "biases")}
            print(f"    seed {seed}, {len(case.y)} points, {settings}: {what}")

    passed, totals = True, np.zeros(4, dtype=int)
    print(f"{'Planted fault':<20}{'Named first':<20}{'Fix offered':<18}Fix improves")
    for code, plant in PLANTS.items():
        if only and code not in only:
            continue
        count = named = tried = offered = improved = 0
        for seed, case, run in cases(plant, range(first, first + seeds)):
            result = Result(run)
            found = [finding for finding in result.findings if finding.fault]
            count += 1
            if found and found[0].code == code:
                named += 1
            else:
                miss(seed, case, f"{result} {result.findings}")
            if found and tried < fixes:
                tried += 1
                if (fix := found[0].fix) is None:
                    miss(seed, case, f"no fix for {result}")
                    continue
                offered += 1
                if improves(case, result, found[0].code, fix):
                    improved += 1
                else:
                    miss(seed, case, f"no better with {found[0].fix_message}")
        passed &= named >= 0.95 * count and improved == offered
        totals += (named, count, improved, offered)
        print(f"{code:<20}{share(named, count):<20}{share(offered, tried):<18}{improved}/{offered}")

    count = at_end = ever = 0
    if not only or "healthy" in only:
        for seed, case, run in cases(healthy, range(first, first + 5 * seeds)):
            early = {s: faults(run.seek(round(s * run.head.step))) for s in ON_THE_WAY}
            final = faults(run)
            count += 1
            at_end += bool(final)
            if final or any(early.values()):
                ever += 1
                miss(seed, case, f"{Result(run)} {final} { {s: f for s, f in early.items() if f} }")
    print(f"\nPlanted faults named first:        {share(*totals[:2])}")
    print(f"Healthy runs with a fault:         {share(at_end, count)}")
    print(f"  at the end or anywhere looked at on the way: {share(ever, count)}")
    print(f"Offered fixes that improve the run: {share(*totals[2:])}")
    raise SystemExit(not passed or at_end > 0.02 * count)


if __name__ == "__main__":
    main()
