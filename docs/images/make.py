"""Make demo.png and demo.gif by filming the real window as it plays the synthetic demo.

xvfb-run -a -s "-screen 0 1600x1000x24" python docs/images/make.py
"""

import os
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from kinegest.profile import Profile, default_folder
from kinegest_app.gui.display import start_qt
from kinegest_app.gui.main_window import MainWindow
from kinegest_app.gui.theme import apply_theme
from kinegest_app.gui.workspace import Workspace

FOLDER = Path(__file__).parent
STILL_OF = "circle_clockwise"
FROM_S, TO_S = 4.0, 13.5
GIF_WIDTH_PX, GIF_COLOURS, INTERVAL_MS = 880, 128, 80


def film(window):
    """The still, and the pictures of the animation by the time at which each was taken."""
    stills, pictures = [], {}

    def shoot():
        position_s = window.workspace.source.position_s
        if position_s > TO_S:
            QApplication.exit()
        elif position_s > FROM_S:
            picture = window.screen().grabWindow(window.winId())
            smooth = Qt.TransformationMode.SmoothTransformation
            pictures[time.monotonic()] = picture.scaledToWidth(GIF_WIDTH_PX, smooth)
            if window.page("live").stage.headline.text() == STILL_OF:
                stills.append(picture)

    timer = QTimer(window, interval=INTERVAL_MS)
    timer.timeout.connect(shoot)
    timer.start()
    QApplication.exec()
    # By the third picture the list of recent events has caught up.
    return stills[2], pictures


def save_animation(pictures, path):
    images = [ImageQt.fromqpixmap(picture).convert("RGB") for picture in pictures.values()]
    # One palette for all keeps what does not move from being stored again.
    sample = Image.fromarray(np.concatenate(images[::10]))
    palette = sample.quantize(GIF_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in images)
    durations_ms = [*(np.diff(list(pictures)) * 1000).round(-1).tolist(), 600]
    first.save(path, save_all=True, append_images=rest, duration=durations_ms, loop=0)


def main():
    start_qt()
    apply_theme("dark")
    with tempfile.TemporaryDirectory() as home:
        os.environ["KINEGEST_HOME"] = home
        with closing(MainWindow(Workspace(Profile(default_folder(), write=True)))) as window:
            window.workspace.open_source("demo")
            window.show()
            still, pictures = film(window)
    still.save(str(FOLDER / "demo.png"))
    save_animation(pictures, FOLDER / "demo.gif")


if __name__ == "__main__":
    main()
