"""Where Kinegest keeps its own files and the user's."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries these folders inside the package; a checkout has them at its top level.
_BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]

STARTER_MODEL = _BUNDLED / "models" / "starter.kgm"
WEIGHTS = _BUNDLED / "models" / "weights.npz"
HAND_WEIGHTS = _BUNDLED / "models" / "hand_weights.npz"
STARTER_TAKES = _BUNDLED / "recordings" / "starter"
DEMO_SESSION = _BUNDLED / "recordings" / "demo.csv"
DEMO_DIAL = _BUNDLED / "recordings" / "demo-dial.csv"
DEMO_PROMPTS = _BUNDLED / "recordings" / "demo-prompts.csv"


def user_folder() -> Path:
    """The folder of the user's profiles, settings and logs; `KINEGEST_HOME` names another."""
    chosen = os.environ.get("KINEGEST_HOME")
    return Path(chosen) if chosen else platformdirs.user_data_path("kinegest", appauthor=False)
