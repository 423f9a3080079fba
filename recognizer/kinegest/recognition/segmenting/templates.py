"""What a stream is compared with: up to three parts of each take, as evenly spaced points."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from kinegest.gesture import GestureSettings, Limb
from kinegest.recognition.candidate import Hand
from kinegest.recognition.preprocessing.distance import take_distances
from kinegest.recognition.preprocessing.layout import Layout
from kinegest.recognition.preprocessing.paths import evenly_spaced, shares_of, strides
from kinegest.recognition.preprocessing.phases import LEAST_SWINGS, Phases, phases_of
from kinegest.recognition.preprocessing.track import HZ, Track, track_of
from kinegest.recognition.preprocessing.variants import from_every_start, with_other_hand
from kinegest.recognition.segmenting.stretch import Stretch, stretch_of
from kinegest.skeleton import Floats, Take

MAX_TAKES_SPOTTED = 16
"""A gesture with more takes is spotted by those that best stand for them all."""
_TAKES_CONSIDERED = 100
"""Those are chosen among so many of the latest."""
_IDLE_SHARE = 0.1
"""A joint that moves less than this share of the busiest is idle. Lower lets jitter count."""
_NEEDED_SHARE = 0.85
"""A gesture is off without a joint that moves this much. Lower asks more of a sensor."""
_BUSY_SHARE = 0.5
"""From this share on, a hand takes part in a gesture."""
_ALIKE_COSINE = 0.7
"""Takes whose joints' shares are this alike steady each other."""
_DIRECT_SHARE = 0.8
"""A hand that climbs this share of its path is only being raised."""
_STAYING_S = 0.6
"""A take that rests at its end for this long must be held there, and fires a little later."""
_STAYING_SHARE = 0.15
"""It rests while it is within this share of the way that it came."""

_OTHER_SIDE: dict[Limb, Limb] = {"left_arm": "right_arm", "left_leg": "right_leg"}
_OTHER_SIDE |= {right: left for left, right in _OTHER_SIDE.items()}


class TakePart(IntEnum):
    """Which part of a take a template stands for. The first that matches fires."""

    WHOLE = 0
    EARLY = 1
    """Up to the end of the stroke, so that nothing waits for the retraction."""
    STROKE = 2
    """Without the preparation too, for a hand that is up already or pauses on its way."""


@dataclass(eq=False)
class Cut:
    """A part of a take: the ticks of its track from `first` to `last`.

    Attributes
    ----------
    counted : ndarray of shape (n_joints,)
        The joints that are recorded, and that belong to the gesture's limbs.
    shares : ndarray of shape (n_joints,)
        How much each joint moves, with 1 for the busiest.
    repeats : bool
        Whether it may go on and on, as swings and circles do.
    raises : bool
        Whether its take raises a hand from rest, for a stroke that does not repeat.
    filler : float
        The share of its path that is only raising and lowering that hand.
    """

    track: Track
    is_timed: bool
    part: TakePart
    first: int
    last: int
    counted: NDArray[np.bool_]
    shares: Floats
    repeats: bool = False
    stays: bool = False
    raises: bool = False
    filler: float = 0.0

    @property
    def weights(self) -> Floats:
        """How much each number of a pose counts, of shape (3 * n_joints,)."""
        return np.repeat(self.shares, 3) * self.track.layout.axis_weights

    @property
    def path(self) -> Floats:
        return self.track.poses[self.first : self.last + 1]


@dataclass(frozen=True, eq=False)
class Template:
    """A cut, measured for comparison.

    Attributes
    ----------
    lead : int
        The joint that carries the movement, as a position in the layout.
    n_moving : float
        How many joints move, counted by their shares.
    needed : int
        A bit for each joint without which a stream cannot show the gesture.
    """

    cut: Cut
    weights: Floats
    stretch: Stretch
    lead: int
    n_moving: float
    needed: int
    hand: Hand


def cuts_of(take: Take, layout: Layout, limbs: Collection[Limb] = ()) -> list[Cut]:
    """The parts of a take that say more than that a hand went up and came down."""
    whole = whole_cut(take, layout, limbs)
    track, end = whole.track, whole.last
    path = np.where(np.repeat(whole.counted, 3), whole.path, whole.path[0])
    first, last, turns, raises = phases_of(path, layout) if track.anchor else Phases(0, end)

    def cut(part: TakePart, start: int, stop: int) -> Cut:
        shares = _shares(path[start : stop + 1], layout, whole.counted)
        return replace(whole, part=part, first=start, last=stop, shares=shares)

    whole.raises = raises
    early = cut(TakePart.EARLY, 0, last)
    hands = [hand for hand in layout.hands if hand is not None and early.shares[hand] > _BUSY_SHARE]
    if raises:
        stroke_m = _length_m(replace(early, first=first)) if first else 0.0
        whole.filler, early.filler = (1 - stroke_m / _length_m(each) for each in (whole, early))
    if turns:
        # One hand may begin either way. Further swings carry on the same event.
        count = min(LEAST_SWINGS, len(turns) - 1)
        spans = list(zip(turns, turns[count:], strict=False))[: 1 + (len(hands) == 1)]
        swings = [
            replace(cut(TakePart.STROKE, *span), repeats=True, raises=False, filler=0.0)
            for span in spans
        ]
        return swings + [whole] * (whole.filler < 0.5)
    is_mere_raise = raises and len(hands) == 1 and _goes_straight_up(early, hands[0])
    strokes = [replace(cut(TakePart.STROKE, first, last), filler=0.0)] if first > 0 else []
    if strokes and is_mere_raise:
        return strokes
    # One hand's stroke may flow on into its retraction. Limbs that only go somewhere must stay.
    if (first == 0 and (raises or last < end)) or (raises and len(hands) == 2):
        for arrival in (early if last < end else whole, *strokes):
            arrival.stays = _stays(early)
    if last == end or (is_mere_raise and not early.stays):
        return [whole, *strokes]
    return [whole, early, *strokes]


