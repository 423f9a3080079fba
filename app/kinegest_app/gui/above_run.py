"""What `kinegest run` shows above all windows: the hand mouse, and the badge if it is asked for."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtWidgets import QApplication

from kinegest.session.front_door import Watched
from kinegest_app.gui.bindings.badge import REFRESH_MS, Badge
from kinegest_app.gui.hand_mouse.overlay import HandMouse
from kinegest_app.gui.theme import apply_theme
from kinegest_app.gui.widgets.tasks import every
from kinegest_app.state.preferences import Preferences


def show_above(
    session: Watched, run: Callable[[threading.Event], None], stop: threading.Event, has_badge: bool
) -> None:
    """Show them until `run`, which is given a thread of its own, returns or raises."""
    apply_theme(Preferences().get("theme", "system"))
    badge, hand_mouse = Badge(session, lambda: has_badge), HandMouse(session)
    with ThreadPoolExecutor(1, "kinegest-run") as pool:
        running = pool.submit(run, stop)
        watch = every(REFRESH_MS, lambda: running.done() and QApplication.exit(), badge)
        try:
            QApplication.exec()
        finally:
            stop.set()
            watch.stop()
            badge.close()
            hand_mouse.close()
    running.result()
