"""The ready gestures: from a network's outputs to candidates, for a body and for a hand alone."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from kinegest.events import Reason
from kinegest.gesture import READY_NAMES, Gesture, GestureSettings
from kinegest.recognition.candidate import NEAR_SCORE, Candidate
from kinegest.recognition.compiled import compiled
from kinegest.recognition.near_misses import words_for
from kinegest.recognition.network.causal import Singles
from kinegest.recognition.preprocessing.paths import strides
from kinegest.skeleton import Floats

BEGUN, AGE, SHARE, N_OUTPUTS = 9, 18, 19, 20
"""A ready network gives the log odds of nothing and of each of `READY_NAMES` being made just now,
then the same for one having begun, then how many seconds ago that was, and how much is made."""

HEARD_CHANCE = 0.05
"""A gesture is proposed from this chance on, if only as a near miss."""
UNDER_WAY_CHANCE = 0.35
"""From this chance on, a gesture counts as begun. Lower makes other gestures wait for it."""
ODDS_POWER = 1 / 4
"""A score is the odds against to this power, so twice the sensitivity takes a sixteenth of them."""
SAME_RUN_S = 0.3
"""A gesture that is heard again this soon is the same movement. Longer misses a quick repeat."""
LAG_S = 0.1
"""How long after a stroke the network knows of it."""
JUMP_SHARE = 0.92
"""No hand makes so much of a gesture in an eighth of a second: the sensor has moved it."""

_USUAL = {
    "circle": (0.7, 1.3, 2.0),
    "push": (0.38, 0.6, 0.5),
    "swipe": (0.62, 0.7, 0.6),
    "wave": (0.3, 1.2, 1.2),
}
"""The extent in metres, the seconds and the length in metres of each kind, on a standing adult."""
_PAIRS = {"swipe_left": "swipe_right", "circle_clockwise": "circle_counterclockwise"}
_PAIRS |= {right: left for left, right in _PAIRS.items()}
_CODES: dict[str, int] = {name: code for code, name in enumerate(READY_NAMES)}
MIRRORED = tuple(_CODES[_PAIRS.get(name, name)] for name in READY_NAMES)
"""What each ready gesture is when the left side, which is seen in a mirror, makes it."""
_NOT_CLOSE = "Not close enough. Make it larger and clearer, or keep it as a take."


@compiled(fastmath=True)
def fill_chances(outputs: Singles, first: int, chances: Singles) -> float:
    """From the log odds at `first` of outputs (2, n) to chances (2, 8). Returns the best."""
    best = 0.0
    for side in range(2):
        odds, total = outputs[side, first:], 0.0
        for code in range(BEGUN):
            total += math.exp(min(odds[code] - odds[0], 60))
        for code in range(BEGUN - 1):
            chance = math.exp(min(odds[code + 1] - odds[0], 60)) / total
            chances[side, code if side else MIRRORED[code]], best = chance, max(best, chance)
    return best


@dataclass(frozen=True)
class _Entry:
    label: str
    leniency: float
    least_size: float


class ReadyGestures:
    """Which of a model's gestures each of the network's stands for, on either side."""

    def __init__(self, gestures: Sequence[Gesture], sensitivity: float = 1.0) -> None:
        own = [each for each in gestures if each.settings.ready in _CODES]
        self.labels = tuple(each.name for each in own)
        self.entries: dict[tuple[int, int], _Entry] = {}
        for gesture in sorted(own, key=lambda each: each.settings.sensitivity):
            settings = gesture.settings
            entry = _Entry(gesture.name, sensitivity * settings.sensitivity, settings.least_size)
            for side in sides_of(settings):
                self.entries[side, _CODES[str(settings.ready)]] = entry

    def scores(self, outputs: Singles, sure_chance: float) -> dict[str, float]:
        """The best score of each gesture among a take's outputs (n_steps, 2, N_OUTPUTS)."""
        chances = np.empty((len(outputs), 2, len(_CODES)), np.float32)
        for own, step in zip(chances, outputs, strict=True):
            fill_chances(step, 0, own)
        best, scores = chances.max(axis=0), dict.fromkeys(self.labels, math.inf)
        for place, entry in self.entries.items():
            score = score_of(best.item(place), sure_chance) / entry.leniency
            scores[entry.label] = min(scores[entry.label], score)
        return scores


