"""The one score of a taught movement of the body, for live stretches and cut takes alike.

Under 1 is a match. The score is the warp distance between the two paths, times the classifier's
doubt about the stretch's embedding, times a few plain faults such as another size.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from kinegest.events import Reason
from kinegest.gesture import Gesture, GestureSettings
from kinegest.recognition.candidate import NEAR_SCORE
from kinegest.recognition.classifiers.base import Classifier, Machine
from kinegest.recognition.compiled import compiled
from kinegest.recognition.network.causal import Singles, weights_in
from kinegest.recognition.network.embedding import Embedder, embed, features_of
from kinegest.recognition.preprocessing.distance import warp_distances
from kinegest.recognition.preprocessing.layout import BODY, Layout
from kinegest.recognition.preprocessing.movement import trim_stillness
from kinegest.recognition.preprocessing.paths import evenly_spaced, fill_shape, spreads_of
from kinegest.recognition.preprocessing.track import FROM_SHOULDERS, Track
from kinegest.recognition.preprocessing.variants import turned
from kinegest.recognition.segmenting.stretch import N_POINTS, Stretch, stretch_of
from kinegest.recognition.segmenting.templates import Template, cuts_of, templates_of, whole_cut
from kinegest.skeleton import Floats, Take
from kinegest.storage.places import WEIGHTS


@dataclass
class Tuning:
    threshold: float = 0.56
    bias: float = 0.17
    power: float = 0.4
    floor: float = 0.2
    balance: float = 0.6
    doubt: float = 0.72
    winding: float = 0.42
    joints: float = 0.4
    more_joints: float = 0.62
    filler: float = 0.9
    smaller: float = 1.0
    larger: float = 0.3
    slower: float = 1.4
    stalled: float = 2.0
    going: float = 0.6
    restless: float = 1.0
    elsewhere: float = 1.3
    lone: float = 1.15
    stray: float = 0.85
    judged_stray: float = 0.4
    bank_twin: float = 0.85
    own_twin: float = 0.93
    rivals: bool = True
    hope: float = 1.0
    cost: float = 0.0
    dump: list | None = None


T = Tuning()

_N_HARDEST = 200
"""The classifier learns from so many of the null class's nearest points. More train slower."""
_SMALLEST_EMBEDDED_M = 0.025
"""The embedding cannot see a movement of a smaller radius, so the warp judges that alone."""
_TURNS_RADIANS = (0.0, -0.4, 0.4, -0.8, 0.8)
"""Without shoulders nothing shows how the person was turned, so a cut take is tried turned too."""
_TURN_PENALTY = 0.5
"""What each radian of that turn adds to the score. Lower confuses a stroke with a push."""
_JUMP_SHARE = 0.82
"""Two strides that make so much of a path are a jump in tracking. Lower refuses a fast punch."""
_BAND = 5
"""How many pieces the warp may slip. More allows other proportions."""


class Verdict(NamedTuple):
    score: float
    fault: Reason
    stretch: Stretch
    size: float


class _Learned(NamedTuple):
    """A gesture's templates, their embeddings, and those of their first halves."""

    templates: list[Template]
    own: Singles
    halves: Singles


# A change to one gesture retrains the model, and leaves what was made of the others as it was.
_cache: WeakKeyDictionary[Gesture, tuple[Layout, _Learned]] = WeakKeyDictionary()


