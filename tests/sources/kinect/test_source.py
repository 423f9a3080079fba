"""The source's statuses and deadlines, on a simulated clock. tests/wine has the real binding."""

import itertools
import sys
from dataclasses import dataclass, field

import pytest

from kinegest.errors import SourceError
from kinegest.sources import open_source
from kinegest.sources.base import SourceState, SourceStatus
from kinegest.sources.kinect import KinectSource, connection, runtime_installed, statuses
from kinegest.sources.kinect import source as source_module
from kinegest.sources.kinect.model import SensorFault, SensorFrame
from kinegest.sources.kinect.v2 import KinectV2
from kinegest.sources.opening import source_title

NO_RUNTIME = SourceStatus(SourceState.NO_RUNTIME, "Install it.")
NO_SENSOR = SourceStatus(SourceState.NO_SENSOR, KinectV2.no_sensor)
SILENT = SourceStatus(SourceState.LOST, KinectV2.silent, "silent")
RESTARTING = SourceStatus(SourceState.LOST, KinectV2.breaks_off, "restarting")


@dataclass
class World(KinectV2):
    """Stands for the `time` module, the model and the sensor."""

    now: float = 100.0
    installed: bool = True
    available: bool = True
    sending: bool = True
    stuck: bool = False
    ticks: int = 0
    calls: list = field(default_factory=list)

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def connect(self):
        if not self.installed:
            raise SensorFault(NO_RUNTIME.state, NO_RUNTIME.advice)
        self.calls.append("open")
        return self

    def is_available(self):
        return self.available

    def wait(self, timeout_s):
        self.now += timeout_s
        if not (self.available and self.sending):
            return None
        self.ticks += 0 if self.stuck else 333_333
        return SensorFrame(self.ticks, (0.0, 1.0, 0.0), ())

    def watch_hands(self, body_ids, in_view):
        pass

    def close(self):
        self.calls.append("close")


@pytest.fixture
def world(monkeypatch):
    world = World()
    monkeypatch.setattr(source_module, "time", world)
    monkeypatch.setattr(connection, "time", world)
    return world


def statuses_over(seconds, source, world):
    seen, end = [], world.now + seconds
    while world.now < end:
        source.read(0.05)
        seen.append(source.status)
    return [status for status, _ in itertools.groupby(seen)]


@pytest.mark.parametrize(
    ("streamed_before", "fault", "status"),
    [
        (False, {"installed": False}, NO_RUNTIME),
        (False, {"available": False}, NO_SENSOR),
        (False, {"sending": False}, SILENT),
        (True, {"available": False}, statuses.UNPLUGGED),
        (True, {"sending": False}, SILENT),
        (True, {"stuck": True}, SILENT),
    ],
)
def test_each_fault_is_named_in_time_stays_named_and_passes(world, streamed_before, fault, status):
    source = KinectSource([world])
    if streamed_before:
        assert statuses_over(1, source, world) == [statuses.STREAMING]
    vars(world).update(fault)
    assert statuses_over(4.5 if streamed_before else 10.5, source, world)[-1] == status
    assert statuses_over(60, source, world) == [status]
    vars(world).update({name: not value for name, value in fault.items()})
    assert statuses_over(1.5, source, world)[-1] == statuses.STREAMING


def test_a_slow_start_and_the_stall_after_it_are_no_fault(world):
    source = KinectSource([world])
    world.available = False
    assert statuses_over(9.5, source, world) == [statuses.STARTING, statuses.SLOW_START]
    world.available = True
    statuses_over(0.5, source, world)
    world.sending = False
    assert statuses_over(2.5, source, world) == [statuses.STREAMING]


def test_a_replugged_sensor_is_given_time_to_start(world):
    source = KinectSource([world])
    world.available = world.sending = False
    statuses_over(14, source, world)
    world.available = True
    assert statuses_over(3, source, world) == [statuses.STARTING]
    assert world.calls == ["open"]


@pytest.mark.parametrize(("run_s", "status"), [(12, RESTARTING), (60, statuses.UNPLUGGED)])
def test_a_sensor_that_is_soon_lost_again_is_said_to_restart(world, run_s, status):
    source = KinectSource([world])
    outages = []
    for _ in range(3):
        world.available = world.sending = True
        statuses_over(run_s, source, world)
        world.available = world.sending = False
        outages.append(statuses_over(3, source, world)[-1])
    assert outages == [statuses.UNPLUGGED, status, status]
    assert statuses_over(30, source, world)[-1] == statuses.UNPLUGGED


def test_a_long_silence_gets_a_new_connection_and_closing_twice_is_safe(world):
    source = KinectSource([world])
    world.sending = False
    statuses_over(20, source, world)
    source.close()
    source.close()
    assert world.calls == ["open", "close", "open", "close"]


def test_an_outage_shows_in_the_times_though_the_sensors_clock_stood_still(world):
    source = KinectSource([world])
    assert source.read(0.05).time == 0
    world.available = False
    statuses_over(5, source, world)
    world.available = True
    assert source.read(0.05).time == pytest.approx(5, abs=0.2)


def test_of_two_sensors_the_first_model_is_taken_though_it_is_slower(world):
    source = KinectSource([world, other := World()])
    world.available = False
    statuses_over(3, source, world)
    world.available = True
    assert statuses_over(1, source, world) == [statuses.STREAMING]
    assert other.calls == []


def test_a_runtime_without_a_sensor_gives_way_and_is_closed(world):
    source = KinectSource([World(installed=False), world, other := World()])
    world.available = False
    while source.read(0.05) is None:
        assert source.status.state is SourceState.WAITING
    assert world.now < 105
    assert (world.calls, other.calls) == (["open", "close"], ["open"])


def test_with_no_runtime_at_all_each_is_named(world):
    source = KinectSource([World(installed=False), World(installed=False)])
    assert statuses_over(3, source, world) == [statuses.NO_RUNTIME]


@pytest.mark.parametrize(
    ("spec", "in_menu", "in_report"),
    [
        ("kinect:V1", "Kinect v1", "Kinect v1"),
        ("kinect:v1:Seated", "Kinect v1, seated", "Kinect v1 (seated)"),
        ("kinect:v2", "Kinect v2", "Kinect v2"),
        ("kinect:azure", "Azure Kinect", "Azure Kinect (gpu)"),
        ("kinect:azure: lite : CUDA:1", "Azure Kinect or Femto", "Azure Kinect (cuda 1 lite)"),
    ],
)
def test_a_model_is_chosen_by_name(spec, in_menu, in_report):
    assert (source_title(spec), open_source(spec).title) == (in_menu, in_report)


@pytest.mark.parametrize("spec", ["kinect:v3", "kinect:v2:seated", "kinect:v1:cpu", "kinect::v1"])
def test_another_name_is_refused_with_the_choices(spec):
    with pytest.raises(SourceError, match="kinect:v1:seated, kinect:v2 or kinect:azure"):
        open_source(spec)


@pytest.mark.parametrize("spec", ["kinect", "kinect:v2"])
@pytest.mark.skipif(sys.platform == "win32", reason="Windows can have the runtime")
def test_other_systems_are_told_the_ways_round(spec):
    assert not runtime_installed()
    with pytest.raises(SourceError, match=r"only on Windows.*osc:PORT.*webcam.*libfreenect"):
        open_source(spec).read(0.05)
