"""Use all of the recogniser once, so that the installer can carry its machine code.

It prints, as JSON, the `@compiled` functions that had to be compiled, and those that it never
reached. A user would wait for one of the latter: add a use of it here.
"""

import importlib
import inspect
import json
import pkgutil
import sys
import tempfile
from pathlib import Path

from numba.core.event import install_recorder
from numba.extending import is_jitted

import kinegest
from kinegest import Gesture, GestureSettings, synthetic
from kinegest.recognition.classifiers.registry import CLASSIFIERS
from kinegest.storage.places import DEMO_DIAL, DEMO_SESSION
from kinegest.synthetic.hand import hand_take, with_fingers
from kinegest_app.cli import main as command_line

MOVEMENTS = ("swipe_left", "circle_clockwise", "wave")


def use_everything(folder: Path) -> None:
    demo = kinegest.read_take(DEMO_SESSION)
    takes = {
        name: [synthetic.gesture_take(name, seed=seed) for seed in range(3)] for name in MOVEMENTS
    }
    loose = GestureSettings(either_hand=True, start_anywhere=True)
    movements = [Gesture(name, group, loose) for name, group in takes.items()]
    pose = Gesture("pose", [synthetic.pose_take("hands_up")], GestureSettings(pose=True))
    dial = Gesture("dial", [kinegest.read_take(DEMO_DIAL)], GestureSettings(dial=True))
    script = synthetic.Script().stand(1).gesture("wave").pose("hands_up").fidget().stand(1)
    sitting = Gesture("sit", [synthetic.Script().stand(0.3).sit_down().stand(0.3).take()])
    starter = kinegest.load_model(kinegest.STARTER_MODEL)
    ready = [gesture for gesture in starter.gestures if gesture.name not in MOVEMENTS]

    use(starter, demo[:600], folder)
    mixed = kinegest.train([*ready, *movements, sitting, pose, dial], negatives=[demo[:200]])
    use(mixed, script.sit_down().stand(1).take(), folder)
    squat = synthetic.Script().stand(0.3).sit_down().stand_up().stand(0.3).take()
    use(kinegest.train([Gesture("squat", [squat], GestureSettings(exercise=True))]), squat, folder)
    swipe_at_desk = hand_take([(0, "open"), (1.5, "open")], path=[(-0.2, 0, 0.6), (0.2, 0, 0.6)])
    use(starter, swipe_at_desk, folder)
    use_fingers(takes["swipe_left"], folder)
    for classifier in CLASSIFIERS:
        use(kinegest.train(movements, classifier=classifier), takes["wave"][0], folder)

    for name, group in takes.items():
        for number, take in enumerate(group):
            kinegest.write_take(folder / "takes" / name / f"{number}.csv", take)
    run("evaluate", folder / "takes", "--rounds=2", "--jobs=1", f"--report={folder}/report.html")
    run("spot", kinegest.STARTER_MODEL, DEMO_SESSION, "--explain")


def use_fingers(swipes: list[kinegest.Take], folder: Path) -> None:
    pinch = [(0, "open"), (0.6, "open"), (0.9, "pinch"), (1.2, "open"), (2.2, "open")]
    pinches = [hand_take(pinch, seed=seed) for seed in range(2)]
    victory = hand_take([(0, "victory"), (2, "victory")])
    gestures = [
        Gesture("pinch", pinches),
        Gesture("victory", [victory], GestureSettings(pose=True)),
        *(
            Gesture(shape, [with_fingers(take, [(0, shape)]) for take in swipes[:2]])
            for shape in ("fist", "point")
        ),
    ]
    model = kinegest.train(gestures, negatives=[hand_take([(0, "fist"), (1, "relaxed")])])
    for gesture in gestures:
        use(model, gesture.takes[0], folder)


def use(model: kinegest.Model, take: kinegest.Take, folder: Path) -> None:
    """A loaded model is used too: its arrays are read-only, which numba compiles apart."""
    kinegest.save_model(model, folder / "model.kgm")
    for each in (model, kinegest.load_model(folder / "model.kgm")):
        each.classify(take[:60])
        each.spot(take)
        engine = kinegest.Engine(each)
        for frame in take[:120].frames():
            engine.step(frame)
            engine.progress()
            engine.confidences()


def run(*words: object) -> None:
    command_line([str(word) for word in words], standalone_mode=False)


def never_reached() -> list[str]:
    """Compiled functions that did not run, and that are no part of one which did."""
    for module in pkgutil.walk_packages(kinegest.__path__, "kinegest."):
        source = Path(module.module_finder.find_spec(module.name).origin).read_text("utf-8")
        if "@compiled" in source:
            importlib.import_module(module.name)
    left = {
        value
        for name, module in list(sys.modules.items())
        if name.startswith("kinegest.")
        for value in vars(module).values()
        if is_jitted(value)
    }
    reached = [function for function in left if function.signatures]
    for function in reached:
        left.discard(function)
        named = inspect.getclosurevars(function.py_func).globals.values()
        reached.extend(value for value in named if is_jitted(value) and value in left)
    return sorted(function.__name__ for function in left)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, install_recorder("numba:compile") as recorder:
        use_everything(Path(scratch))
    compiled = {event.data["dispatcher"].py_func for _, event in recorder.buffer}
    names = sorted(function.__name__ for function in compiled)
    sys.stdout.write(json.dumps({"compiled": names, "never_reached": never_reached()}) + "\n")
