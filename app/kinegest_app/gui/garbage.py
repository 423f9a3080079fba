"""Collecting reference cycles on the GUI thread alone.

Python collects on whichever thread happens to allocate. A Qt object freed on another thread takes
one of Qt's locks and then waits for the interpreter's, while the GUI thread does the reverse.
"""

from functools import cache

from pyqtgraph.util.garbage_collector import GarbageCollector


@cache
def collect_on_gui_thread() -> GarbageCollector:
    """Replace automatic collection with a timer, once. Needs a QApplication."""
    return GarbageCollector()
