"""Programs and scripts written against each earlier release keep working."""

import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from kinegest.recognition.classifiers.registry import options_of
from kinegest.values.values import BODY_VALUES

HERE = Path(__file__).parent
NAMES = {
    release: tomllib.loads((HERE / f"names-{release}.toml").read_text(encoding="utf-8"))
    for release in ("v1", "v2", "v3")
}
FLAGS = [(release, command) for release in NAMES for command in NAMES[release]["flags"]]
STARTER = HERE / "inputs-v1/starter"
INPUTS = {"v2": HERE / "inputs-v2/session.csv", "v3": HERE / "inputs-v3"}


def output_of(release, *arguments):
    command = [sys.executable, HERE / f"program_{release}.py", *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_the_program_of_the_first_release_runs(tmp_path):
    assert "missing.kgm" in output_of("v1", STARTER, tmp_path)


@pytest.mark.parametrize("release", INPUTS)
def test_the_program_of_a_later_release_runs(release):
    assert output_of(release, HERE / f"model-{release}.kgm", INPUTS[release], STARTER) == "done\n"


@pytest.mark.parametrize(("release", "command"), FLAGS)
def test_a_command_keeps_its_flags(kinegest, release, command):
    offered = kinegest(*command.split(), "--help").stdout.split()
    assert set(NAMES[release]["flags"][command].split()) <= set(offered)


@pytest.mark.parametrize(("classifier", "options"), NAMES["v1"]["classifiers"].items())
def test_a_classifier_keeps_the_options_that_models_store(classifier, options):
    assert set(options.split()) <= set(options_of(classifier))


@pytest.mark.parametrize("release", ["v2", "v3"])
def test_every_value_keeps_its_name(release):
    assert set(NAMES[release]["values"].split()) <= set(BODY_VALUES)


def test_a_detection_keeps_its_json_fields(kinegest):
    lines = kinegest("spot", HERE / "model-v2.kgm", INPUTS["v2"], "--json").stdout.splitlines()
    fields = "label time start end confidence person player hand size speed"
    assert set(fields.split()) <= set(json.loads(lines[0]))
