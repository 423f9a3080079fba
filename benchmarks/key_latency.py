"""The time from a detection to the key's arrival in a second application. Target: under 10 ms.

    xvfb-run -a python benchmarks/key_latency.py

The time includes the way back through a pipe, so it is an upper bound.
"""

import argparse
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from kinegest.control.bindings.binding import Binding, Bindings
from kinegest.control.bindings.dispatcher import Dispatcher
from kinegest.control.bindings.firing import prepare_actions
from kinegest.events import Detection
from kinegest.recognition.engine import Step
from kinegest.skeleton import Frame

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from control.actions.receivers import OtherApplication

TARGET_MS = 10
CASES = {
    "one key": {"keys": "right"},
    "a chord": {"keys": "ctrl+right"},
    "only in one application": {"keys": "right", "app": "slides"},
}


def measure_ms(application, settings, n_presses):
    bindings = Bindings((Binding.of_table({"gesture": "push", **settings}),))
    if problems := prepare_actions(bindings):
        sys.exit(problems[0])
    delays = []
    with closing(Dispatcher()) as dispatcher:
        dispatcher.use(bindings)
        dispatcher.set_armed(True)
        for now in range(n_presses):
            step = Step(Frame(now), None, (Detection("push", now, now, now, 0.9),))
            started = time.perf_counter()
            dispatcher.handle(step)
            application.until(lambda line: line == "down Right")
            delays.append(1000 * (time.perf_counter() - started))
            dispatcher.wait(10)
    return delays


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--presses", type=int, default=200)
    n_presses = parser.parse_args().presses
    met = True
    with closing(OtherApplication()) as application:
        for name, settings in CASES.items():
            delays = measure_ms(application, settings, n_presses)
            median, high = np.percentile(delays, (50, 99))
            print(f"{name}: median {median:.2f} ms, 99% {high:.2f} ms, first {delays[0]:.2f} ms")
            met &= high < TARGET_MS
    sys.exit(0 if met else f"The 99th percentile is over {TARGET_MS} ms.")


if __name__ == "__main__":
    main()
