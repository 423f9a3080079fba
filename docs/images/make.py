"""Make the manual's pictures by taking its walks in the real window, with synthetic people.

xvfb-run -a -s "-screen 0 1280x800x24" python docs/images/make.py [WALK...]

The people press real keys and buttons. So give it a display of its own.
"""

import os
import queue
import socket
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication
from Xlib import X
from Xlib.display import Display

from kinegest import Detection
from kinegest.exercises.history import Repetition
from kinegest.exercises.plan import PlanItem
from kinegest.profile import default_folder
from kinegest.skeleton import DEFAULT_FPS, Body, Frame, HandState, Joint
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.storage.formats import write_takes
from kinegest.synthetic import GESTURES, Script, gesture_take
from kinegest.teaching.cue import Phase
from kinegest_app.gui.display import start_qt
from kinegest_app.gui.main_window import MainWindow
from kinegest_app.gui.theme import apply_theme
from kinegest_app.gui.welcome import practise, setting_up
from kinegest_app.gui.workspace import Workspace
from kinegest_app.state import status
from kinegest_app.state.sensors import Sensor

FOLDER = Path(__file__).parent
WALK_SIZE = 1040, 600
GIF_WIDTH_PX = 880
GIF_COLOURS = 192
FRAMES_A_PICTURE = 3
GAME = "127.0.0.1", 9000
PATIENCE_S = 300
SENSORS = [Sensor("camera", "Webcam", "webcam"), Sensor("kinect", "Kinect v2", "kinect:v2")]
ARM_RAISE = [(0.1, -0.55, -0.05), (0.42, -0.4, -0.05), (0.58, 0, -0.05), (0.42, 0.4, -0.05)]


class Studio:
    """The window, and the sensor that it watches.

    Each frame waits for the last to be taken in, so a busy machine makes the same pictures.
    """

    live, dropped, status = True, 0, SourceStatus(SourceState.STREAMING)

    def __init__(self):
        self.workspace = Workspace()
        self.workspace.open_or_create(default_folder())
        self.window = MainWindow(self.workspace)
        self._frames, self._time = queue.SimpleQueue(), 0.0
        self.workspace.sources.use(self, "Synthetic")
        self.window.resize(*WALK_SIZE)
        self.window.show()
        self.learn()

    def read(self, timeout_s):
        with suppress(queue.Empty):
            return self._frames.get(timeout=timeout_s)

    def close(self):
        pass

    def play(self, frames, each_picture=lambda: False):
        """Stop early when `each_picture` returns true."""
        for frame in frames:
            self._time += 1 / DEFAULT_FPS
            count = self.workspace.view.n_frames + 1
            self._frames.put(Frame(self._time, frame.bodies))
            while self.workspace.view.n_frames < count:
                time.sleep(0.001)
            if count % FRAMES_A_PICTURE == 0:
                settle(0.02)
                if each_picture():
                    return

    def answer(self, open_dialog, fill):
        """Open a dialog, have `fill` work on it, and press its main button."""

        def work():
            dialog = QApplication.activeModalWidget()
            try:
                fill(dialog)
                dialog.confirm.click()
            finally:
                dialog.close()

        QTimer.singleShot(0, work)
        open_dialog()
        self.learn()

    def learn(self):
        wait_until(lambda: not self.workspace.training)

    def teach_exercise(self, name, takes):
        self.workspace.teach(name, "exercise")
        page = self.window.page("teaching")
        page.setup.n_takes.setValue(len(takes))
        page.setup.start.click()
        wait_until(lambda: page.coach.lesson)

        def phase():
            return lesson.cue.phase if (lesson := page.coach.lesson) else Phase.OVER

        def points():
            for take in takes:
                while phase() not in (Phase.GO, Phase.OVER):
                    yield take.points[0]
                yield from take.points
                while phase() is Phase.GO:
                    yield take.points[-1]

        self.play(jittery(points()))
        self.learn()

    def page(self, name):
        self.window.show_page(name)
        return self.window.page(name)


