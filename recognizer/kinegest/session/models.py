"""When a model is trained or loaded, and which one is in use meanwhile."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kinegest.errors import KinegestError
from kinegest.gesture import Gesture
from kinegest.session.reports import Call, Change, Level, Notice, Reports
from kinegest.storage.places import STARTER_MODEL

if TYPE_CHECKING:
    from kinegest.recognition.model import Model

Recipe = Callable[[], "Model | None"]
"""Slow, and so called on a thread of its own."""


def load_model_file(path: Path = STARTER_MODEL) -> Model:
    """As `load_model`, with the slow import of numba left until it is called."""
    from kinegest.recognition.model_file import load_model

    return load_model(path)


def demo_model() -> Model:
    """The ready gestures, and the one that the demo's person makes with their fingers."""
    from kinegest.recognition.model import train
    from kinegest.recognition.starter import starter_gestures
    from kinegest.synthetic.hand import SNIP, hand_take

    takes = tuple(hand_take(SNIP, seed=seed) for seed in (1, 2))
    return train([*starter_gestures(), Gesture("snip", takes)])


class ModelKeeper:
    """Builds one model at a time. Only the latest request counts, and a failure changes nothing.

    `use` is called with each model that goes live, and `spawn` runs a function in the background.
    """

    def __init__(
        self,
        reports: Reports,
        spawn: Callable[[Call], object],
        use: Callable[[Model | None], object],
    ) -> None:
        self.model: Model | None = None
        self._reports = reports
        self._spawn = spawn
        self._use = use
        self._origin: object = None
        self._wanted: Recipe | None = None
        self._building = False

    @property
    def training(self) -> bool:
        return self._wanted is not None

    def want(self, origin: object, recipe: Recipe | None, *, keep: bool = True) -> None:
        """Build a model, unless its `origin` equals that of the last. No recipe means no model.

        The present model stays live meanwhile, if it is to be kept.
        """
        if keep and origin == self._origin:
            return
        self._origin, self._wanted = origin, recipe
        if recipe is None or not keep:
            self.put(None)
        self._reports.post(self._start)
        self._reports.tell(Change.TRAINING)

    def put(self, model: Model | None) -> None:
        self.model = model
        self._use(model)

    def _start(self) -> None:
        if self._wanted is not None and not self._building:
            self._building = True
            self._spawn(partial(self._build, self._wanted))

    def _build(self, recipe: Recipe) -> None:
        try:
            self._reports.post(partial(self._finish, recipe, recipe()))
        except Exception as error:
            self._reports.post(partial(self._finish, recipe, error))

    def _finish(self, recipe: Recipe, built: Model | Exception | None) -> None:
        self._building = False
        if recipe is not self._wanted:
            self._start()
            return
        if isinstance(built, KinegestError) and self.model is not None:
            self._reports.post(Notice(f"{built} The earlier gestures stay in use.", Level.ERROR))
        elif isinstance(built, Exception):
            self._reports.post(built)
        else:
            self.put(built)
        if recipe is self._wanted:
            self._wanted = None
        self._reports.tell(Change.TRAINING)
