"""Scoring what fires in an uncut session against the prompts that were shown."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

import numpy as np

from kinegest.errors import KinegestError
from kinegest.events import Detection, Prompt
from kinegest.gesture import spelled_as
from kinegest.lab.evaluation.take_set import TakeSet
from kinegest.lab.evaluation.trials import ClassifierConfig, best_choice
from kinegest.profile import Snapshot
from kinegest.recognition.classifiers.registry import DEFAULT_CLASSIFIER, LIVE_CLASSIFIERS, not_live
from kinegest.recognition.model import Model, train
from kinegest.skeleton import Take

MARGIN_S = 0.5


class Mistake(NamedTuple):
    """A missed prompt at its start, or a false event at its firing. Times are the recording's."""

    time: float
    kind: str
    label: str
    start: float
    end: float


@dataclass(frozen=True)
class LiveScore:
    """How one classifier did on a recording.

    Attributes
    ----------
    hits, missed : int
        The prompts for taught gestures in which that gesture fired, and did not.
    false : int
        Every other detection, a second one for the same prompt included.
    delay_ms : float or None
        The median over the hits, from the end of the matched stretch to the firing.
    mistakes : tuple of Mistake
        The missed and the false, in order of time.
    """

    hits: int
    missed: int
    false: int
    duration_s: float
    delay_ms: float | None
    mistakes: tuple[Mistake, ...] = field(default=(), compare=False)

    @property
    def f1(self) -> float | None:
        """In percent; None where no taught gesture was prompted."""
        if not self.hits + self.missed:
            return None
        return 200 * self.hits / (2 * self.hits + self.missed + self.false)

    @property
    def false_per_min(self) -> float:
        return 60 * self.false / self.duration_s


def score_detections(
    detections: Sequence[Detection],
    prompts: Sequence[Prompt],
    taught: Collection[str],
    duration_s: float,
) -> LiveScore:
    """Match detections to prompts. What fires during an unscored prompt counts for nothing."""
    unclaimed, delays_s, missed = list(detections), [], []
    for prompt in prompts:
        label = spelled_as(prompt.label, taught)
        if not prompt.scored or label not in taught:
            continue
        right = (each for each in unclaimed if each.label == label)
        hit = next((each for each in right if _during(each, prompt)), None)
        if hit is None:
            missed.append(Mistake(prompt.start, "missed", label, prompt.start, prompt.end))
        else:
            unclaimed.remove(hit)
            delays_s.append(hit.time - hit.end)
    unscored = [prompt for prompt in prompts if not prompt.scored]
    false = [
        Mistake(each.time, "false", each.label, each.start, each.time)
        for each in unclaimed
        if not any(_during(each, prompt) for prompt in unscored)
    ]
    delay_ms = 1000 * median(delays_s) if delays_s else None
    mistakes = tuple(sorted(missed + false))
    return LiveScore(len(delays_s), len(missed), len(false), duration_s, delay_ms, mistakes)


def score_session(model: Model, session: Take, prompts: Sequence[Prompt]) -> LiveScore:
    """Run the live spotter over a recording, and score what fires."""
    if len(session) < 2 or session.clock[-1] <= session.clock[0]:
        raise KinegestError("The recording has no length. Give one of several frames.")
    first_s, last_s = float(session.clock[0]), float(session.clock[-1])
    shown = [prompt for prompt in prompts if prompt.start < last_s and prompt.end > first_s]
    if len(shown) < len(prompts):
        raise KinegestError(
            f"{len(prompts) - len(shown)} of {len(prompts)} prompts lie outside the recording, "
            f"which runs from {first_s:.1f} to {last_s:.1f} s. Give its own prompts, in seconds."
        )
    model.check_joints(session.joints, session.rig)
    return score_detections(model.spot(session), prompts, model.labels, last_s - first_s)


@dataclass(frozen=True, eq=False)
class LiveComparison:
    """Classifiers scored on one session. `untaught` are prompted labels with no gesture."""

    scores: tuple[tuple[ClassifierConfig, LiveScore], ...]
    untaught: tuple[str, ...]
    session: Take
    left_out: tuple[str, ...] = ()

    def stretch(self, mistake: Mistake) -> Take:
        """What the person did, with a moment before and after."""
        return self.session.between(mistake.start - MARGIN_S, mistake.end + MARGIN_S)

    @property
    def caution(self) -> str:
        names = ", ".join(self.untaught)
        untaught = names and f"Prompted but not taught, so nothing should fire: {names}."
        left_out = f"{not_live(self.left_out)} Not scored." if self.left_out else ""
        return f"{left_out} {untaught}".strip()

    @property
    def summary(self) -> str:
        score = self.scores[0][1]
        prompts = score.hits + score.missed
        return (
            f"A recording of {score.duration_s:.0f} s with {prompts} prompts for taught gestures."
        )


def live_config(taught: Snapshot) -> ClassifierConfig:
    """The classifier that decides what these gestures fire, with its options."""
    if taught.classifier in LIVE_CLASSIFIERS:
        return ClassifierConfig(taught.classifier, taught.options)
    return ClassifierConfig(DEFAULT_CLASSIFIER)


def compare_live(
    taught: Snapshot,
    configs: Sequence[ClassifierConfig],
    session: Take,
    prompts: Sequence[Prompt],
    *,
    seed: int = 0,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> LiveComparison:
    """Train each config on all the takes, and score it on the recording, which no search sees."""
    left_out = [each.classifier for each in configs if each.classifier not in LIVE_CLASSIFIERS]
    if not (configs := [each for each in configs if each.classifier not in left_out]):
        raise KinegestError(f"{not_live(left_out)} Choose one of those to score a recording.")
    scores: list[tuple[ClassifierConfig, LiveScore]] = []
    for config in configs:
        progress(len(scores), len(configs))
        if config.search:
            take_set = TakeSet.of_gestures(taught.gestures)
            choice = best_choice(take_set, config, np.arange(len(take_set.takes)), seed)
            config = ClassifierConfig(config.classifier, {**config.options, **choice})
        model = train(
            taught.gestures,
            classifier=config.classifier,
            options=config.options,
            negatives=taught.negatives,
            sensitivity=taught.sensitivity,
            seed=seed,
        )
        scores.append((config, score_session(model, session, prompts)))
    names = [each.name for each in taught.gestures]
    untaught = {spelled_as(prompt.label, names) for prompt in prompts}.difference(names)
    return LiveComparison(tuple(scores), tuple(sorted(untaught)), session, tuple(left_out))


def _during(detection: Detection, prompt: Prompt) -> bool:
    return prompt.start <= detection.time < prompt.end
