"""The pages of the manual and their examples, for the tests that keep them true."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def read_page(path):
    return (ROOT / path).read_text(encoding="utf-8")


def blocks(page, language=r"\w+"):
    found = re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)
    assert found
    return found
