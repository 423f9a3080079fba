"""Rows and columns, written as the list of what they hold."""

from typing import TypedDict, Unpack

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget

Item = QWidget | QLayout | tuple[QWidget | QLayout | None, int]
"""In a pair, the number is its share of the spare room."""
STRETCH = None, 0


class Spacing(TypedDict, total=False):
    spacing: int
    margins: int | tuple[int, int, int, int]


def fill(box: QBoxLayout, *items: Item, **room: Unpack[Spacing]) -> QBoxLayout:
    if "spacing" in room:
        box.setSpacing(room["spacing"])
    if (margins := room.get("margins")) is not None:
        box.setContentsMargins(*(margins,) * 4 if isinstance(margins, int) else margins)
    for item in items:
        part, share = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            box.addStretch(share)
        elif isinstance(part, QLayout):
            box.addLayout(part, share)
        else:
            box.addWidget(part, share)
    return box


def hbox(*items: Item, on: QWidget | None = None, **room: Unpack[Spacing]) -> QBoxLayout:
    return fill(QHBoxLayout() if on is None else QHBoxLayout(on), *items, **room)


def vbox(*items: Item, on: QWidget | None = None, **room: Unpack[Spacing]) -> QBoxLayout:
    return fill(QVBoxLayout() if on is None else QVBoxLayout(on), *items, **room)
