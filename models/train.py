"""Train every network, and write `starter.kgm`: see `README.md` here."""

import argparse
from pathlib import Path

import numpy as np
import torch
from joblib import Parallel, delayed

import embedding_network
import ready_network
from hands import training as hand_training
from kinegest import save_model, train
from kinegest.recognition.starter import starter_gestures
from kinegest.storage.places import STARTER_MODEL, WEIGHTS
from people import episodes

SAVED_OUTPUTS = Path(__file__).parents[1] / "tests" / "recognition" / "trained_outputs.npz"
CAPTURED_SETS = ("cmu", "cmuall", "reactidle")
REAL_SETS = (*CAPTURED_SETS, "freesigns")
NETWORKS = ("ready", "embedding", "hand")
_CHECK = "check_"


def trained(name: str, people: Path | None, seed: int, afresh: bool) -> dict[str, np.ndarray]:
    """One network, on one core. The hand's writes a file of its own."""
    torch.set_num_threads(1)
    if name == "hand":
        hand_training.train(people, seed)
        return {}
    folders = [people / each for each in CAPTURED_SETS] if people else []
    captures = episodes.Captures(episodes.captured(folders)) if folders else None
    if name == "ready":
        return ready_network.trained(captures, seed, afresh)
    return embedding_network.trained(captures, seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=Path, help=f"the folder with {', '.join(REAL_SETS)}")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--afresh", action="store_true", help="do without ready_start.npz")
    arguments = parser.parse_args()
    people, seed = arguments.people, arguments.seed
    for name in REAL_SETS if people else ():
        if not (people / name).is_dir():
            parser.error(f"{people / name} is not a folder. Leave out --people to do without it.")
    runs = (delayed(trained)(name, people, seed, arguments.afresh) for name in NETWORKS)
    arrays = {name: array for own in Parallel(2)(runs) for name, array in own.items()}
    checks = {n.removeprefix(_CHECK): arrays.pop(n) for n in list(arrays) if n.startswith(_CHECK)}
    np.savez_compressed(SAVED_OUTPUTS, allow_pickle=False, **checks)
    np.savez_compressed(WEIGHTS, allow_pickle=False, **arrays)
    save_model(train(starter_gestures()), STARTER_MODEL)


if __name__ == "__main__":
    main()
