"""Synthetic depth pictures of a skeleton made of balls, before a wall and over a floor."""

import numpy as np

from kinegest.skeleton import Joint

FOCAL_PX, WIDTH, HEIGHT = 525, 640, 480
_SIDE = [
    ("SHOULDER", "HIP", 0.07),
    ("SHOULDER", "ELBOW", 0.045),
    ("ELBOW", "WRIST", 0.035),
    ("WRIST", "HAND", 0.04),
    ("HIP", "KNEE", 0.06),
    ("KNEE", "ANKLE", 0.045),
    ("ANKLE", "FOOT", 0.035),
]
BONES = [
    (Joint.SPINE_BASE, Joint.SPINE_SHOULDER, 0.09),
    (Joint.SHOULDER_LEFT, Joint.SHOULDER_RIGHT, 0.06),
    (Joint.HEAD, Joint.HEAD, 0.1),
    *(
        (Joint[f"{first}_{side}"], Joint[f"{last}_{side}"], radius_m)
        for first, last, radius_m in _SIDE
        for side in ("LEFT", "RIGHT")
    ),
]


def pixels_of(points):
    """The picture is not mirrored, so the user's right, which is +x, is on its left."""
    return np.array([WIDTH, HEIGHT]) / 2 - points[:, :2] / points[:, 2:] * FOCAL_PX


def room(up=(0, 1, 0), height_m=1.0, wall_m=4.5):
    """In metres. `up` is the floor's normal as the sensor sees it."""
    rows, columns = np.mgrid[:HEIGHT, :WIDTH]
    rays = np.stack([WIDTH / 2 - columns, HEIGHT / 2 - rows, np.full(rows.shape, FOCAL_PX)], -1)
    falls = -(rays / FOCAL_PX) @ up
    return np.minimum(wall_m, height_m / np.maximum(falls, 1e-6))


def with_body(room_m, points):
    depth = room_m.copy()
    for first, last, radius_m in BONES:
        centres = np.linspace(points[first], points[last], 12)
        for (x, y), distance in zip(pixels_of(centres), centres[:, 2], strict=True):
            radius = radius_m * FOCAL_PX / distance
            top, left = max(0, int(y - radius)), max(0, int(x - radius))
            patch = depth[top : max(0, int(y + radius) + 1), left : max(0, int(x + radius) + 1)]
            rows, columns = np.ogrid[top : top + patch.shape[0], left : left + patch.shape[1]]
            bulge = 1 - ((columns - x) ** 2 + (rows - y) ** 2) / radius**2
            surface = distance - radius_m * np.sqrt(np.maximum(bulge, 0))
            np.minimum(patch, surface, out=patch, where=bulge > 0)
    return depth


def millimetres(depth_m):
    return (depth_m * 1000).round().astype(np.uint16)
