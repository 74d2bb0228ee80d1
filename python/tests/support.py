import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
from scipy import ndimage

ROOT = Path(__file__).parents[2]
COMMAND = os.environ.get("VKFX", ROOT / "target/debug/vkfx")
DTYPES = ["uint8", "uint16", "float16", "float32"]
# Sides that are not powers of two spare lavapipe a second compilation.
SIZE = (27, 38)


def noise(*shape, dtype="float32", seed=0):
    values = np.random.default_rng(seed).random(shape)
    top = np.iinfo(dtype).max if np.dtype(dtype).kind == "u" else 1
    return (values * top).astype(dtype)


def gaussian(image, sigma):
    """SciPy's blur of the first two axes, in float64."""
    return ndimage.gaussian_filter(image.astype(float), sigma, truncate=6, axes=(0, 1))


def as_loader(source, folder):
    """Builds a C file of the tests as a folder's libvulkan.so.1, which knows the real one."""
    words = ["cc", "-print-file-name=libvulkan.so.1"]
    real = Path(subprocess.check_output(words, text=True).strip()).resolve()
    source, library = Path(__file__).with_name(source), folder / "libvulkan.so.1"
    words = ["cc", "-shared", "-fPIC", f'-DLOADER="{real}"', source, "-o", library]
    subprocess.run([*words, "-Wl,-soname,libvulkan.so.1"], check=True)
    return library


def run_python(script, *arguments, **environment):
    """Runs a script in a new interpreter, and returns what it prints."""
    words = [sys.executable, "-c", textwrap.dedent(script), *arguments]
    done = subprocess.run(
        words, env=os.environ | environment, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
