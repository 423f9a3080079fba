"""Which source the window watches, and the settings that are remembered for each."""

from collections.abc import Callable
from functools import partial

from kinegest.orientation import Mend, Orientation
from kinegest.session.front_door import SourceSettings
from kinegest.session.reports import Change, Level, Notice, Offer
from kinegest.session.session import Session
from kinegest.sources.base import Source
from kinegest.sources.opening import source_title
from kinegest_app.state.faults import InputWarnings
from kinegest_app.state.preferences import Preferences
from kinegest_app.state.sources import (
    DEMO,
    is_replay,
    remember_changes,
    same_source,
    tidy_spec,
    usual_orientation,
    usual_settings,
)

MEND = "Mend the axes"
InBackground = Callable[[str, Callable[[], Source], Callable[[Source], object]], None]
"""Takes the name of an activity, its slow work, and what to do with the result."""


class SourceChoice:
    """`spec` names the present source as `--source` would, and is empty while there is none."""

    def __init__(
        self, session: Session, preferences: Preferences, in_background: InBackground
    ) -> None:
        self.spec = ""
        self._session = session
        self._preferences = preferences
        self._in_background = in_background
        self._notify = session.reports.post
        self._mends: dict[str, Orientation] = {}
        self._warnings = InputWarnings(self._warn)
        session.use_settings(usual_settings(preferences, ""))

    @property
    def title(self) -> str:
        return source_title(self.spec)

    @property
    def is_replay(self) -> bool:
        return is_replay(self.spec)

    @property
    def is_demo(self) -> bool:
        return self.spec == DEMO

    @property
    def mend(self) -> Offer | None:
        """What would put the present source's axes right, if its bodies have shown them wrong."""
        spec, orientation = same_source(self.spec), self._session.settings.orientation
        if self._mends.get(spec, orientation) == orientation:
            return None
        return MEND, partial(self._mend_axes, spec)

    def open(self, spec: str, *, speed: float = 1.0, **flags: object) -> None:
        """Raises KinegestError, with the present source still running.

        `flags` override the usual settings. Those that turn the source are remembered for it.
        """
        spec = tidy_spec(spec)
        usual = self._settings_of(spec)
        self._session.use_settings(given := usual.changed(**flags))
        turned = usual.changed(orientation=given.orientation)
        remember_changes(self._preferences, spec, usual, turned)
        self.use(self._opener(spec, speed)(), spec)

    def choose(self, spec: str) -> None:
        """Open a source without holding up the window, and open on it next time."""

        def use(source: Source) -> None:
            self.use(source, spec)
            self._preferences.set("source", spec)

        self._in_background("Opening", self._opener(spec), use)

    def use(self, source: Source, spec: str = "") -> None:
        session = self._session
        # What the last source found is reported while it still has its name.
        session.stop_source()
        self.spec = spec
        session.use_settings(self._settings_of(spec))
        session.use_source(source, self.title, borrow_starter=self.is_demo)

    def configure(self, settings: SourceSettings) -> None:
        """For the present source, now and next time, and for `kinegest run`."""
        session, spec, before = self._session, self.spec, self._session.settings
        remember_changes(self._preferences, spec, before, settings)
        session.use_settings(settings)
        if settings.orientation != before.orientation:
            opener = self._opener(spec, getattr(session.source, "speed", 1.0))
            self._in_background("Opening", opener, lambda source: self.use(source, spec))
        if settings.people != before.people:
            session.reports.tell(Change.BINDINGS)

    def adjust(self, **changes: object) -> None:
        self.configure(self._session.settings.changed(**changes))

    def close(self) -> None:
        self._warnings.close()

    def _warn(self, text: str, mend: Mend | None) -> None:
        if mend is None:
            self._notify(Notice(text, Level.WARNING))
            return
        spec = same_source(f"replay:{mend.file}" if mend.file else self.spec)
        self._mends[spec] = mend.orientation
        self._notify(Notice(mend.fault, Level.WARNING, (MEND, partial(self._mend_axes, spec))))

    def _mend_axes(self, spec: str) -> None:
        if spec == same_source(self.spec):
            self.adjust(orientation=self._mends[spec])
            return
        before = self._settings_of(spec)
        remember_changes(self._preferences, spec, before, before.changed(**self._mends[spec]))
        self._notify(Notice("It will be mended when you next open it."))

    def _settings_of(self, spec: str) -> SourceSettings:
        orientation = usual_orientation(self._preferences, spec)
        return self._session.settings.changed(orientation=orientation)

    def _opener(self, spec: str, speed: float = 1.0) -> Callable[[], Source]:
        return partial(self._settings_of(spec).open, spec, speed=speed, loop=spec == DEMO)
