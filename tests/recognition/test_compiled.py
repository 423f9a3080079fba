import importlib
import os
import subprocess
import sys

import pytest

from kinegest.recognition import compile_cache

HEAD = "from kinegest.recognition.compiled import compiled\n"
CALLEE = HEAD + "STEP = {step}\n@compiled(fastmath=True)\ndef scaled(x): return {factor} * x\n"
CALLER = HEAD + "from callee import STEP, scaled\n@compiled\ndef total(x): return scaled(x) + STEP"


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def start(cache, tmp_path, monkeypatch):
    """Import two files afresh; give the result for 10, and whether it came from the cache."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def start(factor=2, step=1):
        (tmp_path / "callee.py").write_text(CALLEE.format(factor=factor, step=step))
        (tmp_path / "caller.py").write_text(CALLER)
        importlib.invalidate_caches()
        total = importlib.import_module("caller").total
        result = total(10)
        del sys.modules["caller"], sys.modules["callee"]
        return result, bool(total.stats.cache_hits)

    return start


def test_the_second_start_is_prepared(start):
    assert not compile_cache.is_prepared()
    assert start() == (21, False)
    assert compile_cache.is_prepared()
    assert start() == (21, True)


def test_a_change_in_another_file_reaches_the_caller(start):
    start()
    assert start(factor=3) == (31, False)
    assert start(factor=3, step=5) == (35, False)


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda whole: whole[:-9], lambda whole: whole[:900] + bytes(99) + whole[999:]],
    ids=["emptied", "cut", "overwritten"],
)
def test_a_damaged_cache_mends_itself(start, cache, damage):
    start()
    for entry in cache.rglob("*.bin"):
        entry.write_bytes(damage(entry.read_bytes()))
    assert [start(), start()] == [(21, False), (21, True)]


def test_a_cache_that_cannot_be_written_costs_only_time(start, cache):
    cache.touch()
    assert [start(), start()] == [(21, False), (21, False)]
    assert not compile_cache.is_prepared()


def test_the_next_folder_serves_where_the_first_cannot(start, cache, monkeypatch):
    cache.touch()
    monkeypatch.setattr(compile_cache, "_folders", lambda: [cache, cache.with_name("spare")])
    assert [start(), start()] == [(21, False), (21, True)]


def test_recognition_runs_as_plain_python_for_a_debugger():
    program = """
from kinegest import Gesture, GestureSettings, train
from kinegest.synthetic import Script, gesture_take, pose_take
push = Gesture("push", [gesture_take("push")], GestureSettings(ready="push"))
pose = Gesture("up", [pose_take("hands_up")], GestureSettings(pose=True))
take = Script(seed=4).stand(0.3).gesture("push").take()
print(*(each.label for each in train([push, pose]).spot(take)))
"""
    plain = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    assert subprocess.check_output([sys.executable, "-c", program], env=plain).split() == [b"push"]
