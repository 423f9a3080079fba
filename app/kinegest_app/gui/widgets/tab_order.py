"""The order of the Tab key: that of the layout, whenever each control was made."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QLayout, QWidget


def move_focus(window: QWidget, forward: bool) -> None:
    """From a panel that has the focus itself, the next stop is its first control."""
    stops, now = list(tab_stops(window)), window.focusWidget()
    if not stops:
        return  # No control is on show while one page gives way to another.
    if now in stops:
        index = stops.index(now) + (1 if forward else -1)
    else:
        index = next((i for i, each in enumerate(stops) if now and now.isAncestorOf(each)), 0)
    reason = Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    window.setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    stops[index % len(stops)].setFocus(reason)


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    """The controls on show, panel by panel, as they are read."""
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None:
        yield widget
    children = [
        child
        for child in widget.children()
        if isinstance(child, QWidget)
        and child.isVisible()
        and child.isEnabled()
        and not child.isWindow()
    ]
    for child in _in_order(children, widget.layout()):
        yield from tab_stops(child)


def _in_order(widgets: list[QWidget], layout: QLayout | None) -> list[QWidget]:
    """Rows and columns give their own order. Anything else is read line by line."""
    if not isinstance(layout, QBoxLayout):
        return _by_line(widgets)
    return sorted(_by_line(widgets), key=lambda widget: _place(widget, layout))


def _place(widget: QWidget, layout: QLayout) -> tuple[int, ...]:
    """Its index in each nested row or column. Empty if the layout does not hold it."""
    if (index := layout.indexOf(widget)) >= 0:
        return (index if isinstance(layout, QBoxLayout) else 0,)
    for inner in layout.children():
        if isinstance(inner, QLayout) and (place := _place(widget, inner)):
            return (layout.indexOf(inner), *place) if isinstance(layout, QBoxLayout) else (0,)
    return ()


def _by_line(widgets: list[QWidget]) -> list[QWidget]:
    lines: list[list[QWidget]] = []
    for widget in sorted(widgets, key=QWidget.y):
        if not lines or widget.y() > lines[-1][0].geometry().center().y():
            lines.append([])
        lines[-1].append(widget)
    return [widget for line in lines for widget in sorted(line, key=QWidget.x)]
