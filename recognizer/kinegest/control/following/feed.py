"""The values that are in use: measured on every frame, and sent where that is allowed."""

from collections.abc import Callable, Iterable, Mapping

from kinegest.control.following.follow import Follow, Reading, Route
from kinegest.control.following.gauge import Gauge, PersonInFrame
from kinegest.control.following.sender import ValueSender
from kinegest.values.aim import Aim


class ValueFeed:
    """For one thread at a time.

    Attributes
    ----------
    pointers : tuple of Follow
        Those that move the desktop's pointer.
    readings : dict
        The values of the latest frame.
    """

    def __init__(self, on_fault: Callable[[Follow, str], object]) -> None:
        self.gauge = Gauge()
        self.pointers: tuple[Follow, ...] = ()
        self.readings: Mapping[Route, Reading] = {}
        self._sender = ValueSender(on_fault)

    @property
    def is_pointing(self) -> bool:
        return any(route.follow.is_pointer for route in self.readings)

    def use(self, follows: Iterable[Follow]) -> None:
        """A pointer that stays among them goes on undisturbed."""
        follows = tuple(dict.fromkeys(follows))
        if follows != self.gauge.follows:
            staying = [each for each in self.pointers if each in follows]
            self.pointers = tuple(each for each in follows if each.is_pointer)
            self.gauge.use(follows)
            self._sender.stop(but=staying, forget=True)

    def step(
        self,
        time: float,
        players: Mapping[int, PersonInFrame],
        *,
        send_values: bool,
        send_pointer: bool,
        show_unsent: bool,
    ) -> bool:
        """Measure and send one frame's values. True if the hand has just finished a click."""
        measured, before = self.gauge.read(time, players), self.readings
        sent = {
            route: reading
            for route, reading in measured.items()
            if (send_pointer if route.follow.is_pointer else send_values)
        }
        self.readings = measured if show_unsent else sent
        self._sender.put(sent)
        aims = (route for route in sent if route.follow.is_pointer)
        return any(_ends_click(before.get(route), sent[route]) for route in aims)

    def stop(self, *, keep_pointer: bool = False) -> None:
        """Release whatever the values hold down."""
        if not keep_pointer:
            self.readings = {}
            self.gauge.let_go()
        self._sender.stop(but=self.pointers if keep_pointer else ())

    def wait(self, timeout_s: float) -> bool:
        """Wait until every value so far has been sent."""
        return self._sender.wait(timeout_s)


def _ends_click(before: Reading | None, now: Reading) -> bool:
    return isinstance(before, Aim) and isinstance(now, Aim) and before.pressed and not now.pressed
