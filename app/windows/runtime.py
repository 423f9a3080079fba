"""Python for Windows and the locked wheels in one folder, less what Kinegest never loads."""

import re
import shutil
import subprocess
from collections.abc import Iterable
from os import environ
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PYTHON = "3.11"
"""The launcher and the installer name its DLL too."""

FROM_CONDA = [
    *("python.exe", "pythonw.exe", "python3.dll", "python311.dll", "zlib.dll", "DLLs", "Lib"),
    # Microsoft's C++ runtime. The rest of the C runtime is a part of Windows 10.
    *("vcruntime140.dll", "vcruntime140_1.dll", "concrt140.dll"),
    *("msvcp140.dll", "msvcp140_1.dll", "msvcp140_2.dll"),
]
FOR_MODULES = ["ffi-*.dll", "lib*.dll", "sqlite3.dll"]
UNUSED_OF_PYTHON = [
    *(f"Lib/{name}" for name in ("**/test", "idlelib", "tkinter", "turtle*", "ensurepip", "venv")),
    *(f"Lib/{name}" for name in ("lib2to3", "distutils", "pydoc_data", "msilib", "site-packages")),
    *(f"DLLs/{name}" for name in ("*test*", "xx*", "_tkinter.pyd", "_msi.pyd", "*.ico")),
    "**/__pycache__",
]

UNUSED_PACKAGES = ["sounddevice", "cffi", "pycparser"]
"""MediaPipe asks for these, to record sound."""
UNUSED_OF_PACKAGES = [
    *("bin", ".lock", "**/tests", "**/test", "pyqtgraph/examples", "pyqtgraph/icons/peegee"),
    *(f"**/*.{kind}" for kind in ("pyi", "pyx", "pxd", "pxi", "tp", "h", "c", "cpp", "lib", "a")),
    *(f"mediapipe/modules/{model}*/*.tflite" for model in ("face_landmark", "iris", "selfie")),
    "mediapipe/modules/face_detection/*full_range*.tflite",
    *("cv2/data/*.xml", "PIL/_avif.*", "pygments/lexers/[!_]*.py", "fontTools/*Lib"),
    *("numpy/distutils", "numpy/core/_simd.*", "matplotlib/mpl-data/sample_data"),
    "numba/np/ufunc/tbbpool.*",
    # Older copies of the C++ runtime: the first to be loaded would serve every library.
    "shiboken6/*140*.dll",
]
UNUSED_UNLESS_NAMED = [
    *(f"scipy.{name}" for name in ("datasets", "io", "odr", "signal")),
    *(f"sklearn.{name}" for name in ("cluster", "datasets", "ensemble")),
]
QT_FOR_PYQTGRAPH = {"Svg", "OpenGL", "OpenGLWidgets"}
QT_PLUGINS = [
    *("platforms/qwindows", "styles/qmodernwindowsstyle", "iconengines/qsvgicon"),
    *(f"imageformats/q{kind}" for kind in ("svg", "ico", "gif", "jpeg")),
]


def fetch_python(conda: Path) -> None:
    subprocess.run(
        [
            *("micromamba", "create", "--quiet", "--yes", "--prefix", conda),
            *("--platform", "win-64", "--override-channels", "--channel", "conda-forge"),
            f"python={PYTHON}",
        ],
        env=environ | {"CONDA_OVERRIDE_WIN": "10"},
        check=True,
    )


def copy_python(conda: Path, runtime: Path) -> None:
    runtime.mkdir(parents=True)
    for name in FROM_CONDA:
        (shutil.copytree if (conda / name).is_dir() else shutil.copy)(conda / name, runtime / name)
    for library in _matches(conda / "Library" / "bin", FOR_MODULES):
        shutil.copy(library, runtime / "DLLs")
    _remove(_matches(runtime, UNUSED_OF_PYTHON))
    # With this file Python heeds no PYTHONPATH, registry or packages of another Python.
    (runtime / "python311._pth").write_text("Lib\nDLLs\nLib\\site-packages\n")


def install_packages(packages: Path) -> None:
    locked = subprocess.check_output(
        [
            *("uv", "export", "--quiet", "--locked", "--no-dev", "--all-extras"),
            *(f"--no-emit-package={name}" for name in [*UNUSED_PACKAGES, "kinegest"]),
        ],
        cwd=CHECKOUT,
    )
    _install(packages, "--no-build", "--requirements", "-", given=locked)


def install_kinegest(packages: Path) -> None:
    _install(packages, "--reinstall", CHECKOUT)
    (about,) = packages.glob("kinegest-*.dist-info")
    # These name the machine that builds.
    _remove(_matches(about, ["direct_url.json", "uv_*.json"]))
    # `find_launcher` looks here.
    record = (about / "RECORD").read_text("utf-8")
    (about / "RECORD").unlink()
    record = re.sub(r"(?m)^bin/(kinegest[\w-]*).*", r"../../../bin/\1.exe,,", record)
    (about / "RECORD").write_text(record, "utf-8")


def trim(packages: Path) -> None:
    source = "".join(file.read_text("utf-8") for file in packages.glob("kinegest*/**/*.py"))
    unnamed = [name.replace(".", "/") for name in UNUSED_UNLESS_NAMED if name not in source]
    _remove(_matches(packages, [*UNUSED_OF_PACKAGES, *unnamed]))
    _trim_qt(packages / "PySide6", QT_FOR_PYQTGRAPH.union(re.findall(r"PySide6\.Qt(\w+)", source)))


def compile_bytecode(runtime: Path) -> None:
    """Not checked against the source's date, which copying may change."""
    subprocess.run(
        [
            *("uv", "run", "--quiet", "--no-project", "--python", PYTHON, "python", "-E"),
            *("-m", "compileall", "-q", "-j0", "--invalidation-mode", "unchecked-hash"),
            # These are not valid Python as they stand: Kinegest reads their source.
            *("-x", "pykinect2/PyKinect", "-s", runtime, runtime / "Lib"),
        ],
        check=True,
    )


def _install(packages: Path, *what: object, given: bytes | None = None) -> None:
    subprocess.run(
        [
            *("uv", "pip", "install", "--quiet", "--no-deps", "--target", packages),
            *("--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON),
            *map(str, what),
        ],
        input=given,
        check=True,
    )


def _trim_qt(qt: Path, modules: set[str]) -> None:
    kept = {
        *_matches(qt, ["*.py", "support/*.py", "pyside6.abi3.dll"]),
        *(qt / name for module in modules for name in (f"Qt{module}.pyd", f"Qt6{module}.dll")),
        *(qt / "plugins" / f"{plugin}.dll" for plugin in QT_PLUGINS),
    }
    _remove(set(qt.rglob("*")) - kept - {folder for file in kept for folder in file.parents})


def _matches(folder: Path, patterns: Iterable[str]) -> list[Path]:
    return [path for pattern in patterns for path in folder.glob(pattern)]


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
