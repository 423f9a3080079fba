"""The manual, in a window of its own. Not every system has a program for its Markdown pages."""

import re
from html import escape
from pathlib import Path

from markdown_it import MarkdownIt
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QTextBrowser, QWidget

from kinegest.control.actions.desktop.front_window import TITLE_ENDING
from kinegest_app.gui.theme import colours
from kinegest_app.gui.widgets.boxes import vbox
from kinegest_app.gui.widgets.controls import button

_APP = Path(__file__).resolve().parents[2]
# A wheel carries the pages inside the package; a checkout has them at its top level.
MANUAL = (_APP / "manual" if (_APP / "manual").is_dir() else _APP.parents[1]) / "README.md"
USUAL_SIZE = (920, 760)
PICTURE_WIDTH_PX = 720
_STYLE = """
    h2, h3 {{ margin-top: 22px }}
    p, li {{ line-height: 125% }}
    pre, th {{ background-color: {0.surface} }}
    pre {{ white-space: pre-wrap }}
    table {{ border-collapse: collapse; margin: 8px 0 }}
    th, td {{ border: 1px solid {0.border}; padding: 5px 8px; text-align: left }}
"""


class Pages(QTextBrowser):
    """Shows Markdown with its headings as anchors, which Qt's own reader leaves out."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName("Manual")
        self.document().setDocumentMargin(24)
        self.document().setDefaultStyleSheet(_STYLE.format(colours()))
        self.anchorClicked.connect(self.follow)

    def follow(self, link: QUrl) -> None:
        link = self.source().resolved(link)
        if link.isLocalFile():
            self.setSource(link, self.document().ResourceType.HtmlResource)
        else:
            QDesktopServices.openUrl(link)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        path = Path(QUrl(name).toLocalFile())
        if path.suffix in (".png", ".gif"):
            return _picture(path, self.devicePixelRatio())
        text = path.read_text(encoding="utf-8")
        if path.suffix != ".md":
            return f"<pre>{escape(text)}</pre>"
        html = MarkdownIt("js-default").render(text)
        html = html.replace('<img src="', f'<img src="{path.parent.as_uri()}/')
        # Qt would stretch a picture's line as it does one of text.
        html = html.replace("<p><img", '<p style="line-height: 100%"><img')
        return re.sub(r"(<h\d>)(.*)(?=</h\d>)", _anchored, html)


class Manual(QWidget):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(f"Manual{TITLE_ENDING}")
        self.pages = Pages()
        self.search = QLineEdit(placeholderText="Find on this page")
        self.search.setAccessibleName("Find on this page")
        self.search.returnPressed.connect(self._find)
        bar = QHBoxLayout()
        bar.addWidget(button("Back", self.pages.backward))
        bar.addWidget(button("Contents", self.show_contents))
        bar.addWidget(self.search, 1)
        vbox(bar, self.pages, on=self)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.search.setFocus)
        QShortcut(QKeySequence.StandardKey.Cancel, self).activated.connect(self.close)
        self.resize(*USUAL_SIZE)
        self.resize(self.size().boundedTo(self.screen().availableSize() * 0.9))
        self.show_contents()

    def show_contents(self) -> None:
        self.pages.follow(QUrl.fromLocalFile(MANUAL))

    def _find(self) -> None:
        if not self.pages.find(self.search.text()):
            self.pages.moveCursor(QTextCursor.MoveOperation.Start)
            self.pages.find(self.search.text())


def _anchored(heading: re.Match[str]) -> str:
    name = re.sub(r"<.*?>|&\w+;|[^\w -]", "", heading[2]).lower().replace(" ", "-")
    return f'{heading[1]}<a name="{name}">{heading[2]}</a>'


def _picture(path: Path, pixel_ratio: float) -> QImage:
    picture = QImage(str(path))
    width = round(min(picture.width(), PICTURE_WIDTH_PX) * pixel_ratio)
    picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
    picture.setDevicePixelRatio(pixel_ratio)
    return picture
