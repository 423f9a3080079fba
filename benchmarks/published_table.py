"""Each row of Quiroga's table for LNHG beside ours: 3 training takes, mean of random splits.

KINEGEST_DATA=... python benchmarks/published_table.py [--rounds 500] [--others]
"""

import argparse
import os
import time
from pathlib import Path

from kinegest.lab.evaluation.comparison import compare
from kinegest.lab.evaluation.splits import SplitPlan
from kinegest.lab.evaluation.take_set import TakeSet
from kinegest.lab.evaluation.trials import ClassifierConfig
from kinegest.recognition.classifiers.registry import CLASSIFIERS
from kinegest.storage.formats import read_takes

TARGET = 93.0
THESIS = {"points": 32, "centroids": 50, "nets": 10, "smoothing": 5, "drop": 3}
SMALL = {**THESIS, "points": 16, "centroids": 30}
DEFAULTS = ClassifierConfig("cnc-classic")
PUBLISHED = [
    ("CNC, our defaults", 94.08, DEFAULTS),
    ("CNC, n 32, h 50, r 10", 94.08, ClassifierConfig("cnc-classic", THESIS)),
    ("CNC without resampling", 88.71, ClassifierConfig("cnc-classic", {**THESIS, "points": None})),
    ("CNC, n 16, h 30, r 1", 80.5, ClassifierConfig("cnc-classic", {**SMALL, "nets": 1})),
    ("CNC, n 16, h 30, r 3", 91.4, ClassifierConfig("cnc-classic", {**SMALL, "nets": 3})),
    ("CNC, n 16, h 30, r 10", 93.9, ClassifierConfig("cnc-classic", SMALL)),
    ("SVM, Gaussian", 88.56, ClassifierConfig("svm")),
    ("SVM, linear", 88.24, ClassifierConfig("svm-linear")),
    ("feed-forward net", 81.40, ClassifierConfig("feedforward")),
    ("template", 53.77, ClassifierConfig("template")),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=500)
    parser.add_argument("--jobs", type=int, help="processes; by default one a core")
    parser.add_argument("--others", action="store_true", help="the unpublished classifiers instead")
    arguments = parser.parse_args()
    take_set = TakeSet.of_people(read_takes(Path(os.environ["KINEGEST_DATA"], "lnhg")))
    plan = SplitPlan(takes=3, rounds=arguments.rounds)
    published_names = {config.classifier for _, _, config in PUBLISHED}
    others = [
        (name, "", ClassifierConfig(name)) for name in CLASSIFIERS if name not in published_names
    ]
    print(f"{'':26} published   ours   wall s   cpu s (this process)")
    short = False
    for title, published, config in others if arguments.others else PUBLISHED:
        began_s, began_cpu_s = time.perf_counter(), time.process_time()
        (result,) = compare(take_set, [config], plan, jobs=arguments.jobs).results
        wall_s, cpu_s = time.perf_counter() - began_s, time.process_time() - began_cpu_s
        print(
            f"{title:26} {published:>9} {result.accuracy:6.2f} {wall_s:8.0f} {cpu_s:7.0f}",
            flush=True,
        )
        short |= config is DEFAULTS and result.accuracy < TARGET
    return f"cnc-classic is under {TARGET} %" if short else None


if __name__ == "__main__":
    raise SystemExit(main())