class Scorer:
    """Knows the taught movements and exercises of a body, and how unlike each a stretch is."""

    def __init__(
        self,
        gestures: Sequence[Gesture],
        layout: Layout,
        classifier: Classifier,
        sensitivity: float,
    ) -> None:
        self.layout, self._embedder = layout, Embedder.of(weights_in(WEIGHTS))
        learned = {each.name: self._learn(each) for each in gestures}
        self.settings: Mapping[str, GestureSettings] = {g.name: g.settings for g in gestures}
        self.templates = {label: own.templates for label, own in learned.items()}
        self.leniencies = {g.name: sensitivity * g.settings.sensitivity for g in gestures}
        self._machines = {
            label: _machine(
                classifier, own, [each.own for each in learned.values() if each is not own]
            )
            for label, own in learned.items()
            if len(own.own)
        }
        self.n_takes = {g.name: len(g.takes) for g in gestures}
        self._own = {label: own.own for label, own in learned.items()}

    def verdict(
        self,
        label: str,
        template: Template,
        track: Track,
        first: int,
        last: int,
        is_live: bool = True,
    ) -> Verdict:
        """Score some ticks against one template. Size, pace and the ending count only if it `is_live`."""
        made = stretch_of(track, first, last, template.weights, template.lead)
        taught, cut, seen = template.stretch, template.cut, template.cut.counted & track.tracked
        is_embedded = track.anchor == FROM_SHOULDERS and _is_embedded(template)
        distance, imbalance = self._distance(
            made.points, taught.points, template, seen, is_embedded
        )
        size, faults = made.radius_m / taught.radius_m, {Reason.OVER_THRESHOLD: 0.0}
        lead = slice(3 * template.lead, 3 * template.lead + 3)
        astray_m = 0.0
        if track.anchor and cut.track.anchor and self.layout.arms[template.lead]:
            astray_m = math.dist(made.points[-1, lead], taught.points[-1, lead])
            faults[Reason.WRONG_PLACE] = T.elsewhere * max(astray_m - 0.05, 0)
        if is_live:
            faults |= _faults(made, template)
        score = self._misfit(distance, imbalance, template) / (
            T.lone if self.n_takes[label] == 1 else 1
        )
        if is_embedded:
            score = score**T.power * math.exp(T.bias) / cut.shares.sum() ** T.more_joints
        score *= math.exp(sum(faults.values()) + T.filler * cut.filler) / self.leniencies[label]
        margin = cosine = math.nan
        embedding = None
        if is_embedded:
            margin = T.hope
            if score * math.exp(-T.doubt * margin) < NEAR_SCORE:
                ticks = (
                    (track.oldest, first, last, track.n_ticks - 1)
                    if is_live
                    else (first, first, last, last)
                )
                embedding = embed(self._embedder, features_of(track.poses, ticks, seen))
                margin = self._machines[label].margin(embedding)
                if T.dump is not None:
                    cosine = (self._own[label] @ embedding).max()
            else:
                margin = -T.hope
            score *= math.exp(-T.doubt * margin)
        fault = max(
            faults, key=lambda reason: faults[reason] + 0.15 * (reason is Reason.OVER_THRESHOLD)
        )
        if is_live and made.jump > max(_JUMP_SHARE, taught.jump + 0.15):
            score, fault = max(score, 1.2), Reason.TRACKING_JUMP
        elif is_live and size < self.settings[label].least_size:
            score, fault = max(score, 1.2), Reason.TOO_SMALL
        if T.dump is not None:
            T.dump.append(
                (
                    label,
                    template,
                    track.time_of(first),
                    track.time_of(last),
                    made,
                    distance,
                    imbalance,
                    astray_m,
                    margin,
                    cosine,
                    score,
                    is_embedded,
                    T.cost,
                    embedding,
                )
            )
        return Verdict(score, fault, made, size)

    def score(self, track: Track, first: int, last: int, label: str) -> float:
        """How unlike a gesture some ticks are, whatever their pace and whatever lies around them."""
        served = (each for each in self.templates[label] if track.serves(each.needed))
        verdicts = (self.verdict(label, each, track, first, last, False) for each in served)
        return min((verdict.score for verdict in verdicts), default=math.inf)

    def scores(self, take: Take, labels: Sequence[str]) -> dict[str, float]:
        """The same for a cut take. It may run from rest to rest, or be the stroke alone."""
        take, scores = trim_stillness(take), dict.fromkeys(labels, math.inf)
        cuts = cuts_of(take, self.layout)
        is_turned = not (cuts[0].track.anchor or self.layout.units)
        for radians in _TURNS_RADIANS[1:] * is_turned:
            cuts.append(whole_cut(Take(turned(take.filled, radians), take.times), self.layout))
        for cut, radians in zip(
            cuts, _TURNS_RADIANS if is_turned else [0] * len(cuts), strict=True
        ):
            for label in labels:
                score = self.score(cut.track, cut.first, cut.last, label)
                scores[label] = min(scores[label], score + _TURN_PENALTY * abs(radians))
        return scores

    def beginning(
        self, label: str, template: Template, track: Track, first: int, last: int, share: float
    ) -> float:
        """The score of an unfinished gesture. The classifier knows only whole ones, and has no say."""
        made = stretch_of(track, first, last, template.weights, template.lead)
        part = template.stretch.points[: round(share * (N_POINTS - 1)) + 1]
        points, _, length_m = evenly_spaced(part, template.weights, N_POINTS)
        seen = template.cut.counted & track.tracked
        misfit = self._misfit(*self._distance(made.points, points, template, seen, False), template)
        size = made.length_m / (length_m + 1e-9)
        return misfit * math.exp(sum(_size_faults(size).values())) / self.leniencies[label]

    def _distance(
        self,
        made: Floats,
        taught: Floats,
        template: Template,
        seen: NDArray[np.bool_],
        is_embedded: bool,
    ) -> tuple[float, float]:
        layout, stray = self.layout, T.judged_stray if is_embedded else T.stray
        return _compare(
            made, taught, template.cut.shares, seen, layout.axis_weights, layout.noise_m, stray
        )

    def _misfit(self, distance: float, imbalance: float, template: Template) -> float:
        taught = template.stretch
        winding = taught.length_m / taught.radius_m / (2 * math.pi)
        room = winding**T.winding * template.cut.shares.sum() ** T.joints
        return (T.floor + distance + T.balance * imbalance) / room / T.threshold

    def _learn(self, gesture: Gesture) -> _Learned:
        known = _cache.get(gesture)
        if known is None or known[0] != self.layout:
            takes = [trim_stillness(take) for take in gesture.takes]
            templates = templates_of(takes, gesture.settings, self.layout)
            own = [self._embeddings(each) for each in templates if _is_embedded(each)]
            rows = np.array(own, np.float32).reshape(len(own), 4, len(self._embedder.layers[-1]))
            learned = _Learned(templates, np.vstack(rows[:, :3].swapaxes(0, 1)), rows[:, 3])
            known = _cache[gesture] = self.layout, learned
        return known[1]

    def _embeddings(self, template: Template) -> list[Singles]:
        """As it was made, without its surroundings, cut a little short, and its first half."""
        cut = template.cut
        first, last, newest = cut.first, cut.last, cut.track.n_ticks - 1
        ticks = first + evenly_spaced(cut.path, template.weights, 17)[1].round().astype(int)
        spans = [
            (0, first, last, newest),
            (first, first, last, last),
            (0, ticks[1], ticks[-2], newest),
            (0, first, ticks[8], newest),
        ]
        return [
            embed(self._embedder, features_of(cut.track.poses, tuple(map(int, span)), cut.counted))
            for span in spans
        ]


