"""The one score of a taught movement of the body, for live stretches and cut takes alike.

Under 1 is a match. It weighs the classifier's margin on the stretch's embedding and the warp
distance to a take. Where the takes are a ready gesture, that network has a say too. A few plain
faults, such as another size, multiply the result.
The numbers here were chosen on real recordings: see `docs/methods.md`.
"""

import math
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from kinegest.events import Reason
from kinegest.gesture import Gesture
from kinegest.recognition.body_ready import outputs_of
from kinegest.recognition.candidate import NEAR_SCORE
from kinegest.recognition.classifiers.base import Classifier, Machine
from kinegest.recognition.network.causal import Singles, weights_in
from kinegest.recognition.network.embedding import Embedder, embed, features_of
from kinegest.recognition.preprocessing.layout import BODY, ELBOW, HAND, RIGHT, Layout
from kinegest.recognition.preprocessing.movement import trim_stillness
from kinegest.recognition.preprocessing.paths import evenly_spaced
from kinegest.recognition.preprocessing.rest import REST_HEIGHT_M
from kinegest.recognition.preprocessing.track import FROM_SHOULDERS, HZ, Track
from kinegest.recognition.preprocessing.variants import turned
from kinegest.recognition.segmenting.stretch import Stretch, shape_distance, stretch_of
from kinegest.recognition.segmenting.templates import Template, cuts_of, templates_of, whole_cut
from kinegest.skeleton import Take
from kinegest.storage.places import WEIGHTS

THRESHOLD = 0.83
"""The warp distance that scores 1 while the classifier is unsure. Higher fires on look-alikes."""
THRESHOLD_ALONE = 0.49
"""The same where there is no embedding: a lone hand, plain numbers, a nod. Higher fires in talk."""
FLOOR = 0.2
"""Added to every distance, so that a perfect shape does not excuse all else."""
WARP_POWER = 0.46
"""The warp's say beside the classifier. Higher tells close gestures apart, and misses strangers."""
MARGIN_WEIGHT = 0.85
"""The classifier's say. Higher finds strangers, and trusts the generator more than the takes."""
READY_CHANCE = 0.85
"""Takes are a ready gesture if its network is this sure of most. Lower binds a looser one to it."""
READY_WEIGHT = 1.3
"""That network's say in such a gesture. Higher finds strangers, and also what is its ready twin."""
NEUTRAL_CHANCE = 0.2
"""Under this chance, it speaks against the gesture. Higher misses a loose one."""
NO_CHANCE = 0.005
"""Under this chance, it is sure that there is no such gesture. Higher misses an odd style."""
NO_CHANCE_FACTOR = 1.4
"""The score is then this many times worse. Lower fires on a mere raise."""
RAISED_HAND = 2.2
"""People raise a hand all day, so the score of a stroke that begins so is this many times worse."""
JOINTS_POWER = 0.74
"""More moving joints are harder to repeat, and rarer by accident. Higher loosens kicks."""
WINDING_POWER = 0.42
"""The same for joints and a winding path, where the warp is alone. Lower fires lines in talk."""
USUAL_SPREAD = 0.4
"""The distance between two usual takes. A gesture whose takes differ more is given more room."""
SPREAD_RANGE = (0.87, 1.25)
"""The least and the most of that room. Wider lets one odd take loosen a gesture."""
ONE_TAKE_ROOM = 1.12
"""The room of a gesture with one take, which has no nearest of several."""

FREE_SIZE = 1.6
"""A movement may be this many times smaller or larger for nothing."""
SIZE_WEIGHT = 1.0
"""What a further factor costs. Lower lets a fidget of the right shape fire."""
FREE_PACE = 1.5
"""A movement may take this many times as long for nothing, and so may its longest pause."""
PACE_WEIGHT = 1.1
"""What a further factor costs. Lower lets a hand that drifts fire."""
STALL_WEIGHT = 4.0
"""What each further second of a pause costs. Lower joins two movements into one."""
PLACE_WEIGHT = 1.5
"""What each metre costs by which a hand ends elsewhere. Lower confuses signs at face and chest."""
RESTLESS_WEIGHT = 1.0
"""What it costs to move on by a radius from where the take stays. Lower takes a turn for a hold."""
GOING_WEIGHT = 1.2
"""What it costs not to slow down at the end, where the warp is alone. Lower fires in a sweep."""
JUMP_SHARE = 0.82
"""Two strides that make so much of a path are a jump in tracking. Lower refuses a fast punch."""
PLAIN_FAULT = 0.3
"""A fault that costs this much is a near miss's reason, if it would be near without it."""