class ReadyReader:
    """Reads one stream's outputs. It weighs all eight gestures, so a wave is never a swipe.

    Parameters
    ----------
    sure_chance : float
        The chance that scores 1.
    path_between : callable
        From a side (0 is left), a start and an end to that hand's path (n, 3), at even times.
    scale : float
        How large the gestures are here, beside a standing adult's.
    """

    def __init__(
        self,
        gestures: ReadyGestures,
        sure_chance: float,
        path_between: Callable[[int, float, float], Floats],
        scale: float = 1.0,
    ) -> None:
        self._entries, self._sure_chance = gestures.entries, sure_chance
        self._path_between, self._scale = path_between, scale
        self._chances = np.zeros((2, len(_CODES)), np.float32)
        self._run = (-1, -math.inf, -math.inf)

    def candidates(self, outputs: Singles, time: float) -> Sequence[Candidate]:
        """What the outputs (2, N_OUTPUTS) of one step propose."""
        chance = fill_chances(outputs, 0, self._chances)
        if chance < HEARD_CHANCE:
            return ()
        side, code = divmod(int(self._chances.argmax()), len(_CODES))
        start = time - max(outputs.item(side, AGE), SAME_RUN_S) - LAG_S
        score = score_of(chance, self._sure_chance)
        # Once a gesture is whole the network no longer tells its age, so its start is kept.
        if code == self._run[0] and time - self._run[2] < SAME_RUN_S:
            start = self._run[1]
        if score < NEAR_SCORE:
            self._run = code, start, time
        found = self._candidate(side, code, start, time - LAG_S, score)
        return () if found is None else (self._measured(found, side, code, time),)

    def under_way(self, outputs: Singles, time: float) -> Sequence[Candidate]:
        """The gestures that the latest outputs take to have begun."""
        if fill_chances(outputs, BEGUN, self._chances) < UNDER_WAY_CHANCE:
            return ()
        begun = []
        for side, code in np.argwhere(self._chances >= UNDER_WAY_CHANCE).tolist():
            start = time - outputs.item(side, AGE) - LAG_S
            score = score_of(self._chances.item(side, code), UNDER_WAY_CHANCE)
            if rival := self._candidate(side, code, start, time, score):
                rival.share = min(max(outputs.item(side, SHARE), 0.0), 1.0)
                begun.append(rival)
        return begun

    def nearest(self, outputs: Singles, start: float, end: float) -> Candidate | None:
        """The gesture that outputs (n_steps, 2, N_OUTPUTS) lean to most, however little."""
        best, chances = np.zeros_like(self._chances), self._chances
        for step in outputs:
            fill_chances(step, 0, chances)
            best = np.maximum(best, chances)
        if not self._entries:
            return None
        side, code = max(self._entries, key=best.item)
        score = max(score_of(best.item(side, code), self._sure_chance), NEAR_SCORE)
        found = self._candidate(side, code, start, end, score)
        return found and self._measured(found, side, code, end)

    def _candidate(
        self, side: int, code: int, start: float, end: float, score: float
    ) -> Candidate | None:
        entry = self._entries.get((side, code))
        if entry is None:
            return None
        kind = READY_NAMES[code].partition("_")[0]
        return Candidate(
            entry.label,
            start,
            end,
            score / entry.leniency,
            "right" if side else "left",
            length_m=_USUAL[kind][2] * self._scale,
            repeats=kind == "wave",
        )

    def _measured(self, found: Candidate, side: int, code: int, time: float) -> Candidate:
        usual_m, usual_s, _ = _USUAL[READY_NAMES[code].partition("_")[0]]
        path = found.path = self._path_between(side, found.start, time)
        extent_m, duration_s = math.hypot(*np.ptp(path, axis=0)), max(time - found.start, LAG_S)
        found.size = extent_m / (usual_m * self._scale)
        found.speed = found.size * usual_s / max(duration_s - 2 * LAG_S, 2 * LAG_S)
        found.length_m = max(found.length_m, min(strides(path)[1][-1], 2 * found.length_m))
        apart = min(max(round(len(path) / duration_s / 8), 1), len(path))
        leap_m = np.linalg.norm(path[apart:] - path[:-apart], axis=1).max(initial=0)
        if leap_m > JUMP_SHARE * extent_m:
            found.fault = Reason.TRACKING_JUMP
        elif found.size < self._entries[side, code].least_size:
            found.fault = Reason.TOO_SMALL
        if found.fault is not Reason.OVER_THRESHOLD:
            found.score = max(found.score, 1.0)
        elif found.score >= 1 and min(found.size, found.speed) < 0.5:
            found.fault = Reason.TOO_SMALL if found.size < 0.5 else Reason.TOO_SLOW
        is_plain = found.fault is not Reason.OVER_THRESHOLD
        found.explanation = (
            words_for(found.fault, found.size, found.speed) if is_plain else _NOT_CLOSE
        )
        return found


def sides_of(settings: GestureSettings) -> list[int]:
    """The hands that may make a ready gesture: 0 is the left."""
    arms = "left_arm" in settings.limbs, "right_arm" in settings.limbs
    return [side for side in (0, 1) if (arms if any(arms) else (settings.either_hand, True))[side]]


def score_of(chance: float, sure_chance: float) -> float:
    odds_against = (1.0001 - chance) / (chance + 1e-9)
    return float((odds_against * sure_chance / (1 - sure_chance)) ** ODDS_POWER)