def whole_cut(take: Take, layout: Layout, limbs: Collection[Limb] = ()) -> Cut:
    track, counted = track_of(take, layout), layout.among(take.joints) & layout.of_limbs(limbs)
    shares = _shares(track.poses[: track.n_ticks], layout, counted)
    return Cut(track, take.times is not None, TakePart.WHOLE, 0, track.n_ticks - 1, counted, shares)


def templates_of(
    takes: Sequence[Take], settings: GestureSettings, layout: Layout
) -> list[Template]:
    """The templates of one movement or exercise."""
    takes, limbs, templates = _representatives(takes), settings.limbs, []
    for hand in [takes, [*map(with_other_hand, takes)]] if settings.either_hand else [takes]:
        if settings.exercise:
            cuts = [whole_cut(take, layout, limbs) for take in hand]
        else:
            cuts = [cut for take in hand for cut in cuts_of(take, layout, limbs)]
        templates += [_template(replace(cut, shares=_steadied_shares(cut, cuts))) for cut in cuts]
        if settings.start_anywhere:
            loops = (whole_cut(each, layout, limbs) for t in hand for each in from_every_start(t))
            templates += [_template(replace(c, part=TakePart.STROKE, repeats=True)) for c in loops]
        # A limb that is chosen stands for its opposite too, where either hand may do it.
        limbs = tuple(_OTHER_SIDE.get(limb, limb) for limb in limbs)
    return templates


def _shares(path: Floats, layout: Layout, counted: NDArray[np.bool_]) -> Floats:
    # The head stands for the trunk, which would otherwise count five times.
    has_head = layout.head is not None and counted[layout.head]
    moving = counted & ~(layout.trunk & has_head)
    return shares_of(path, np.repeat(moving, 3) * layout.axis_weights, layout.noise_m)


def _length_m(cut: Cut) -> float:
    return float(strides(cut.path * cut.weights)[1][-1]) + 1e-9


def _goes_straight_up(cut: Cut, hand: int) -> bool:
    """As a hand does to a cup or a shelf."""
    way = cut.path[:, 3 * hand : 3 * hand + 3].copy()
    return bool(way[-1, 1] - way[0, 1] > _DIRECT_SHARE * strides(way)[1][-1])


def _stays(cut: Cut) -> bool:
    """Whether the limbs stay for a while where the cut ends."""
    weighted = cut.track.poses[: cut.track.n_ticks] * cut.weights
    away = np.linalg.norm(weighted - weighted[cut.last], axis=1)
    there = np.flatnonzero(away < _STAYING_SHARE * away[cut.first])
    return cut.is_timed and len(there) > 0 and bool(np.ptp(there) > _STAYING_S * HZ)


def _representatives(takes: Sequence[Take]) -> Sequence[Take]:
    if len(takes) <= MAX_TAKES_SPOTTED:
        return takes
    takes = takes[-_TAKES_CONSIDERED:]
    distances = take_distances(takes)
    # The latest take is often a correction, which must count.
    chosen = {len(takes) - 1}
    for _ in range(MAX_TAKES_SPOTTED - 1):
        nearest = distances[list(chosen)].min(axis=0)
        chosen.add(int(np.minimum(distances, nearest).sum(axis=1).argmin()))
    return [takes[index] for index in sorted(chosen)]


def _steadied_shares(cut: Cut, cuts: Sequence[Cut]) -> Floats:
    """Halfway to those of its like, which mutes a limb that the sensor misplaced in one take."""
    others = np.array([other.shares for other in cuts if other.part == cut.part])
    lengths = np.linalg.norm(others, axis=1) * np.linalg.norm(cut.shares)
    alike = others[others @ cut.shares >= _ALIKE_COSINE * lengths]
    shares = (cut.shares + alike.mean(axis=0)) * cut.counted
    return shares / max(shares.max(), 1e-12)


def _template(cut: Cut) -> Template:
    layout, cut.shares = cut.track.layout, cut.shares * (cut.shares >= _IDLE_SHARE)
    # Elbows and knees mostly follow a hand or a foot, which shows the gesture without them.
    carrying, weights = cut.shares / (1 + layout.followers), cut.weights
    lead, needed = int(carrying.argmax()), carrying >= max(_NEEDED_SHARE * carrying.max(), 1e-9)
    # The stillness at its ends is left out, as the matcher leaves it out of a stream's stretch.
    ticks = cut.first + evenly_spaced(cut.path, weights, 41)[1].astype(int)
    cut.first, cut.last = max(int(ticks[1]) - 2, cut.first), min(int(ticks[-2]) + 2, cut.last)
    left, right = (hand is not None and cut.shares[hand] > _BUSY_SHARE for hand in layout.hands)
    return Template(
        cut,
        weights,
        stretch_of(cut.track, cut.first, cut.last, weights, lead),
        lead,
        max(float(cut.shares.sum()), 1.0),
        sum(1 << joint for joint in np.flatnonzero(needed).tolist()),
        "both" if left and right else "left" if left else "right" if right else None,
    )
