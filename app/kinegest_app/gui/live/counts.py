"""The number beside a gesture on the Live page."""

from kinegest.gesture import shown_name
from kinegest.session.tally import Tally
from kinegest_app.gui.widgets.text import PlainLabel


class CountLabel(PlainLabel):
    def __init__(self, gesture: str) -> None:
        super().__init__(role="title")
        self._gesture = gesture
        self._shown: dict[int, int] | None = None

    def show_count(self, tally: Tally) -> None:
        counts = tally.today(self._gesture)
        if counts == self._shown:
            return
        self._shown, total = counts, sum(counts.values())
        shares = (f"Player {player}: {count}" for player, count in counts.items())
        self.setText(str(total))
        self.setEnabled(total > 0)
        self.setToolTip("\n".join(["Made today", *shares]))
        self.setAccessibleName(f"{shown_name(self._gesture)}: count {total}")
