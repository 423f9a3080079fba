"""The examples of docs/api.md run, and the page has every public name."""

import re
import shutil
from pathlib import Path

import pytest

import kinegest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
PRINTED = ["swipe_left 0.", "wave\n", "circle at 1.", "1.0\n"]


@pytest.mark.parametrize(
    ("example", "printed"), [*zip(EXAMPLES, PRINTED, strict=True)], ids=PRINTED
)
def test_an_example_runs(example, printed, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "recordings", tmp_path / "recordings")
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert printed in capsys.readouterr().out


@pytest.mark.parametrize("name", kinegest.__all__)
def test_a_public_name_exists_and_is_on_the_page(name):
    assert getattr(kinegest, name)
    assert re.search(rf"`{name}[`(]", PAGE)
