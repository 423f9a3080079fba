# Builds what is missing of the rig in $rig, and exports the environment that Wine runs in.
# Sourced by `run` from the top of the checkout.

export WINEPREFIX="$rig/prefix" WINEARCH=win64 WINEDEBUG=-all
# Wine names files in the host's encoding. Windows's own code page stays 1252.
export LC_ALL=C.UTF-8
# No Mono or Gecko download, no menu entries on the host, and Python's own C runtime.
export WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=;ucrtbase=n,b'
export WINEPATH="Z:$rig/python;Z:$rig/python/Library/bin"
export KINECT_STAND_INS="Z:$rig/stand-ins"
export WEBCAM_PACKAGES="Z:$rig/José"

install_wheels() {
    uv pip install --quiet --no-deps --target "${target:-$rig/python/Lib/site-packages}" \
        --python-platform x86_64-pc-windows-msvc --python-version 3.11 "$@"
}

# The window is tested on Linux, so Qt stays out, as do the linters.
wanted=$(uv export --quiet --frozen --no-header --no-annotate --no-emit-project --no-group camera \
    --no-emit-package={pyside6-essentials,shiboken6,pyqtgraph,pytest-qt,mypy,ruff,import-linter})
if [[ ! -f $rig/python/wheels.txt || $(<"$rig/python/wheels.txt") != "$wanted" ]]; then
    echo "Installing Python for Windows and the locked wheels in $rig"
    rm -rf "$rig/python"
    CONDA_OVERRIDE_WIN=10 micromamba create --quiet --yes --prefix "$rig/python" \
        --platform win-64 --override-channels --channel conda-forge python=3.11
    # Wine would take this folder for Lib, which differs only in case.
    rm -rf "$rig/python/lib"
    install_wheels --requirements - <<<"$wanted"
    echo "$wanted" >"$rig/python/wheels.txt"
fi
install_wheels --editable .

# What the pose model imports needs an older NumPy, so it lies apart, as under a user named José.
wanted=$(uv export --quiet --frozen --no-hashes --extra webcam |
    grep -E '^(mediapipe|numpy|opencv-contrib-python|cv2-enumerate-cameras|protobuf|absl-py|attrs|flatbuffers)==')
if [[ ! -f $rig/José/wheels.txt || $(<"$rig/José/wheels.txt") != "$wanted" ]]; then
    rm -rf "$rig/José"
    target=$rig/José install_wheels --requirements - <<<"$wanted"
    echo "$wanted" >"$rig/José/wheels.txt"
fi

tests/stand_ins/build "$rig/stand-ins" x86_64-w64-mingw32-gcc

if [[ ! -f $WINEPREFIX/ready ]]; then
    DISPLAY= wine winecfg -v win10 9>&-
    wineserver --wait
    touch "$WINEPREFIX/ready"
fi

# Compiled code for Windows stays out of the checkout. Set last: the host's Python, which builds
# the wheel above, would take these for relative paths.
export NUMBA_CACHE_DIR="Z:$rig/numba" PYTHONPYCACHEPREFIX="Z:$rig/bytecode"
