"""The application's icon."""

from PySide6.QtGui import QIcon

from kinegest_app.assets import ICON_PNG


def app_icon() -> QIcon:
    return QIcon(str(ICON_PNG))
