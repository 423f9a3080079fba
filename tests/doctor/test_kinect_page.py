"""The commands on docs/kinect.md run."""

import re
import sys
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "kinect.md").read_text(encoding="utf-8")
OUTCOMES = {
    "kinegest doctor": (1, "Windows"),
    "kinegest doctor --source demo --json": (0, '"check": "frame rate", "verdict": "ok"'),
    "kinegest shortcut": (0, "kinegest.desktop"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="on Windows it would write to the real desktop")
@pytest.mark.parametrize("line", re.findall(r"```console\n(.*)\n```", PAGE))
def test_the_example_runs(kinegest, home, line):
    result = kinegest(*line.split()[1:])
    exit_code, printed = OUTCOMES[line]
    assert result.exit_code == exit_code
    assert printed in result.stdout
