import queue
import subprocess
import sys
from contextlib import closing
from functools import partial

import pytest

from control.actions.receivers import PATIENCE_S
from kinegest.control.actions.base import ActionError
from kinegest.control.bindings.disarm_key import DisarmKey


def test_two_chords_are_each_heard_though_no_application_takes_the_keys(virtual_display):
    heard = queue.Queue()
    disarm = DisarmKey(("ctrl", "shift", "1"), partial(heard.put, "disarm"))
    arm = DisarmKey(("alt", "f8"), partial(heard.put, "arm"))
    with closing(disarm), closing(arm):
        disarm.listen()
        arm.listen()
        for keys, name in [("ctrl+1 F8 Control_R+shift+1", "disarm"), ("shift+1 alt+F8", "arm")]:
            subprocess.run(["xdotool", "key", *keys.split()], check=True)
            assert heard.get(timeout=PATIENCE_S) == name
    assert heard.empty()


def test_on_macos_it_is_refused_with_the_way_round(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(ActionError, match=r"kinegest disarm.*switch"):
        DisarmKey(("f9",), print).listen()