def jittery(points, hand=HandState.UNKNOWN):
    noise = np.random.default_rng(0)
    for each in points:
        yield Frame(0, (Body(each + noise.normal(0, 0.001, each.shape), hands=(hand, hand)),))


def slides(studio):
    """The README's animation too."""
    window, pictures = studio.window, []
    welcome = studio.page("welcome")
    step = welcome.practise

    def film():
        if step.isVisible():
            elapsed_s = len(pictures) * FRAMES_A_PICTURE / DEFAULT_FPS
            step.figure.show_moment(elapsed_s)
        pictures.append(window.grab())

    def stand(seconds):
        settle(0.3)
        studio.play(Script().stand(seconds).take().frames(), film)

    def swipe(name, seed):
        studio.play(Script(seed=seed).stand(0.3).gesture(name).take().frames(), film)

    wait_until(lambda: welcome.sensor.tiles)
    stand(1.8)
    welcome.sensor.finished.emit()
    stand(1.4)
    welcome.onward.click()
    stand(1.8)
    welcome.job.tiles["slides"].click()
    for seed in (1, 2):
        swipe("swipe_right", seed)
    pictures[-8].save(str(FOLDER / "slides-practise.png"))
    swipe("swipe_right", 3)
    assert step.practice.is_done
    while step.isVisible():
        welcome.onward.click()
    for seed in (4, 5):
        swipe("swipe_right", seed)
    assert welcome.trial.practice_screen.page == 2
    welcome.onward.click()
    with slide_show_in_front():
        swipe("swipe_left", 6)
        pictures[-6].save(str(FOLDER / "slides-seen.png"))
        stand(1)
    save_animation(pictures, FOLDER / "demo.gif")


@contextmanager
def slide_show_in_front():
    """Any window will do. Kinegest sends no key to its own."""
    with closing(Display()) as display:
        window = display.screen().root.create_window(1200, 700, 50, 50, 0, X.CopyFromParent)
        window.map()
        window.set_input_focus(X.RevertToPointerRoot, X.CurrentTime)
        display.sync()
        yield


def mouse(studio):
    studio.window.resize(1160, 800)
    bindings = studio.page("bindings")
    studio.answer(bindings.sets["Mouse"].click, lambda d: save_picture(d, "mouse-set.png"))
    studio.page("live")
    raised = Script().stand(1).path([(0.05, 0.0), (0.06, 0.02)], lower=False).take()
    studio.play(raised.frames())
    studio.play(jittery([raised.points[-1]] * 90, hand=HandState.OPEN))
    settle(0.2)
    studio.window.screen().grabWindow(0).save(str(FOLDER / "mouse-palette.png"))


def game(studio):
    def fill(editor):
        editor.kind.setCurrentIndex(editor.kind.findData("osc"))
        editor.settings.fields["osc"].setText("{}:{}/push".format(*GAME))
        save_picture(editor, "game-binding.png")

    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(GAME)
        studio.workspace.sources.adjust(people=2)
        studio.answer(lambda: studio.page("bindings").bind("push"), fill)
        studio.page("live")
        first = Script(seed=1, place=(-0.6, 2.5)).stand(2).gesture("push").stand(4).take()
        second = Script(seed=2, place=(0.6, 2.5)).stand(5).gesture("push").take()
        studio.play(
            Frame(a.time, (Body(a.bodies[0].points, 1), Body(b.bodies[0].points, 2)))
            for a, b in zip(first.frames(), second.frames(), strict=False)
        )
        save_picture(studio.window, "game-players.png", 0)


