"""A comparison as the user set it up in the window. No Qt here, and nothing heavy until it runs."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kinegest.errors import KinegestError
from kinegest.lab.evaluation.splits import SplitPlan
from kinegest.orientation import Orientation
from kinegest.profile import Profile, Snapshot
from kinegest.recognition.classifiers.registry import DEFAULT_CLASSIFIER
from kinegest_app.state.taught import pooled

if TYPE_CHECKING:
    from kinegest.lab.evaluation.live import LiveComparison
    from kinegest.lab.evaluation.results import ClassifierResult, Comparison
    from kinegest.lab.evaluation.trials import ClassifierConfig
    from kinegest.recognition.model import Model

Progress = Callable[[int, int], object]


@dataclass(frozen=True, eq=False)
class Findings:
    """A comparison, with the rules of those classifiers that have any."""

    comparison: Comparison
    rules: Mapping[ClassifierResult, str | None]


@dataclass(frozen=True, eq=False)
class Experiment:
    """`options` is text such as "pca=0.95 k=1,3,5", where several values mean a search."""

    people: Sequence[Snapshot]
    classifiers: Sequence[str]
    options: str
    plan: SplitPlan

    def on_takes(self, progress: Progress) -> Findings:
        from kinegest.lab.evaluation.comparison import compare
        from kinegest.lab.evaluation.results import rules_of
        from kinegest.lab.evaluation.take_set import TakeSet

        take_set = TakeSet.of_gestures(*(person.gestures for person in self.people))
        # One process, which leaves the other cores to recognition.
        comparison = compare(
            take_set, self._configs(), self.plan, curve=True, jobs=1, progress=progress
        )
        rules = {result: rules_of(result, self.plan.seed) for result in comparison.results}
        return Findings(comparison, rules)

    def on_session(
        self, session: Path, prompts: Path | None, orientation: Orientation, progress: Progress
    ) -> LiveComparison:
        from kinegest.lab.evaluation.live import compare_live
        from kinegest.lab.evaluation.prompts import read_prompts
        from kinegest.storage.formats import read_recording

        return compare_live(
            pooled(self.people),
            self._configs(),
            read_recording(session, **orientation).take(),
            read_prompts(prompts) if prompts else [],
            progress=progress,
        )

    def _configs(self) -> list[ClassifierConfig]:
        from kinegest.lab.evaluation.trials import configs_of

        if not self.classifiers:
            raise KinegestError("Tick a classifier first.")
        lists = {}
        for word in re.sub(r"\s*([=,])\s*", r"\1", self.options).split():
            name, _, values = word.partition("=")
            lists[name] = values.split(",")
            if not name or not all(lists[name]):
                raise KinegestError(f"Write an option as k=3, or k=1,3,5, not {word[:40]!r}.")
        return configs_of(
            self.classifiers,
            {name: values[0] for name, values in lists.items() if len(values) == 1},
            {name: values for name, values in lists.items() if len(values) > 1},
        )


def taught_in(profile: Profile | None, model: Model | None) -> Snapshot:
    """The profile's gestures, or else those of the fixed or starter model in its place."""
    snapshot = profile.snapshot() if profile else Snapshot((), (), 1.0, DEFAULT_CLASSIFIER, {})
    if snapshot.gestures or model is None:
        return snapshot
    return Snapshot(
        model.gestures, model.negatives, model.sensitivity, model.classifier_name, model.options
    )


def same_gestures(one: Snapshot, other: Snapshot) -> bool:
    def content(snapshot: Snapshot) -> list[object]:
        return [(each.name, each.takes, each.settings) for each in snapshot.gestures]

    return content(one) == content(other)
