"""Whatever is read gives a result or our own error, never another exception or a warning."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kinegest.errors import FileError
from kinegest.sources.osc_frames import FrameAssembler
from kinegest.sources.osc_packets import BadPacket, messages_in
from kinegest.storage.formats import read_recording, read_takes, take_from_csv, take_to_csv
from storage.samples import CLEAN_CSV, GRT, LNHG, NTU, body_messages, bundle, message, person

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

CROWD_CSV = """\
# units: mm
time,body_id,head_x,head_y,head_z,hand_left_state,head_tracking_state
0,72057594037931101,1,2,3,Open,2
0,5,1,2,3,3,Inferred
0.1,,,,,,
"""
FILES = {
    "clean.csv": CLEAN_CSV,
    "crowd.csv": CROWD_CSV,
    "joint-rows.csv": "At,joint,x,y,z\n1:00,Head,1,2,3\n1:00,Neck,1,1,3\n1:01,Head,2,2,3",
    "two-rows.csv": ";Head;;\nTicks;X (mm);Y (mm);Z (mm)\n0;1;2;3,5\n333333;1;2;3\n",
    "no-header.csv": "".join(f"{40 * row}{',1,2,3' * 20}\n" for row in range(3)),
    "declared.csv": "# columns: time_ms, x, y, z\n0,1,2,3\n40,1,2,3\n",
    "flat.csv": "LSho_x,LSho_y,LSho_c,RSho_x,RSho_y,RElb_x,RElb_y\n70,20,1,50,20,45,40\n",
    "markers.trc": "DataRate\tUnits\n30\tmm\nTime\tRWRA\t\t\n\tX1\tY1\tZ1\n0\t1\t2\t3\n",
    "lnhg.csv": LNHG,
    "mouse.grt": GRT,
    "S001C001P001R001A001.skeleton": NTU,
}
PIECES = [b"", b"nan", b"inf", b"-", b"1e308", b"9" * 30, b"0", b"\xff", b"\0", "²".encode()]
PIECES += [bytes([mark]) for mark in b',;"\n\r#. \t(/']


@st.composite
def damaged(draw, content):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(content)))
        end = start + draw(st.sampled_from([0, 1, 2, 4, 30, len(content)]))
        piece = draw(st.sampled_from(PIECES) | st.binary(max_size=4))
        content = content[:start] + piece + content[end:]
    return content


def check_file(path):
    with suppress(FileError):
        assert all(read_takes(path).values())
    try:
        recording = read_recording(path)
    except FileError as error:
        assert path.name in str(error)
        assert "\n" not in str(error)
        return
    assert np.isfinite([frame.time for frame in recording.frames()]).all()
    assert np.isfinite(recording.duration_s)
    assert len(recording.take()) == len(recording) > 0


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=150)
@given(data=st.data())
def test_a_damaged_file(saved, name, data):
    check_file(saved(data.draw(damaged(FILES[name].encode())), name))


@given(st.binary())
def test_any_bytes_as_a_stored_take(content):
    with suppress(FileError):
        assert take_to_csv(take_from_csv(content, "take"))


PARTS = [message(address, *arguments) for address, arguments in body_messages(person())]
PACKETS = [*PARTS[:2], *PARTS[-2:], bundle(*PARTS[-3:]), message("/wek/inputs", 1.0, 2.0, 3.0)]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PACKETS) | st.sampled_from(PACKETS).flatmap(damaged)))
def test_damaged_packets(packets):
    assembler = FrameAssembler()
    frames = []
    for index, packet in enumerate(packets):
        with suppress(BadPacket):
            frames += [assembler.push(part, index / 10) for part in messages_in(packet)]
    for frame in filter(None, frames):
        assert not any(np.isinf(body.points).any() for body in frame.bodies)
