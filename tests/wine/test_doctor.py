from kinegest.sources.kinect import statuses
from kinegest.synthetic import still_take
from kinegest_app.doctor.findings import Verdict
from kinegest_app.doctor.sensor import check_source
from wine.stand_in import records_of


def test_a_working_kinect_passes(stand_in):
    stand_in.play(records_of(still_take(3).frames()))
    findings = check_source("kinect")
    assert [finding.check for finding in findings] == ["runtime", "sensor", "frame rate", "person"]
    assert {finding.verdict for finding in findings} == {Verdict.OK}


def test_an_unplugged_kinect_is_told_from_a_missing_runtime(stand_in):
    records = records_of(still_take(0).frames())
    records[["delay_ms", "unplugged"]][0] = 600_000, True
    stand_in.play(records)
    runtime, sensor, *_ = check_source("kinect")
    assert (runtime.verdict, sensor.verdict) == (Verdict.OK, Verdict.PROBLEM)
    assert sensor.detail == statuses.NO_SENSOR.advice
