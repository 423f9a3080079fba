"""The examples in docs/bindings.md and docs/running.md. No binding is fired."""

import re

import pytest

from kinegest.control.actions.chords import KEY_NAMES
from kinegest.control.actions.registry import ACTIONS
from kinegest.control.bindings.binding import Rules
from kinegest.control.bindings.reader import parse_bindings
from kinegest.settings import settings_of
from kinegest_app.cli.run import command
from manual import blocks, read_page

PAGE = read_page("docs/bindings.md")
BLOCKS = "\n".join(blocks(read_page("docs/running.md")))


def test_the_bindings_load():
    examples = blocks(PAGE, "toml")
    assert [len(parse_bindings(text, "page").items) for text in examples] == [3, 2]


@pytest.mark.parametrize("arguments", re.findall(r"kinegest\S* run (.*)", BLOCKS))
def test_the_commands_are_understood(arguments):
    context = command.make_context("run", arguments.split())
    understood = [
        each for each in command.params if context.get_parameter_source(each.name).name != "DEFAULT"
    ]
    assert len(understood) == arguments.count("--")


def test_every_setting_and_key_is_on_the_page():
    names = {name for struct in (Rules, *ACTIONS.values()) for name in settings_of(struct)}
    rows = [line for line in PAGE.splitlines() if line.startswith("| `")]
    assert names - set(re.findall(r"`(\w+)`", "\n".join(rows))) <= {"gesture", "details"}
    assert "`details`" in PAGE and "`gesture`" in PAGE
    (listed,) = re.findall(r"A key is one character, or `(.*?)`, or `f1` to `f20`", PAGE, re.DOTALL)
    assert [*listed.split(), *(f"f{number}" for number in range(1, 21))] == list(KEY_NAMES)
