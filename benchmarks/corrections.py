"""What "That was: nothing" does to the gesture that fired by mistake, on real people.

    python benchmarks/corrections.py DATA

Each person of `people/utd` has the ready gestures, or teaches five of them by one take each.
Each mistake in their other actions is corrected alone, with one good event in recent memory.
"""

import gzip
import sys
import time
from collections import Counter
from pathlib import Path

from kinegest import Gesture, KinegestError, Model, Take
from kinegest.gesture import READY_NAMES
from kinegest.profile import Snapshot
from kinegest.recognition.classifiers.registry import DEFAULT_CLASSIFIER
from kinegest.recognition.starter import ready_movements
from kinegest.storage.formats import take_from_csv
from kinegest.teaching.corrections import find_remedy
from kinegest.teaching.playback import Movement, between_rests

NAMES = {"push_two_hands": "push"}
LENIENT = 1.5
"""The overall sensitivity. The usual one makes too few mistakes to measure."""


def read_person(folder: Path) -> dict[str, list[Take]]:
    return {
        NAMES.get(action.name, action.name): [
            take_from_csv(gzip.decompress(path.read_bytes()), path.name)
            for path in sorted(action.glob("*.csv.gz"))
        ]
        for action in sorted(folder.iterdir())
    }


def events(model: Model, take: Take) -> list[Movement]:
    stream = between_rests(take)
    return [Movement(stream, each.start, each.end, each.label) for each in model.spot(stream)]


def measure(gestures: list[Gesture], actions: dict[str, list[Take]]) -> Counter[str]:
    taught = Snapshot(tuple(gestures), (), LENIENT, DEFAULT_CLASSIFIER, {})
    model, counts = taught.train(), Counter[str]()
    others = [own for name, own in actions.items() if name not in model.labels]
    for mistake in (each for own in others for take in own for each in events(model, take)):
        (gesture,) = (each for each in gestures if each.name == mistake.label)
        unseen = [take for take in actions.get(gesture.name, []) if take not in gesture.takes]
        good = [
            each for take in unseen for each in events(model, take) if each.label == gesture.name
        ]
        counts["mistakes"] += 1
        started = time.process_time()
        try:
            after = find_remedy(taught, mistake, None, good[:1]).applied_to(taught).train()
        except KinegestError:
            continue
        finally:
            counts["CPU ms"] += round(1000 * (time.process_time() - started))
        counts["silenced"] += not mistake.fired(after)
        counts["unseen good events"] += len(good[1:])
        counts["of which still fire"] += sum(each.is_right(after) for each in good[1:])
    return counts


if __name__ == "__main__":
    for person in sorted(Path(sys.argv[1], "people", "utd").iterdir()):
        actions = read_person(person)
        names = [name for name in READY_NAMES if name in actions and name != "wave"]
        own = [Gesture(name, actions[name][:1]) for name in names]
        for title, gestures in (("ready", ready_movements()), ("taught", own)):
            print(person.name, title, dict(measure(gestures, actions)), flush=True)
