from types import SimpleNamespace

T = SimpleNamespace(
    rows=36, min_step=0.025, factor=0.038, cap=1.0, power=1.5, size=0.3, speed=0.5, hold=0.1, rest=0.29,
    rival=0.08, overlap=0.15, gain=2.0, place=0.0, stray=0.0, slip=0.3, smooth=0.09, wpow=0.5, dirw=0.5, band=3,
    name=1, wind=1.0, proposals=4, maxcost=0.7, near=1.0,
)
