"""What the loss surface shows in one frame, but for the ground itself. For the worker."""

from typing import NamedTuple

import numpy as np

from perceptron_gui.analysis.explain.phases import parameter_of
from perceptron_gui.analysis.neurons.edges import into, neuron_of
from perceptron_gui.analysis.neurons.response import Neuron
from perceptron_gui.analysis.surface.framing import Framing, outlines, scouted
from perceptron_gui.analysis.surface.paths import (
    Path,
    extended,
    most_states,
    path_through,
    same_surface,
    states_on_its_surface,
)
from perceptron_gui.analysis.surface.plane import Pair, Plane, Terrain, liveliest_input, terrain_of
from perceptron_gui.core.arrays import Floats
from perceptron_gui.core.problem import Problem
from perceptron_gui.core.run import Run, Segment
from perceptron_gui.gui.state.frame import Frame
from perceptron_gui.gui.state.view_options import ViewOptions

_GROWTH = 1.4  # a playing path gets a new plane once it is so many times as long


class Track(NamedTuple):
    path: Path  # all that has been trained
    now: Path  # the one state at the position


class Plan(NamedTuple):
    """The plane and its framing, which stand still for as long as they can."""

    plane: Plane
    framing: Framing
    made_for: object
    steps: int  # of the longest path that it knew


class Scene(NamedTuple):
    terrain: Terrain
    plan: Plan
    plane: Plane  # the plan's; but a slice goes through the chosen run's present parameters
    tracks: dict[int, Track]  # by the runs' places; a run on another surface has none
    segment: Segment  # of the chosen run


def chosen_pair(problem: Problem, options: ViewOptions) -> Pair:
    """Across is what is selected. Up is, unless chosen, the next parameter of the same neuron."""
    network, part = problem.network, options.part
    if network.size == 2:
        return 0, 1
    across, up = parameter_of(network, part), options.surface_up
    reads_pixels = part is None or (isinstance(part, Neuron) and part.layer == 0)
    if problem.dataset.picture and reads_pixels:
        across += liveliest_input(problem) * network.sizes[1]
    if up is None or up == across or up >= network.size:
        own = np.flatnonzero(into(network, neuron_of(network, across))).tolist()
        up = (across + 1) % network.size
        if len(own) > 1:
            up = own[(own.index(across) + 1) % len(own)]
    return across, up


def scene_of(options: ViewOptions, known: Scene | None, held: bool, frame: Frame) -> Scene | None:
    """While it is `held` by a drag, the plane stays as it is `known`."""
    problem, run = frame.problem, frame.run
    if problem.network.size < 2 or not problem.size:
        return None
    if known and known.terrain.problem.network.shape != problem.network.shape:
        known = None
    segment = run.segment_at(run.state.step)
    if known and same_surface(known.segment, segment):
        terrain = known.terrain
    else:
        terrain = terrain_of(problem)
    frames = {
        k: own
        for k, own in enumerate(frame.frames)
        if same_surface(own.run.segment_at(own.run.state.step), segment)
    }
    if known and held:
        plan, plane = known.plan, known.plane
    else:
        plan = _plan(options, known.plan if known else None, frame, list(frames.values()))
        plane = plan.plane
        if plane.pair:
            plane = Plane.of_pair(run.state.parameters, plane.pair)
    if known and known.terrain is not terrain:
        known = None
    if known and known.plane.same_as(plane):
        plane = known.plane
    tracks = {k: _track(own.run, k, terrain, plane, known) for k, own in frames.items()}
    return Scene(terrain, plan, plane, tracks, segment)


def _track(run: Run, place: int, terrain: Terrain, plane: Plane, known: Scene | None) -> Track:
    """The losses that are `known` on this terrain are not worked out again."""
    states = states_on_its_surface(run, most_states(terrain))
    now = path_through([run.state], terrain, plane)
    if known and place in known.tracks:
        earlier = known.tracks[place].path
        if plane is known.plane:
            return Track(extended(earlier, states, terrain, plane), now)
        if plane.pair and plane.pair == known.plane.pair:
            # The slice has moved on, away from the earlier states.
            far = np.full(len(states), np.inf)
            return Track(extended(earlier, states, terrain, plane)._replace(distances=far), now)
    return Track(path_through(states, terrain, plane), now)


def _plan(options: ViewOptions, old: Plan | None, frame: Frame, frames: list[Frame]) -> Plan:
    problem, runs = frame.problem, [own.run for own in frames]
    sliced = options.two_weights or problem.network.size == 2
    pair = chosen_pair(problem, options)
    made_for = ([run.segments for run in runs], pair if sliced else None)
    steps = max(run.head.step for run in runs)
    allowed = _GROWTH if frame.moving else 1
    if old and old.made_for == made_for and steps <= allowed * old.steps:
        return old
    ahead = [scouted(run) for run in runs]
    paths = outlines(ahead)
    states = np.concatenate(paths)
    plane = Plane.of_pair(frame.run.state.parameters, pair)
    if not sliced and len(states) > 2 and np.ptp(states, axis=0).any():
        plane = Plane.principal(paths)
    places = plane.places_of(states)
    focus: Floats = plane.places_of(paths[runs.index(frame.run)][-1])
    framing = Framing.around(places, focus)
    if old and plane.pair and old.plane.pair == plane.pair and old.framing.suits(places):
        framing = old.framing._replace(focus=focus)
    return Plan(plane, framing, made_for, max(run.head.step for run in ahead))
