"""The hand's keyboard types into a real field, through X11."""

import subprocess

import pytest
from PySide6.QtWidgets import QLineEdit, QPushButton

from kinegest_app.gui.hand_mouse.keys import KeysPanel


@pytest.fixture
def typing(qtbot, virtual_display):
    def type_(layout, presses, expected, disarm=("ctrl", "shift", "f9")):
        subprocess.run(["setxkbmap", "-option", "", "-layout", layout], check=True)
        field, keys = QLineEdit(), KeysPanel(lambda: disarm)
        qtbot.addWidget(field)
        qtbot.addWidget(keys)
        with qtbot.waitActive(field):
            field.show()
            field.activateWindow()
        keys.show()
        for text in presses.split():
            next(key for key in keys.findChildren(QPushButton) if key.text() == text).click()
            qtbot.wait(1)
        qtbot.waitUntil(lambda: field.text() == expected)
        return "".join(keys.grid.itemAtPosition(1, at).widget().text() for at in range(1, 7))

    yield type_
    subprocess.run(["setxkbmap", "us"], check=True)


@pytest.mark.parametrize(
    ("layout", "presses", "typed", "top_row"),
    [
        ("us", "a b Ctrl a Ctrl c → Ctrl v Shift !", "abab!", "qwerty"),
        ("us", "a b c Home Delete End Shift ← Erase Ctrl z", "bc", "qwerty"),
        ("de", "ü Shift Z AltGr @ ^ Space", "üZ@^", "qwertz"),
        ("fr", "é a Ctrl a Ctrl c End Ctrl v", "éaéa", "azerty"),
        ("ru", "ж Shift Ж", "жЖ", "йцукен"),
    ],
)
def test_it_follows_the_layout_and_has_shortcuts(typing, layout, presses, typed, top_row):
    assert typing(layout, presses, typed) == top_row


def test_it_never_presses_the_disarm_key(typing):
    assert typing("us", "a b c", "ac", disarm=("b",))
