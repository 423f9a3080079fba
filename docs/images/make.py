"""Make the manual's pictures by taking its walks in the real window, with synthetic people.

xvfb-run -a -s "-screen 0 1280x800x24" python docs/images/make.py [WALK...]

The people come over OSC, and press real keys and buttons. So give it a display of its own.
"""

import os
import socket
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication
from pythonosc.udp_client import SimpleUDPClient

from kinegest.profile import Profile, default_folder
from kinegest.skeleton import Body, Frame, HandState, Joint
from kinegest.storage.formats import write_takes
from kinegest.synthetic import GESTURES, Script, gesture_take
from kinegest.teaching.cue import Phase
from kinegest_app.gui.display import start_qt
from kinegest_app.gui.main_window import MainWindow
from kinegest_app.gui.theme import apply_theme
from kinegest_app.gui.workspace import Workspace

FOLDER = Path(__file__).parent
STILL_OF = "circle clockwise"
SCENES_S = ((2.6, 10.6), (22.0, 26.5), (30.0, 34.5))
"""Two gestures, the dial and the pointer."""
FILM_SIZE, FILM_SPEED = (1100, 680), 0.5
WALK_SIZE = (1040, 600)
GIF_WIDTH_PX, GIF_COLOURS, INTERVAL_MS = 880, 128, 100
SENSOR, GAME = ("127.0.0.1", 12399), ("127.0.0.1", 9000)
PATIENCE_S = 300
ARM_RAISE = [(0.1, -0.55, -0.05), (0.42, -0.4, -0.05), (0.58, 0, -0.05), (0.42, 0.4, -0.05)]


class Studio:
    """The window, and a sender that plays people to it at their own pace."""

    def __init__(self, window):
        self.window, self.workspace = window, window.workspace
        self.sender = SimpleUDPClient(*SENSOR)
        window.resize(*WALK_SIZE)
        self.workspace.sources.open(f"osc:{SENSOR[1]}")
        window.show()

    def play(self, frames, until=lambda: False):
        """On a thread, since drawing would make the people falter."""
        stopping = threading.Event()

        def keep_sending():
            start_s = None
            for frame in frames:
                start_s = start_s or time.monotonic() - frame.time
                if stopping.wait(start_s + frame.time - time.monotonic()):
                    return
                for body in frame.bodies:
                    self.send(body)

        (sending := threading.Thread(target=keep_sending)).start()
        wait_until(lambda: not sending.is_alive() or until())
        stopping.set()
        sending.join()

    def send(self, body):
        """As KinectV2-OSC does."""
        for joint in Joint:
            point = body.points[joint]
            said = (
                [0.0] * 3 + ["NotTracked"] if np.isnan(point[0]) else [*point.tolist(), "Tracked"]
            )
            self.sender.send_message(f"/bodies/{body.id}/joints/{spelled(joint)}", said)
        for side, state in zip(("Left", "Right"), body.hands, strict=True):
            self.sender.send_message(f"/bodies/{body.id}/hands/{side}", [spelled(state), "High"])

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

    def teach(self, name, takes, meanwhile=lambda: None):
        self.workspace.teach()
        page = self.window.page("teaching")
        page.setup.name.setText(name)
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

        step_s = np.diff(takes[0].clock).mean()
        self.play(jittery(points(), step_s), meanwhile)
        self.learn()

    def page(self, name):
        self.window.show_page(name)
        return self.window.page(name)


def spelled(member):
    return member.name.title().replace("_", "")


def jittery(points, step_s=1 / 30, hand=HandState.UNKNOWN):
    noise = np.random.default_rng(0)
    for n, each in enumerate(points):
        body = Body(each + noise.normal(0, 0.001, each.shape), hands=(hand, hand))
        yield Frame(n * step_s, (body,))