def _is_embedded(template: Template) -> bool:
    """Whether the embedding sees a template: a body with shoulders, in one of its own joints."""
    is_body = template.cut.track.anchor == FROM_SHOULDERS and template.lead < len(BODY.joints)
    return is_body and template.stretch.radius_m >= _SMALLEST_EMBEDDED_M


def _machine(classifier: Classifier, gesture: _Learned, others: Sequence[Singles]) -> Machine:
    """The null class is the shipped bank of other movement, the other gestures, and beginnings."""

    def hardest(null: Singles, twin: float) -> Singles:
        nearness = (null @ gesture.own.T).max(axis=1)
        order = np.argsort(-nearness)[np.count_nonzero(nearness >= twin) :]
        return null[np.r_[order[:_N_HARDEST], order[_N_HARDEST::100]]]

    bank = weights_in(WEIGHTS)["bank"]
    null = [
        hardest(bank, T.bank_twin),
        hardest(np.vstack([gesture.halves, *others * T.rivals]), T.own_twin),
    ]
    return classifier.machine(gesture.own.astype(float), np.vstack(null).astype(float))


def _size_faults(size: float) -> dict[Reason, float]:
    return {
        Reason.TOO_SMALL: T.smaller * max(-math.log(size + 1e-9) - 0.5, 0),
        Reason.TOO_LARGE: T.larger * max(math.log(size + 1e-9) - 0.35, 0),
    }