PARKED_S = 1.5
"""An idle arm that was still this long before a stretch counts half. Less slights a signing one."""
PARKED_M = 0.12
"""Still means within this. Higher slights a hand that takes part."""
TWIN_COSINE = 0.9
"""Other movement that is this like a take is the gesture itself, and no part of its null class."""
N_HARDEST = 200
"""The classifier learns from so many of the null class's nearest points. More train slower."""
SMALLEST_EMBEDDED_M = 0.025
"""The embedding cannot see a movement of a smaller radius, so the warp judges that alone."""
TURNS_RADIANS = (0.0, -0.4, 0.4, -0.8, 0.8)
"""Without shoulders nothing shows how the person was turned, so a cut take is tried turned too."""
TURN_PENALTY = 0.3
"""What each radian of that turn adds to the score. Lower confuses a stroke with a push."""

Embeddings = dict[tuple[int, int, bytes], Singles]
"""Those that are already made of one track, by their ticks and joints."""


class Scored(NamedTuple):
    score: float
    fault: Reason
    stretch: Stretch
    size: float


class TaughtMovement(NamedTuple):
    """What was learned of one gesture.

    Attributes
    ----------
    room, leniency : float
        What its distances are divided by, and its scores.
    ready : int or None
        Which of the ready gestures its takes are, if any.
    """

    templates: list[Template]
    machine: Machine | None
    room: float
    leniency: float
    least_size: float
    ready: int | None


