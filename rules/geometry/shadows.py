"""Which of many points walls hide from one eye."""

import math

import numpy as np
import shapely

from rules.geometry.arrays import Complexes, Flags, Floats, Indexes, distances_from_origin
from rules.geometry.cells import Point
from rules.geometry.walls import Barrier

# In cells. A line that passes closer than this to a wall's end or face is left to the barrier.
MARGIN = 0.003
# Walls are taken nearest first, in batches, since the near ones hide most of what is behind them.
FIRST_BATCH, LARGEST_BATCH = 48, 400


def hidden_from(walls: Barrier, eye: Point, points: Floats) -> Flags:
    """The same as `walls.blocks_each`, which is asked only about the lines that graze a wall."""
    rays = (points - eye).view(complex)[:, 0]
    far = float(abs(rays).max()) + 1
    near = walls.index.query(shapely.box(eye.x - far, eye.y - far, eye.x + far, eye.y + far))
    ends = (shapely.get_coordinates(walls.index.geometries[near]) - eye).view(complex)
    starts, stops = ends[0::2, 0], ends[1::2, 0]
    distances = distances_from_origin(starts, stops)
    hidden, unsure = np.zeros(len(points), bool), np.zeros(len(points), bool)
    if (distances < 4 * MARGIN).any():
        unsure[:] = True
        return _settled(walls, eye, points, hidden, unsure)
    angles, nearest_first = np.angle(rays), np.argsort(distances)
    # How far along each ray it first and last crosses a limited wall. Two crossings hide its end.
    first_met, last_met = np.full(len(points), np.inf), np.zeros(len(points))
    open_rays, done, size = np.argsort(angles), 0, FIRST_BATCH
    while len(open_rays) and len(batch := nearest_first[done : done + size]):
        wall, ray = _facing(starts[batch], stops[batch], distances[batch], angles[open_rays])
        wall, ray = batch[wall], open_rays[ray]
        crosses, misses, met_at = _compared(starts[wall], stops[wall], rays[ray])
        unsure[ray[~misses]] = True
        full = near[wall] < walls.full_count
        hidden[ray[crosses & full]] = True
        if (limited := crosses & ~full).any():
            np.minimum.at(first_met, ray[limited], met_at[limited])
            np.maximum.at(last_met, ray[limited], met_at[limited])
            hidden |= last_met - first_met > 4 * MARGIN
        done, size = done + size, min(4 * size, LARGEST_BATCH)
        beyond = abs(rays[open_rays]) + 1 > distances[batch[-1]]
        open_rays = open_rays[~hidden[open_rays] & beyond]
    return _settled(walls, eye, points, hidden, unsure & ~hidden)


# Below, the eye is at 0.


def _facing(
    starts: Complexes, stops: Complexes, distances: Floats, angles: Floats
) -> tuple[Indexes, Indexes]:
    """Each wall paired with each ray that points at it, as indexes. The angles are in order."""
    sweeps, spare = np.angle(stops / starts), MARGIN / distances
    first = (np.angle(starts) + np.minimum(sweeps, 0) - spare + math.pi) % math.tau - math.pi
    twice_round = np.concatenate([angles, angles + math.tau])
    low = np.searchsorted(twice_round, first)
    counts = np.searchsorted(twice_round, first + abs(sweeps) + 2 * spare) - low
    wall = np.repeat(np.arange(len(starts)), counts)
    return wall, (np.arange(len(wall)) + (low - counts.cumsum() + counts)[wall]) % len(angles)


def _compared(starts: Complexes, stops: Complexes, rays: Complexes) -> tuple[Flags, Flags, Floats]:
    """For each pair: whether the ray surely crosses, whether it surely stops short, and where."""
    along = (stops - starts).conj()
    eye_side, end_side = (along * -starts).imag, (along * (rays - starts)).imag
    clear = np.minimum(abs(eye_side), abs(end_side)) > MARGIN * abs(along)
    start_side, stop_side = (rays.conj() * starts).imag, (rays.conj() * stops).imag
    between = np.minimum(abs(start_side), abs(stop_side)) > MARGIN * abs(rays)
    between &= start_side * stop_side < 0
    past = eye_side * end_side < 0
    met_at = abs(rays * eye_side) / np.maximum(abs(eye_side - end_side), 1e-18)
    return clear & past & between, clear & ~past, met_at


def _settled(walls: Barrier, eye: Point, points: Floats, hidden: Flags, unsure: Flags) -> Flags:
    hidden[unsure] = walls.blocks_each([(eye, point) for point in points[unsure].tolist()])
    return hidden
