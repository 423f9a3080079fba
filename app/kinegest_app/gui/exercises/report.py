"""The history as a PDF of one page, to print or to send to a therapist."""

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPageSize, QPainter, QPdfWriter

from kinegest.exercises.export import write_privately
from kinegest.exercises.history import Day, ExerciseHistory
from kinegest.exercises.plan import PlanItem, in_plan_order, is_held
from kinegest.exercises.wording import joint_name
from kinegest.gesture import shown_name
from kinegest.storage.replacing import check_text_path
from kinegest_app.gui.exercises.charts import Charts, main_joints
from kinegest_app.gui.exercises.wording import NOT_MEDICAL, day_name, dose
from kinegest_app.gui.library.fields import counted
from kinegest_app.gui.theme import LIGHT

CREATOR = "Kinegest exercise report"
DOTS_PER_INCH = 96
"""As on a screen, for which the plots are drawn. The file holds lines and text, not dots."""
MARGIN_MM = 15
WORDS_PX = 46
LEAST_CHART_PX, MOST_CHART_PX = 120, 210
FOOTER_PX = 44


def write_report(
    history: ExerciseHistory, person: str, plan: Sequence[PlanItem], since: date, path: Path
) -> None:
    """Every exercise made since a day. It replaces only an earlier report. Raises FileError."""
    # A PDF holds its creator in UTF-16.
    check_text_path(path, "a report of exercises", CREATOR.encode("utf-16-be").decode())
    made = {name: history.days(name, since) for name in in_plan_order(history.gestures(), plan)}
    content = QBuffer()
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(content)
    writer.setCreator(CREATOR)
    writer.setResolution(DOTS_PER_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(*[MARGIN_MM] * 4))
    with QPainter(writer) as painter:
        sheet = _Sheet(painter, writer.width(), writer.height())
        sheet.write(f"Exercises: {person}", 24, bold=True)
        today = date.today()
        period = f"{day_name(since)} {since.year} to {day_name(today)} {today.year}"
        sheet.write(period, 13, LIGHT.muted)
        sheet.show_exercises({name: days for name, days in made.items() if days}, plan, since)
        sheet.y = sheet.height - FOOTER_PX // 2
        sheet.write(NOT_MEDICAL, 11, LIGHT.muted)
    write_privately(path, bytes(content.data().data()))


class _Sheet:
    """A page that is filled from the top. `y` is where the next thing goes."""

    def __init__(self, painter: QPainter, width: int, height: int) -> None:
        self._painter, self._width, self.height = painter, width, height
        self.y = 0

    def write(self, text: str, size_px: int, colour: str = LIGHT.text, bold: bool = False) -> None:
        font, painter = QFont(), self._painter
        font.setPixelSize(size_px)
        font.setBold(bold)
        painter.setFont(font)
        painter.setPen(QColor(colour))
        metrics = painter.fontMetrics()
        line = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, self._width)
        painter.drawText(0, self.y + metrics.ascent(), line)
        self.y += round(1.3 * size_px)

    def show_exercises(
        self, made: dict[str, list[Day]], plan: Sequence[PlanItem], since: date
    ) -> None:
        """Each gets its words. The first ones get plots too, as far as the page has room."""
        room_px = self.height - FOOTER_PX - self.y
        names = list(made)[: room_px // WORDS_PX - 1]
        room_px -= WORDS_PX * len(names)
        n_charts = min(len(names), room_px // LEAST_CHART_PX)
        charts = Charts(side_by_side=True)
        charts.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        charts.resize(self._width, min(room_px // max(n_charts, 1), MOST_CHART_PX))
        charts.show()
        for place, name in enumerate(names):
            self._painter.fillRect(QRectF(0, self.y + 6, self._width, 1), QColor(LIGHT.border))
            self.y += 11
            doses = ", ".join(dose(item) for item in plan if item.gesture == name)
            self.write(f"{shown_name(name)}{f' ({doses})' if doses else ''}", 15, bold=True)
            self.write(_summary(made[name], is_held(name, plan)), 12, LIGHT.muted)
            if place < n_charts:
                charts.show_days(made[name], since, is_held(name, plan), LIGHT)
                charts.render(self._painter, QRectF(0, self.y, self._width, charts.height()))
                self.y += charts.height()
        charts.close()
        if len(made) > len(names):
            self.write(f"The CSV export has {len(made) - len(names)} more.", 12, LIGHT.muted)
        elif not made:
            self.write("Nothing was recorded in this period.", 15)


def _summary(days: Sequence[Day], is_timed: bool) -> str:
    """The total, and each figure from its first day to its last."""
    total = counted(sum(day.repetitions for day in days), "hold" if is_timed else "repetition")
    series = {"Depth": ([day.depth and 100 * day.depth for day in days], " %")}
    for joint in main_joints(days)[:1]:
        series[joint_name(joint).capitalize()] = [day.range_deg.get(joint) for day in days], "°"
    if is_timed:
        series["Longest hold"] = [day.longest_hold_s for day in days], " s"
    sentences = [f"{total} on {counted(len(days), 'day')}."]
    for title, (values, unit) in series.items():
        if known := [f"{value:.0f}{unit}" for value in values if value is not None]:
            change = f"from {known[0]} to {known[-1]}" if len(known) > 1 else known[0]
            sentences.append(f"{title} {change}.")
    return " ".join(sentences)
