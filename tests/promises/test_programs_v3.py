"""Programs and scripts written against the third release keep working."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from kinegest.values.values import BODY_VALUES

HERE = Path(__file__).parent
NAMES = tomllib.loads((HERE / "names-v3.toml").read_text(encoding="utf-8"))


def test_the_program_runs():
    arguments = HERE / "model-v3.kgm", HERE / "inputs-v3", HERE / "inputs-v1/starter"
    command = [sys.executable, HERE / "program_v3.py", *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.stdout == "done\n", result.stderr


@pytest.mark.parametrize(("command", "flags"), NAMES["flags"].items())
def test_a_command_keeps_its_flags(kinegest, command, flags):
    assert set(flags.split()) <= set(kinegest(*command.split(), "--help").stdout.split())


def test_every_value_keeps_its_name():
    assert set(NAMES["values"].split()) <= set(BODY_VALUES)
