"""One look for the whole app, light or dark."""

from dataclasses import asdict, dataclass
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette, QPen
from PySide6.QtWidgets import QApplication

ASSETS = Path(__file__).parent / "assets"
THEMES = ("system", "light", "dark")


@dataclass(frozen=True)
class Colours:
    """Each is "#rrggbb". All that serve as text keep a contrast of 4.5 on `surface`."""

    window: str
    surface: str
    raised: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    selection: str
    good: str
    warning: str
    danger: str
    left_hand: str
    right_hand: str
    series: tuple[str, ...]


DARK = Colours(
    window="#101319",
    surface="#191d26",
    raised="#252b38",
    border="#313949",
    text="#e9edf5",
    muted="#98a3b8",
    accent="#62a8ff",
    on_accent="#08182e",
    selection="#233957",
    good="#4fd6a0",
    warning="#f4bd5a",
    danger="#ff8585",
    left_hand="#ffab5e",
    right_hand="#4fc8ff",
    series=("#62a8ff", "#ffab5e", "#4fd6a0", "#f58bc6", "#b79bff", "#e6d35c", "#57d4e0", "#ff8585"),
)
LIGHT = Colours(
    window="#eef1f6",
    surface="#ffffff",
    raised="#f2f4f9",
    border="#d3d9e4",
    text="#182030",
    muted="#5a667c",
    accent="#1763cf",
    on_accent="#ffffff",
    selection="#dce9fc",
    good="#0a7a52",
    warning="#935e00",
    danger="#c22f36",
    left_hand="#d9640a",
    right_hand="#0a7fd1",
    series=("#1763cf", "#d9640a", "#0a8a5c", "#c23b8b", "#7349d6", "#948000", "#088896", "#c22f36"),
)

_current = DARK


def colours() -> Colours:
    return _current


def gesture_colour(index: int) -> str:
    """The colour of a model's gesture in plots and bars."""
    return _current.series[index % len(_current.series)]


def faded(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def round_pen(colour: str, width_px: float, opacity: float = 1.0) -> QPen:
    cap, join = Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    return QPen(faded(colour, opacity), width_px, c=cap, j=join)


def apply_theme(name: str) -> None:
    """Style the running application with one of `THEMES`."""
    global _current
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if name == "system":
        name = "light" if app.styleHints().colorScheme() == Qt.ColorScheme.Light else "dark"
    _current = LIGHT if name == "light" else DARK
    if not app.styleSheet():
        app.setStyle("Fusion")
    app.setPalette(_palette(_current))
    sheet = Template((ASSETS / "theme.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(_current), assets=ASSETS.as_posix()))


def _palette(theme: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.raised), QColor(theme.window))
    for roles, colour in (
        ((role.Base, role.ToolTipBase), theme.surface),
        ((role.AlternateBase,), theme.raised),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), theme.text),
        ((role.PlaceholderText,), theme.muted),
        ((role.Highlight, role.Link, role.Accent), theme.accent),
        ((role.HighlightedText,), theme.on_accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.muted))
    return palette
