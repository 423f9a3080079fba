"""Which source the window opens on, and what it calls each."""

from pathlib import Path

from kinegest.sources.kinect import runtime_installed
from kinegest_app.state.preferences import Preferences

DEMO = "demo"


def is_replay(spec: str) -> bool:
    return spec == DEMO or spec.startswith("replay:")


def usual_source(preferences: Preferences) -> str:
    """The source last chosen, else the Kinect if its runtime is installed, else the demo."""
    return preferences.get("source", "") or ("kinect" if runtime_installed() else DEMO)


def source_title(spec: str) -> str:
    kind, _, detail = spec.partition(":")
    if kind == "replay":
        return Path(detail).name
    return f"{kind.upper() if kind == 'osc' else kind.capitalize()} {detail}".strip() or "No source"


def tidy_spec(spec: str) -> str:
    """One spelling for a source, however it was typed."""
    kind, colon, detail = spec.strip().partition(":")
    return f"{kind.lower()}{colon}{detail}" if detail else kind.lower()