# A change to one gesture retrains the model, and leaves what was made of the others as it was.
_cache: WeakKeyDictionary[Gesture, tuple[object, TaughtMovement]] = WeakKeyDictionary()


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
        self.taught: dict[str, TaughtMovement] = {}
        recipe = layout, type(classifier), classifier.get_params()
        for gesture in gestures:
            if gesture not in _cache or _cache[gesture][0] != recipe:
                _cache[gesture] = recipe, self._learn(gesture, classifier)
            own = _cache[gesture][1]
            self.taught[gesture.name] = own._replace(leniency=own.leniency * sensitivity)
        self.templates = {label: own.templates for label, own in self.taught.items()}

    def scored(
        self,
        label: str,
        template: Template,
        track: Track,
        ticks: tuple[int, int],
        embeddings: Embeddings,
        is_live: bool = True,
    ) -> Scored:
        """Score a stretch against a template. Size, pace and context count only if it `is_live`."""
        own, cut, taught = self.taught[label], template.cut, template.stretch
        made, seen = (
            stretch_of(track, *ticks, template.weights, template.lead),
            cut.counted & track.tracked,
        )
        size = made.radius_m / taught.radius_m
        faults = _faults(made, template) if is_live else {}
        if track.anchor and cut.track.anchor and self.layout.arms[template.lead]:
            lead = slice(3 * template.lead, 3 * template.lead + 3)
            faults[Reason.WRONG_PLACE] = PLACE_WEIGHT * math.dist(
                made.points[-1, lead], taught.points[-1, lead]
            )
        score = math.exp(sum(faults.values())) / own.leniency
        distance = (FLOOR + shape_distance(made, taught, cut.shares, seen, self.layout)) / own.room
        if own.machine is not None and track.anchor == FROM_SHOULDERS and _is_embedded(template):
            score *= (distance / THRESHOLD) ** WARP_POWER * (RAISED_HAND if cut.raises else 1)
            score /= template.n_moving**JOINTS_POWER
            if own.ready is not None:
                score *= _ready_factor(outputs_of(track).chances(*ticks).item(own.ready))
            # The embedding costs the most, so it is spared where even a clear yes would not do.
            if score * math.exp(-MARGIN_WEIGHT) < 1:
                views = [seen, *_without_parked_arms(seen, template, track, *ticks)]
                points = (self._embedded(track, ticks, each, embeddings, is_live) for each in views)
                margin = fmean(map(own.machine.margin, points))
                # A clear no from the classifier refuses, whatever else agrees.
                score = max(score * math.exp(-MARGIN_WEIGHT * margin), -margin)
        else:
            winding = template.n_moving * taught.length_m / taught.radius_m / math.tau
            going = max(made.going - taught.going - 0.1, 0) * (is_live and not cut.repeats)
            score *= (
                distance / THRESHOLD_ALONE / winding**WINDING_POWER * math.exp(GOING_WEIGHT * going)
            )
        if is_live and made.jump > max(JUMP_SHARE, (1 + taught.jump) / 2):
            return Scored(max(score, 1.0), Reason.TRACKING_JUMP, made, size)
        if is_live and size < own.least_size:
            return Scored(max(score, 1.0), Reason.TOO_SMALL, made, size)
        fault = max(faults, key=faults.__getitem__, default=Reason.OVER_THRESHOLD)
        cost = faults.get(fault, 0.0)
        is_plain = cost > PLAIN_FAULT and score * math.exp(-cost) < NEAR_SCORE
        return Scored(score, fault if is_plain else Reason.OVER_THRESHOLD, made, size)

    def score(self, track: Track, first: int, last: int, label: str) -> float:
        """How unlike a gesture some ticks are, whatever their pace and their context."""
        return self._least(label, track, (first, last), {})

    def scores(self, take: Take, labels: Sequence[str]) -> dict[str, float]:
        """The same for a cut take. It may run from rest to rest, or be the stroke alone."""
        take, scores = trim_stillness(take), dict.fromkeys(labels, math.inf)
        tries = [(cut, 0.0) for cut in cuts_of(take, self.layout)]
        if not (tries[0][0].track.anchor or self.layout.units):
            copies = (Take(turned(take.filled, each), take.times) for each in TURNS_RADIANS[1:])
            tries += zip(
                (whole_cut(each, self.layout) for each in copies), TURNS_RADIANS[1:], strict=True
            )
        for cut, radians in tries:
            embeddings: Embeddings = {}
            for label in labels:
                score = self._least(label, cut.track, (cut.first, cut.last), embeddings)
                scores[label] = min(scores[label], score + TURN_PENALTY * abs(radians))
        return scores

    def _embedded(
        self,
        track: Track,
        ticks: tuple[int, int],
        seen: NDArray[np.bool_],
        embeddings: Embeddings,
        is_live: bool,
    ) -> Singles:
        if (key := (*ticks, seen.tobytes())) not in embeddings:
            oldest, newest = (track.oldest, track.n_ticks - 1) if is_live else ticks
            features = features_of(track.poses, (oldest, *ticks, newest), seen)
            embeddings[key] = embed(self._embedder, features)
        return embeddings[key]

    def _least(
        self, label: str, track: Track, ticks: tuple[int, int], embeddings: Embeddings
    ) -> float:
        served = (each for each in self.templates[label] if track.serves(each.needed))
        results = (self.scored(label, each, track, ticks, embeddings, False) for each in served)
        return min((each.score for each in results), default=math.inf)

    def _learn(self, gesture: Gesture, classifier: Classifier) -> TaughtMovement:
        settings = gesture.settings
        templates = templates_of([*map(trim_stillness, gesture.takes)], settings, self.layout)
        machine = None
        if own := [
            row for each in templates if _is_embedded(each) for row in self._embeddings(each)
        ]:
            machine = _machine(classifier, np.array(own))
        room = self._room(templates)
        # A ready gesture's own takes are there for what its network misses.
        is_heard = machine and not (settings.ready or settings.limbs or settings.exercise)
        return TaughtMovement(
            templates,
            machine,
            room,
            settings.sensitivity,
            settings.least_size,
            _ready_twin(templates) if is_heard else None,
        )

    def _embeddings(self, template: Template) -> list[Singles]:
        """As it was made, without its surroundings, and cut a little short."""
        cut = template.cut
        first, last, newest = cut.first, cut.last, cut.track.n_ticks - 1
        _, early, *_, late, _ = (first + evenly_spaced(cut.path, template.weights, 17)[1]).tolist()
        spans = (
            (0, first, last, newest),
            (first, first, last, last),
            (0, round(early), round(late), newest),
        )
        return [
            embed(self._embedder, features_of(cut.track.poses, span, cut.counted)) for span in spans
        ]

    def _room(self, templates: Sequence[Template]) -> float:
        """From how far each of some templates is from the nearest of another take."""

        def apart(one: Template, other: Template) -> float:
            return shape_distance(
                other.stretch, one.stretch, one.cut.shares, one.cut.counted, self.layout
            )

        nearest = [
            min(others)
            for one in templates[:: 1 + len(templates) // 6]
            if (
                others := [
                    apart(one, each) for each in templates if each.cut.track is not one.cut.track
                ]
            )
        ]
        if not nearest:
            return ONE_TAKE_ROOM
        return float(np.clip(math.sqrt((FLOOR + np.median(nearest)) / USUAL_SPREAD), *SPREAD_RANGE))


def _is_embedded(template: Template) -> bool:
    """Whether the embedding sees a template: a body with shoulders, in one of its own joints."""
    is_body = template.cut.track.anchor == FROM_SHOULDERS and template.lead < len(BODY.joints)
    return is_body and template.stretch.radius_m >= SMALLEST_EMBEDDED_M


def _without_parked_arms(
    seen: NDArray[np.bool_], template: Template, track: Track, first: int, last: int
) -> Iterator[NDArray[np.bool_]]:
    """An arm that hangs in the take may hold a microphone now, as long as it has kept still."""
    for hand in (HAND, HAND + RIGHT):
        height_m = track.poses.item(last % len(track.poses), 3 * hand + 1)
        if template.stretch.points.item(-1, 3 * hand + 1) < REST_HEIGHT_M < height_m:
            path = track.between(max(first - round(PARKED_S * HZ), track.oldest), last)[:, hand]
            if not template.cut.shares[hand] and np.ptp(path, axis=0).max() < PARKED_M:
                seen = seen.copy()
                seen[[hand - HAND + ELBOW, hand]] = False
                yield seen


def _ready_factor(chance: float) -> float:
    """What the ready network's chance of a gesture multiplies the score of its taught twin by."""
    factor = math.exp(READY_WEIGHT * (NEUTRAL_CHANCE - chance))
    return factor * NO_CHANCE_FACTOR if chance < NO_CHANCE else factor


def _ready_twin(templates: Sequence[Template]) -> int | None:
    """The ready network knows its eight gestures far better than the embedding does."""
    tracks = dict.fromkeys(each.cut.track for each in templates if _is_embedded(each))
    heard = [outputs_of(track).chances(-track.n_ticks, track.n_ticks) for track in tracks]
    chances = np.median(heard, axis=0)
    return int(chances.argmax()) if chances.max() > READY_CHANCE else None


def _machine(classifier: Classifier, own: Singles) -> Machine:
    """The null class is a bank of real and generated movement: the nearest, and a few others."""
    bank = weights_in(WEIGHTS)["bank"]
    nearness = (bank @ own.T).max(axis=1)
    order = np.argsort(-nearness)[np.count_nonzero(nearness >= TWIN_COSINE) :]
    null = bank[np.r_[order[:N_HARDEST], order[N_HARDEST::N_HARDEST]]]
    machine = classifier.machine(own.astype(float), null.astype(float))
    return machine._replace(points=machine.points.astype(np.float32))


def _faults(made: Stretch, template: Template) -> dict[Reason, float]:
    """The logarithm of what each fault multiplies a score by."""
    taught, cut = template.stretch, template.cut
    size, longer = made.radius_m / taught.radius_m, made.duration_s / taught.duration_s
    slower = PACE_WEIGHT * max(math.log(longer / FREE_PACE), 0) * cut.is_timed
    stalled = STALL_WEIGHT * max(made.stall_s - FREE_PACE * taught.stall_s - 0.08, 0)
    return {
        Reason.TOO_SMALL if size < 1 else Reason.TOO_LARGE: SIZE_WEIGHT
        * max(abs(math.log(size)) - math.log(FREE_SIZE), 0),
        Reason.TOO_SLOW: slower + stalled,
        Reason.OVER_THRESHOLD: RESTLESS_WEIGHT
        * cut.stays
        * max(made.strayed_m / taught.radius_m - 0.2, 0),
    }
