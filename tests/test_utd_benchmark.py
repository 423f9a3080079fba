"""The one benchmark that a reader can rerun works on files in UTD-MHAD's published layout."""

import runpy

from scipy.io import savemat

from kinegest.synthetic import Script, still_take
from manual import ROOT


def test_it_counts_what_is_found_and_what_is_silent(tmp_path, monkeypatch, capsys):
    benchmark = runpy.run_path(str(ROOT / "benchmarks" / "utd_mhad.py"))
    for number in range(4):
        swipe = Script(seed=number).stand(0.3).gesture("swipe_left").stand(0.3).take()
        # Action 4 is a clap, which must be silent. One of its takes is a swipe, which is not.
        for action, take in ((1, swipe), (4, still_take(1, seed=number) if number else swipe)):
            points = take.points[:, benchmark["JOINTS"]].transpose(1, 2, 0)
            savemat(tmp_path / f"a{action}_s1_t{number + 1}_skeleton.mat", {"d_skel": points})
    monkeypatch.setattr("sys.argv", ["utd_mhad.py", str(tmp_path)])
    benchmark["main"]()
    assert capsys.readouterr().out.count("found 4 of 4 (100.0%), silent 3 of 4 (75.0%)") == 2
