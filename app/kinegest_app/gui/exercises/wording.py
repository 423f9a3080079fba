"""How plans and figures are put into words, on the page and in the report."""

from datetime import date

from kinegest.exercises.plan import PlanItem
from kinegest_app.gui.library.fields import counted

NOT_MEDICAL = "Kinegest is not a medical device. Its figures are a sensor's estimates."


def dose(item: PlanItem) -> str:
    """Such as "3 sets of 10"."""
    return f"{counted(item.sets, 'set')} of {item.goal}{' s' if item.hold_s else ''}"


def day_name(day: date) -> str:
    return f"{day.day} {day:%b}"
