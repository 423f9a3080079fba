"""The rules that a decision tree draws from a set of takes."""

from kinegest.classifiers.registry import make_classifier
from kinegest.evaluation.results import Result


def rules_of(result: Result, seed: int) -> str | None:
    """The rules of a result's classifier, trained on all the takes; None if it has no rules."""
    picked = next((choice for choice, _ in result.choices()), {})
    entrant, take_set = result.entrant, result.take_set
    classifier = make_classifier(entrant.classifier, {**entrant.options, **picked}, seed)
    if not hasattr(classifier, "rules"):
        return None
    labels = [take_set.labels[code] for code in take_set.codes]
    classifier.fit(take_set.takes, labels)
    return classifier.rules()
