"""The bindings in use, the dispatcher that fires them, and what arms, pauses and disarms it."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.chords import Chord, parse_keys
from kinegest.control.actions.desktop import wait_for_permission
from kinegest.control.actions.leftovers import release_leftovers
from kinegest.control.bindings.arming import ArmState
from kinegest.control.bindings.binding import Binding, Bindings
from kinegest.control.bindings.disarm_key import DEFAULT_CHORD, DisarmKey, SafetyKeys
from kinegest.control.bindings.dispatcher import Dispatcher
from kinegest.control.bindings.file import BindingsFile
from kinegest.control.bindings.firing import prepare_actions
from kinegest.control.bindings.outcome import Outcome
from kinegest.control.bindings.switch_command import SwitchCommands
from kinegest.control.following.follow import Follow
from kinegest.errors import FileError, KinegestError
from kinegest.session.claim import Claim
from kinegest.session.front_door import ControlState
from kinegest.session.reports import Call, Change, Level, Notice, Reports

N_RECENT = 30
CATCH_UP_S = 1.0
STANDING_BY = (
    "Another Kinegest, a window or 'kinegest run', acts on these bindings, so this one stands by. "
    "It takes over once that one is disarmed or closed."
)
DEFAULT_ARM_CHORD = "ctrl+shift+f7"
"""Not beside the disarm key, where a hurried finger could land on it."""


def chords_clash(one: Chord, other: Chord) -> bool:
    """Whether pressing one of them could set off the other."""
    return one[-1] in other or other[-1] in one


class Switchboard:
    """Any thread may call `set_armed` and `pause`. `problems` is out of date while `preparing`."""

    def __init__(
        self,
        reports: Reports,
        spawn: Callable[[Call], object],
        switch_profile: Callable[[str], object],
    ) -> None:
        self.file: BindingsFile | None = None
        self.bindings = Bindings()
        self.error = ""
        self.problems: list[str] = []
        self.preparing = False
        self.recent: deque[Outcome] = deque(maxlen=N_RECENT)
        self.last_outcomes: dict[Binding | Follow, Outcome] = {}
        self._claim = Claim()
        self.dispatcher = Dispatcher(
            on_outcome=lambda outcome: reports.post(partial(self._note, outcome)),
            on_state=self._state_changed,
            on_switch_profile=switch_profile,
            claim=self._claim.hold,
        )
        self.disarm_key = DisarmKey(parse_keys(DEFAULT_CHORD)[0], self._disarm_by_key)
        self.arm_key = DisarmKey(parse_keys(DEFAULT_ARM_CHORD)[0], self._arm_by_key)
        self.disarm_key_works = True
        self._keys = SafetyKeys(self.disarm_key, self.arm_key)
        self._commands = SwitchCommands()
        self._reports = reports
        self._spawn = spawn
        self._required = False
        self._earlier = Bindings()
        self._stamp: object = None

    @property
    def arm_key_works(self) -> bool:
        """It gives way to the disarm key, which only ever disarms."""
        return self.disarm_key_works and not chords_clash(self.arm_key.chord, self.disarm_key.chord)

    def state(self) -> ControlState:
        return ControlState(
            self.dispatcher.state,
            self.dispatcher.armed,
            self.dispatcher.pointer_on,
            self.bindings,
            self.file.path if self.file else None,
            self.error,
            self.problems,
            self.recent,
            self.last_outcomes,
            self.disarm_key.chord,
            self.arm_key.chord,
            self.disarm_key_works,
            self.arm_key_works,
        )

    def use_file(
        self, file: BindingsFile | None, *, required: bool = False, by_gesture: bool = False
    ) -> None:
        """A file that is not `required` may be absent, and then holds no bindings."""
        paths = [file.path] if file else []
        left = [path for path in self._claim.paths if by_gesture and path not in paths]
        self._claim.paths = left + paths
        self._earlier = self.bindings
        self.recent.clear()
        self.last_outcomes.clear()
        self.file, self._required, self.bindings = file, required, Bindings()
        self.reload()

    def changed(self) -> bool:
        return self.file is not None and self.file.stamp() != self._stamp

    def reload(self) -> None:
        self._stamp = self.file and self.file.stamp()
        try:
            self.bindings, self.error = self._read(), ""
        except KinegestError as error:
            self.error = str(error)
        self.last_outcomes = {
            key: last for key, last in self.last_outcomes.items() if key in self.bindings.entries
        }
        self.dispatcher.use(self.bindings)
        self.preparing = True
        self._spawn(partial(self._prepare, self.bindings))
        self._reports.tell(Change.BINDINGS)

    def set_armed(self, armed: bool) -> None:
        """The user's own choice."""
        self.dispatcher.set_armed(armed)

    def pause(self, reason: object, paused: bool) -> None:
        self.dispatcher.pause(reason, paused)

    def rehearse(self, reason: object, rehearsing: bool) -> None:
        """Report what each gesture would do, and send nothing but the hand mouse."""
        self.dispatcher.rehearse(reason, rehearsing)

    @contextmanager
    def suspended(self) -> Iterator[None]:
        """For the time that the process is stopped, and until the frames that piled up are past."""
        self.pause("suspended", True)
        with self.dispatcher.suspended():
            yield
        time.sleep(CATCH_UP_S)
        self.pause("suspended", False)

    def use_keys(self, disarm: Chord, arm: Chord) -> None:
        has_changed = (disarm, arm) != (self.disarm_key.chord, self.arm_key.chord)
        self.disarm_key.chord, self.arm_key.chord = disarm, arm
        if has_changed and self.bindings.entries:
            self._spawn(partial(self._prepare, self.bindings))
        self._reports.tell(Change.BINDINGS)

    def obey_commands(self) -> None:
        """Act on `kinegest disarm` and `kinegest arm` as on their keys."""
        match self._commands.take():
            case False:
                self._disarm_by_key()
            case True if not self.dispatcher.armed:
                self.set_armed(True)

    def stop_listening(self) -> None:
        self._keys.close()

    def _disarm_by_key(self) -> None:
        self.dispatcher.set_armed(False, by_key=True)
        release_leftovers()

    def _state_changed(self, state: ArmState) -> None:
        self._reports.post(Change.ARMING)
        if state is ArmState.STANDING_BY:
            self._reports.post(Notice(STANDING_BY, Level.WARNING))

    def _arm_by_key(self) -> None:
        # While paused, the chord may be being recorded. While armed, it must send nobody to sleep.
        if self.arm_key_works and not (self.dispatcher.paused or self.dispatcher.armed):
            self.set_armed(True)

    def _read(self) -> Bindings:
        if self.file is None:
            return Bindings()
        if self._required and not self.file.path.exists():
            raise FileError(f"{self.file.path}: there is no such file. Check the path.")
        return self.file.load()

    def _prepare(self, bindings: Bindings) -> None:
        """In the background, since a driver takes a moment to load, and Wayland asks the user."""
        problems, key_works = [], True
        try:
            release_leftovers()
            problems = prepare_actions(bindings)
            while wait_for_permission():
                problems = prepare_actions(bindings)
            if bindings.entries:
                self._keys.listen()
        except ActionError:
            key_works = False
        except Exception as error:
            self._reports.post(error)
        self._reports.post(partial(self._prepared, bindings, problems, key_works))

    def _prepared(self, bindings: Bindings, problems: list[str], key_works: bool) -> None:
        if bindings is self.bindings:
            self.preparing = False
            if (problems, key_works) != (self.problems, self.disarm_key_works):
                self.problems, self.disarm_key_works = problems, key_works
                self._reports.tell(Change.BINDINGS)

    def _note(self, outcome: Outcome) -> None:
        # A slow action, or the one that switched profile, may end after its file was left.
        if outcome.binding in self.bindings.entries or outcome.binding not in self._earlier.entries:
            self.last_outcomes[outcome.binding] = outcome
            self.recent.appendleft(outcome)
        self._reports.tell(outcome)