def exercises(studio):
    def arm_raises(seed, count):
        script = Script(seed=seed).stand(0.2)
        for _ in range(count):
            script.path(ARM_RAISE + ARM_RAISE[-2::-1], hand="both", flowing=True).stand(1)
        return script.take()

    def is_at_the_top():
        points = studio.workspace.view.step.body.points
        return points[Joint.HAND_RIGHT, 1] > points[Joint.HEAD, 1]

    workspace = studio.workspace
    studio.teach_exercise("arm raise", [arm_raises(seed, 1) for seed in range(3)])
    workspace.edit(lambda profile: profile.set_plan([PlanItem(gesture="arm raise")]))
    page = studio.page("exercises")
    page.plan.start.click()
    studio.play(arm_raises(9, 4).frames())
    studio.play(arm_raises(10, 1).frames(), is_at_the_top)
    assert workspace.tally.today("arm raise") == {1: 4}
    save_picture(studio.window, "exercise-workout.png", 0.1)
    page.workout.stop.click()
    (today,) = workspace.tally.history.days("arm raise")
    noise, degrees = np.random.default_rng(0), today.range_deg
    for age in (age for age in range(28, 0, -1) if age % 7 not in (2, 5)):
        share = 1 - age / 90 + noise.normal(0, 0.015)
        ranges = {joint: share * each for joint, each in degrees.items()}
        made = Detection("arm raise", 3, 0, 3, 0.9, depth=share, range_deg=ranges)
        day = Repetition(made, datetime.now() - timedelta(age), "Synthetic")
        workspace.tally.history.add([day] * (30 - age // 2))
    page.tabs.setCurrentWidget(page.progress)
    save_picture(studio.window, "exercise-progress.png")


def research(studio):
    people = [Path(os.environ["KINEGEST_HOME"], name) for name in ("ana", "ben", "chi")]
    for number, folder in enumerate(people):
        seeds = range(3 * number, 3 * number + 3)
        write_takes(folder, {g: [gesture_take(g, seed=seed) for seed in seeds] for g in GESTURES})
    studio.window.resize(1200, 800)
    studio.workspace.sources.open("demo")
    tab = studio.page("lab").compare
    tab.takes.open(people)
    wait_until(lambda: tab.takes.people)
    tab.run_button.click()
    wait_until(lambda: tab.task is None)
    save_picture(studio.window, "research-compare.png")


def details(studio):
    """The Live page with all that it can show."""
    studio.window.resize(1100, 680)
    stage = studio.page("live").stage
    stage.details.click()
    studio.workspace.sources.open("demo")
    wait_until(lambda: stage.headline.text() == "circle clockwise")
    studio.workspace.source.speed = 0.1
    save_picture(studio.window, "demo.png")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    QApplication.processEvents()
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.003)
        QApplication.processEvents()


def settle(seconds):
    settled_at = time.monotonic() + seconds
    wait_until(lambda: time.monotonic() > settled_at)


def save_picture(widget, name, settling_s=0.5):
    settle(settling_s)
    widget.screen().grabWindow(widget.winId()).save(str(FOLDER / name))


def save_animation(pictures, path):
    smooth = Qt.TransformationMode.SmoothTransformation
    scaled = (picture.scaledToWidth(GIF_WIDTH_PX, smooth) for picture in pictures)
    images = [ImageQt.fromqpixmap(picture).convert("RGB") for picture in scaled]
    # One palette for all keeps what does not move from being stored again.
    sample = Image.fromarray(np.concatenate(images[::10]))
    palette = sample.quantize(GIF_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in images)
    interval_ms = 1000 * FRAMES_A_PICTURE / DEFAULT_FPS
    first.save(path, save_all=True, append_images=rest, duration=interval_ms, loop=0)


@patch.object(setting_up, "found_sensors", lambda: SENSORS)
@patch.object(practise, "PRAISE_MS", 1000 * PATIENCE_S)
@patch.object(status, "FRESH_S", PATIENCE_S)
def take_walks(walks):
    """What fades by the wall clock is made to stay, as the people keep a clock of their own."""
    start_qt()
    apply_theme("dark")
    for walk in walks:
        with tempfile.TemporaryDirectory() as home:
            os.environ["KINEGEST_HOME"] = home
            with closing((studio := Studio()).window):
                walk(studio)


if __name__ == "__main__":
    every = (slides, mouse, game, exercises, research, details)
    take_walks(walk for walk in every if walk.__name__ in (sys.argv[1:] or [walk.__name__]))
