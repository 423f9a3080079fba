"""The icon. The PNG and the ICO are renderings of `kinegest.svg`."""

from pathlib import Path

ICON_PNG = Path(__file__).with_name("kinegest.png")
ICON_ICO = ICON_PNG.with_suffix(".ico")
