"""The webcam's process. Its arguments are `camera` and which, or `video`, a file and a speed."""

import sys

from kinegest.sources.webcam.serving import serve
from kinegest.sources.webcam.shots import camera_shots, video_shots

if __name__ == "__main__":
    match sys.argv[1:]:
        case ["camera", wanted]:
            serve(lambda: camera_shots(wanted))
        case ["video", path, speed]:
            serve(lambda: video_shots(path, float(speed)), live=False)
