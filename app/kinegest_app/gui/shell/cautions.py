"""The notices that the window raises by itself, about the profile and its bindings."""

from functools import partial

from PySide6.QtCore import QObject

from kinegest.control.bindings.outcome import Outcome, Result
from kinegest.gesture import shown_name
from kinegest.session.reports import Level
from kinegest_app.gui.workspace import Workspace

IMPORTED = "This profile was imported. Its commands stay off until you have read them."


class Cautions(QObject):
    """Each is raised once, however often its cause comes back."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._raised: set[str] = set()
        self._last_reasons: dict[object, str] = {}
        workspace.profile_switched.connect(self._check_profile)
        workspace.bindings_changed.connect(self._check_bindings)
        workspace.performed.connect(self._check_outcome)
        self._check_profile()
        self._check_bindings()

    def _check_profile(self) -> None:
        workspace, profile = self._workspace, self._workspace.profile
        if profile is not None and not profile.writable:
            reopen = partial(workspace.open_profile, profile.folder)
            workspace.notify(
                f"The profile “{profile.name}” is open in another window. "
                "This one follows its changes, but cannot make any.",
                Level.WARNING,
                ("Try again", partial(workspace.attempt, reopen)),
            )

    def _check_bindings(self) -> None:
        workspace, control = self._workspace, self._workspace.control
        levels = {control.error: Level.ERROR} | dict.fromkeys(control.problems, Level.WARNING)
        if control.bindings.awaiting_review:
            levels[IMPORTED] = Level.WARNING
        for text in levels.keys() - self._raised - {""}:
            workspace.notify(text, levels[text], ("Show", partial(workspace.show_page, "bindings")))
        self._raised = {*levels}

    def _check_outcome(self, outcome: Outcome) -> None:
        is_new = self._last_reasons.get(outcome.binding) != outcome.reason
        self._last_reasons[outcome.binding] = outcome.reason
        if outcome.result is Result.FAILED and is_new:
            self._workspace.notify(outcome.message, Level.ERROR)
        if outcome.is_withheld:
            name = shown_name(outcome.label)
            self._workspace.notify(f"“{name}” fired, but no key was sent. {outcome.reason}")