def _faults(made: Stretch, template: Template) -> dict[Reason, float]:
    """The logarithm of what each fault multiplies a score by."""
    taught, cut = template.stretch, template.cut
    slower = T.slower * max(math.log(made.duration_s / taught.duration_s) - 0.4, 0) * cut.is_timed
    stalled = T.stalled * min(max(made.stall_s - 1.5 * taught.stall_s - 0.08, 0), 1)
    going = T.going * max(made.going - min(taught.going, 0.5) - 0.25, 0) * (not cut.repeats)
    restless = T.restless * min(max(made.strayed_m / taught.radius_m - 0.2, 0), 2) * cut.stays
    faults = _size_faults(made.radius_m / taught.radius_m)
    return faults | {Reason.TOO_SLOW: slower + stalled, Reason.OVER_THRESHOLD: going + restless}


@compiled(fastmath=True)
def _compare(
    made: Floats,
    taught: Floats,
    shares: Floats,
    seen: NDArray[np.bool_],
    axis_weights: Floats,
    noise_m: Floats,
    stray: float,
) -> tuple[float, float]:
    """The warp distance between two paths' shapes, and their imbalance.

    A joint counts by its share of the movement in the take, or by `stray` times that in the stretch
    if that is more. So idle limbs are muted, and yet a two-handed push is no one-handed jab.

    The imbalance is how differently the two spread their movement over joints and axes. A repeat of
    a gesture differs in timing and detail; a side kick differs from a kick in this.
    """
    spreads = spreads_of(made, axis_weights, noise_m) * seen
    busiest, kept, n_kept = spreads.max() + 1e-12, np.empty(len(axis_weights), np.int64), 0
    weights = np.empty(len(axis_weights))
    for axis in range(len(axis_weights)):
        share = max(shares[axis // 3], stray * spreads[axis // 3] / busiest)
        if share > 0.15 and seen[axis // 3]:
            kept[n_kept], weights[n_kept], n_kept = axis, share * axis_weights[axis], n_kept + 1
    shapes, path = np.empty((2, N_POINTS - 1, 2, n_kept)), np.empty((N_POINTS, n_kept))
    energies = np.zeros((2, 2, n_kept))
    for which, points in enumerate((made, taught)):
        for point in range(N_POINTS):
            for place in range(n_kept):
                path[point, place] = weights[place] * points[point, kept[place]]
        fill_shape(path, shapes[which])
        for piece in range(N_POINTS - 1):
            for place in range(n_kept):
                shapes[which, piece, 0, place] *= math.sqrt(0.5)
                for part in range(2):
                    energies[which, part, place] += shapes[which, piece, part, place] ** 2
    imbalance = 0.0
    for part, weight in enumerate((2.5, 0.75)):
        for place in range(n_kept):
            imbalance += (
                weight
                * (math.sqrt(energies[0, part, place]) - math.sqrt(energies[1, part, place])) ** 2
            )
    return warp_distances(shapes[0], shapes[1:], _BAND)[0], imbalance / (N_POINTS - 1)
