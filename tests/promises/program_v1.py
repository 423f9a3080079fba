"""A program written against the first release, using all of its API. It must never need an edit.

python program_v1.py TAKES_FOLDER SCRATCH_FOLDER
"""

import sys
from pathlib import Path

import numpy as np

from kinegest import (
    STARTER_MODEL,
    Body,
    Classification,
    Detection,
    Engine,
    Frame,
    Gesture,
    GestureSettings,
    HandState,
    Joint,
    KinegestError,
    Model,
    Refusal,
    Step,
    Take,
    detect,
    load_model,
    make_classifier,
    open_source,
    read_take,
    read_takes,
    save_model,
    train,
    write_take,
)

takes, scratch = read_takes(path=sys.argv[1]), Path(sys.argv[2])

settings = GestureSettings(
    sensitivity=1.0, either_hand=True, start_anywhere=False, pose=False, dwell_s=1.0
)
gestures = [Gesture(name=name, takes=takes[name][:2], settings=settings) for name in takes]
trained = train(
    gestures=gestures, classifier="dtw", options={"band": 4}, negatives=(), sensitivity=1, seed=0
)
save_model(model=trained, path=scratch / "model.kgm")
model = load_model(path=scratch / "model.kgm")
assert isinstance(model, Model) and model.labels == tuple(takes)
first = model.gestures[0]
assert (first.name, len(first.takes), first.settings) == (model.labels[0], 2, settings)

write_take(path=scratch / "wave.csv", take=takes["wave"][2])
wave = read_take(path=scratch / "wave.csv")
assert wave.points.shape == (len(wave), 25, 3) and Joint.HAND_RIGHT in wave.joints
assert len(wave.between(start=wave.times[0], end=wave.times[4])) == len(wave[:5]) == 5
verdict = model.classify(take=wave)
assert isinstance(verdict, Classification) and verdict.best == verdict.label == "wave"
assert verdict.confidence == model.confidences(take=wave)["wave"] > 0.5
hand = Take.of_joints(joints=[Joint.HAND_RIGHT], points=wave.points[:, [11]], times=wave.times)
assert hand.joints == (Joint.HAND_RIGHT,)

swipe = takes["swipe_left"][2].points
there_and_back = Take(points=np.concatenate([swipe, swipe[::-1], swipe[[0] * 30]]), times=None)
engine = Engine(model=load_model(STARTER_MODEL))
engine.use(model=model)
hands, steps = (HandState.OPEN, HandState.CLOSED), []
for frame in there_and_back.frames():
    body = Body(points=frame.bodies[0].points, id=7, hands=hands, inferred=frozenset())
    steps.append(engine.step(frame=Frame(time=frame.time, bodies=(body,))))
last = steps[-1]
assert isinstance(last, Step) and (last.frame.time, last.held_pose) == (frame.time, None)
assert (last.body.id, last.body.hands, last.body.inferred) == (7, hands, frozenset())
assert not last.warnings and set(engine.confidences()) == set(takes)
[found] = [each for step in steps for each in step.detections]
assert isinstance(found, Detection) and [found] == model.spot(take=there_and_back)
assert found.label == "swipe_left" and found.start < found.end <= found.time
assert found.confidence > 0.5
[back] = [each for step in steps for each in step.refusals if each.label == "swipe_right"]
assert isinstance(back, Refusal) and back.reason and back.explanation
assert back.start < back.end <= back.time and 0 <= back.confidence <= 1

source = open_source(spec="demo", speed=float("inf"), loop=False)
assert {each.label for each in detect(model=load_model(STARTER_MODEL), source=source)} == set(takes)

samples, labels = [group[0] for group in takes.values()], list(takes)
classifier = make_classifier(name="cnc", options={"nets": 2}, seed=1).set_params(nets=3)
assert classifier.fit(takes=samples, labels=labels).get_params()["nets"] == 3
assert list(classifier.predict(takes=[wave])) == ["wave"] and set(classifier.classes_) == set(takes)
assert classifier.score(takes=samples, labels=labels) == 1

try:
    load_model(scratch / "missing.kgm")
except KinegestError as error:
    print(error)
