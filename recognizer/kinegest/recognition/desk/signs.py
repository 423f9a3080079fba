"""The ready hand signs, and the open hand that is shown before a swipe."""

import math
from collections.abc import Sequence

import numpy as np

from kinegest.gesture import SIGN_NAMES, Gesture
from kinegest.limits import MAX_GAP_S
from kinegest.recognition.candidate import NEAR_SCORE, Candidate, Hand
from kinegest.recognition.compiled import compiled
from kinegest.recognition.desk.features import N_SIGN_FEATURES, fill_sign_features
from kinegest.recognition.network.causal import CausalNetwork, Singles, run_step, weights_in
from kinegest.recognition.ready import score_of, sides_of
from kinegest.rig import Finger
from kinegest.skeleton import Floats
from kinegest.storage.places import HAND_WEIGHTS

OPEN = 1 + len(SIGN_NAMES)
"""The network gives the log odds of no sign and of each of `SIGN_NAMES`, then of an open hand."""

SURE_CHANCE = 0.8
"""The chance at which a sign matches. Lower takes more hands at rest for signs."""
STILL_M = 0.04
"""A hold begins again when the hand has moved this far. Less fails a hand that trembles."""
NOTICED_S = 0.25
"""How long an open hand keeps still before it is noticed. The generated swipes wait as long."""
FORGOTTEN_S = 0.4
"""How long it stays noticed once it is closed or lost. Shorter flickers as a swipe blurs."""

_SMOOTHING_S = 0.1
"""Of the hand's place and of the network's answers, so that one poor frame ends no hold."""
_KNUCKLE = int(Finger.MIDDLE_MCP)
# What is remembered of each hand: its place, where it came to rest, four times, and the chance
# of each sign.
_PLACE, _REST, _SEEN_AT, _STILL_SINCE, _NOTICED_AT, _WAITING_AT, _CHANCES = 0, 2, 4, 5, 6, 7, 8


@compiled
def _look(
    network: CausalNetwork, history: Singles, fingers: Floats, time: float, memory: Floats
) -> None:
    features = np.zeros((2, N_SIGN_FEATURES), np.float32)
    is_seen = (
        fill_sign_features(fingers[0], 0, features[0]),
        fill_sign_features(fingers[1], 1, features[1]),
    )
    if not (is_seen[0] or is_seen[1]):
        return
    outputs = np.empty((2, OPEN + 1), np.float32)
    run_step(network, history, 0, features, outputs)
    for side in range(2):
        if not is_seen[side]:
            continue
        own, total = memory[side], 0.0
        gain = 1 - math.exp((own[_SEEN_AT] - time) / _SMOOTHING_S)
        for code in range(OPEN):
            total += math.exp(outputs[side, code])
        for code in range(1, OPEN):
            at = _CHANCES + code - 1
            own[at] += gain * (math.exp(outputs[side, code]) / total - own[at])
        for axis in range(2):
            own[_PLACE + axis] += gain * (fingers[side, _KNUCKLE, axis] - own[_PLACE + axis])
        moved_m = math.hypot(own[_PLACE] - own[_REST], own[_PLACE + 1] - own[_REST + 1])
        if moved_m > STILL_M or math.isinf(own[_SEEN_AT]):
            own[_REST], own[_REST + 1], own[_STILL_SINCE] = own[_PLACE], own[_PLACE + 1], time
        own[_SEEN_AT] = time
        is_steady = time - own[_STILL_SINCE] >= NOTICED_S
        if outputs[side, OPEN] > 0 and (is_steady or time - own[_NOTICED_AT] < FORGOTTEN_S):
            own[_NOTICED_AT] = time
        if outputs[side, OPEN] > 0 and time - own[_WAITING_AT] < MAX_GAP_S:
            own[_WAITING_AT] = time


class SignReader:
    """Follows the hands of one unbroken stream, and proposes the signs among `gestures`."""

    def __init__(self, gestures: Sequence[Gesture], sensitivity: float) -> None:
        self._network = CausalNetwork.named("signs", weights_in(HAND_WEIGHTS))
        self._history = self._network.fresh_history()
        self._memory = np.zeros((2, _CHANCES + len(SIGN_NAMES)))
        self._memory[:, [_SEEN_AT, _NOTICED_AT, _WAITING_AT]] = -math.inf
        self._gestures = [
            [
                (
                    _CHANCES + SIGN_NAMES.index(each.settings.ready),
                    sensitivity * each.settings.sensitivity,
                    each,
                )
                for each in gestures
                if side in sides_of(each.settings)
            ]
            for side in range(2)
        ]
        self.noticed = False

    def note_movement(self, match: Candidate) -> None:
        """A hand that stays open after a movement waits for the next, and so makes no sign."""
        self._memory[int(match.hand == "right"), _WAITING_AT] = match.end

    def step(self, time: float, fingers: Floats) -> list[Candidate]:
        """For each hand in view, its nearest sign and any other that is near."""
        _look(self._network, self._history, fingers, time, self._memory)
        left, right = self._memory.tolist()
        self.noticed = time - max(left[_NOTICED_AT], right[_NOTICED_AT]) < FORGOTTEN_S
        found = self._candidates(0, left, time) + self._candidates(1, right, time)
        # What both hands do together is talk or rest, as two open palms are.
        matches = [each.label for each in found if each.score < 1]
        for each in found:
            if matches.count(each.label) > 1:
                each.score = 1.0
        return found

    def _candidates(self, side: int, own: list[float], time: float) -> list[Candidate]:
        gestures = self._gestures[side]
        if own[_SEEN_AT] != time or not gestures:
            return []
        least = NEAR_SCORE if own[_WAITING_AT] == time else 0.0
        scores = [
            max(score_of(own[at], SURE_CHANCE) / leniency, least) for at, leniency, _ in gestures
        ]
        bar, since = max(min(scores), NEAR_SCORE), own[_STILL_SINCE]
        hand: Hand = "right" if side else "left"
        return [
            Candidate(each.name, since, time, score, hand, dwell_s=each.settings.dwell_s)
            for score, (_, _, each) in zip(scores, gestures, strict=True)
            if score <= bar
        ]
