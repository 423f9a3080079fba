"""The cameras that are plugged in, by name. Listing them opens none."""

from collections import Counter
from typing import NamedTuple

BY_NAME = "name="
"""Marks a camera's name after `webcam:`, where other text is a video file."""


class Camera(NamedTuple):
    """`number` is OpenCV's, and changes as cameras come and go. `name` stays, and is unique."""

    name: str
    number: int

    @property
    def spec(self) -> str:
        return f"webcam:{BY_NAME}{self.name}"
