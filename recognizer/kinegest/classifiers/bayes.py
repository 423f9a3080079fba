"""Naive Bayes, with a Gaussian for each feature of each gesture."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta
from sklearn.naive_bayes import GaussianNB

from kinegest.classifiers.vectors import EstimatorClassifier


@dataclass(kw_only=True, eq=False)
class BayesClassifier(EstimatorClassifier):
    """`smoothing` is the share of the largest variance added to each, since few takes show none."""

    smoothing: Annotated[float, Meta(gt=0, le=100)] = 0.2

    def make_estimator(self) -> GaussianNB:
        return GaussianNB(var_smoothing=self.smoothing)