def slides(studio):
    def swipe(name, seed):
        studio.play(Script(seed=seed).stand(1).gesture(name).stand(0.3).take().frames())

    welcome = studio.page("welcome")
    welcome.sensor.finished.emit()
    welcome.onward.click()
    welcome.job.tiles["slides"].click()
    studio.learn()
    for seed in (1, 2):
        swipe("swipe_right", seed)
    save_picture(studio.window, "slides-practise.png", 0.1)
    while welcome.isVisible():
        welcome.onward.click()
    swipe("swipe_right", 3)
    save_picture(studio.window, "slides-seen.png", 0)


def mouse(studio):
    studio.window.resize(1160, 800)
    bindings = studio.page("bindings")
    studio.answer(bindings.sets["Mouse"].click, lambda d: save_picture(d, "mouse-set.png"))
    studio.page("live")
    raised = Script().stand(1).path([(0.05, 0.0), (0.06, 0.02)], lower=False).take()
    studio.play(raised.frames())
    studio.play(jittery([raised.points[-1]] * 90, hand=HandState.OPEN))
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

    def shoot_at_the_top():
        body = (step := studio.workspace.view.step) and step.body
        if body and body.points[Joint.HAND_RIGHT, 1] > body.points[Joint.NECK, 1] and not shots:
            shots.append(save_picture(studio.window, "exercise-lesson.png", 0))

    shots = []
    takes = [arm_raises(seed, 1) for seed in range(3)]
    studio.teach("arm raise", takes, shoot_at_the_top)
    studio.page("live")
    studio.play(arm_raises(9, 5).frames())
    save_picture(studio.window, "exercise-count.png", 0)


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


def demo(studio):
    """Play slowly, so that a busy machine makes the same film. No gesture is bound."""
    window = studio.window
    window.resize(*FILM_SIZE)
    studio.workspace.sources.open("demo")
    studio.workspace.set_armed(True)
    source, stills, pictures = studio.workspace.source, [], []
    wait_until(lambda: studio.workspace.model)
    for from_s, to_s in SCENES_S:
        source.speed = 2.0
        wait_until(lambda from_s=from_s: source.position_s >= from_s)
        source.speed = FILM_SPEED
        for at_s in np.arange(from_s, to_s, INTERVAL_MS / 1000):
            wait_until(lambda at_s=at_s: source.position_s >= at_s)
            pictures.append(window.screen().grabWindow(window.winId()))
            if window.page("live").stage.headline.text() == STILL_OF:
                stills.append(pictures[-1])
    # By the third picture the list of recent events has caught up.
    stills[2].save(str(FOLDER / "demo.png"))
    save_animation(pictures, FOLDER / "demo.gif")


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_S
    QApplication.processEvents()
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.003)
        QApplication.processEvents()


def save_picture(widget, name, settling_s=0.5):
    settled_at = time.monotonic() + settling_s
    wait_until(lambda: time.monotonic() > settled_at)
    widget.screen().grabWindow(widget.winId()).save(str(FOLDER / name))


def save_animation(pictures, path):
    smooth = Qt.TransformationMode.SmoothTransformation
    scaled = (picture.scaledToWidth(GIF_WIDTH_PX, smooth) for picture in pictures)
    images = [ImageQt.fromqpixmap(picture).convert("RGB") for picture in scaled]
    # One palette for all keeps what does not move from being stored again.
    sample = Image.fromarray(np.concatenate(images[::10]))
    palette = sample.quantize(GIF_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=2)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in images)
    first.save(path, save_all=True, append_images=rest, duration=INTERVAL_MS, loop=0)


def take_walks(walks):
    start_qt()
    apply_theme("dark")
    for walk in walks:
        with tempfile.TemporaryDirectory() as home:
            os.environ["KINEGEST_HOME"] = home
            with closing(MainWindow(Workspace(Profile(default_folder(), write=True)))) as window:
                walk(Studio(window))


if __name__ == "__main__":
    every = (slides, mouse, game, exercises, research, demo)
    take_walks(walk for walk in every if walk.__name__ in (sys.argv[1:] or [walk.__name__]))
