"""Threads, other processes, memory and the exit."""

import linecache
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import SIZE, as_loader, noise, run_python

import vkfx

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc, or builds a loader")


def test_threads_share_a_chain():
    chain = vkfx.Chain("flip")
    images = [noise(SIZE[0] + seed % 3, SIZE[1], 3, seed=seed) for seed in range(48)]
    with ThreadPoolExecutor(6) as pool:
        for image, result in zip(images, pool.map(chain, images), strict=True):
            assert_array_equal(result, image[:, ::-1])


def test_other_threads_run_while_the_device_works():
    seen, stop, interval = [], threading.Event(), sys.getswitchinterval()
    caller = threading.get_ident()

    def watch():
        while not stop.wait(0.001):
            frame = sys._current_frames()[caller]
            seen.append((frame.f_code.co_filename, frame.f_lineno))

    # Now the watcher runs only if the caller lets go of the GIL.
    sys.setswitchinterval(1000)
    watcher = threading.Thread(target=watch)
    try:
        watcher.start()
        vkfx.flip(noise(2000, 5, 7, 4))
    finally:
        stop.set()
        sys.setswitchinterval(interval)
        watcher.join()
    assert any("native.run(" in linecache.getline(*place) for place in seen)


def test_a_released_device_opens_again_with_no_history():
    chain = vkfx.Effect("auto-exposure", adaptation=3600)
    for frame, light in enumerate([0.045, 0.72]):
        result = chain(np.full((*SIZE, 3), light, "float32"), frame=frame)
        assert_allclose(result, 0.18, rtol=0.05)
        vkfx.release()


def test_an_exit_handler_can_join_a_thread_that_keeps_calling():
    script = """
        import atexit, threading
        atexit.register(lambda: worker.join())
        import numpy, vkfx
        def work_for_ever():
            while True:
                vkfx.flip(numpy.zeros((9, 9), "uint8"))
                started.set()
        started, worker = threading.Event(), threading.Thread(target=work_for_ever, daemon=True)
        worker.start()
        started.wait()
        print("exiting")
    """
    assert run_python(script, VKFX_VALIDATE="0") == "exiting\n"


@pytest.mark.parametrize(
    "method, is_parent_busy", [("fork", False), ("fork", True), ("spawn", True)]
)
def test_workers(method, is_parent_busy):
    script = """
        import multiprocessing, sys, threading, numpy, vkfx
        from concurrent.futures import ProcessPoolExecutor
        images = list(numpy.random.default_rng(0).random((4, 27, 38, 4), "float32"))
        chain = vkfx.Effect("flip", axis="vertical")
        def work_for_ever():
            while True:
                chain(images[0])
        if sys.argv[2] == "True":
            chain(images[0])
            threading.Thread(target=work_for_ever, daemon=True).start()
        with ProcessPoolExecutor(2, multiprocessing.get_context(sys.argv[1])) as pool:
            results = list(pool.map(chain, images))
        assert numpy.array_equal(results, numpy.flip(images, 1))
        assert numpy.array_equal(chain(images[0]), results[0])
    """
    run_python(script, method, str(is_parent_busy), VKFX_VALIDATE="0")


@on_linux
def test_a_parent_can_work_between_forks():
    """A data loader forks in every epoch. NVIDIA's driver allows only 30 plain loads."""
    script = """
        import os, numpy, vkfx
        image = numpy.arange(12, dtype="float32").reshape(2, 6)
        works = lambda: numpy.array_equal(vkfx.flip(image), image[:, ::-1])
        for epoch in range(40):
            has_work = epoch in (0, 1, 2, 39)
            assert works() if has_work else vkfx.devices()
            if os.fork() == 0:
                inherits_driver = "libvulkan" in open("/proc/self/maps").read()
                os._exit(inherits_driver or (has_work and not works()))
            assert os.wait()[1] == 0
    """
    run_python(script, VKFX_VALIDATE="0")


@on_linux
@pytest.mark.parametrize("earlier_uses", [0, 2])
def test_a_thread_can_outlive_the_driver_that_it_used(earlier_uses, tmp_path):
    as_loader("fake_egl.c", tmp_path)
    libraries = f"{tmp_path}:{os.environ.get('LD_LIBRARY_PATH', tmp_path)}"
    script = """
        import os, sys, numpy, vkfx
        from concurrent.futures import ThreadPoolExecutor
        def use():
            vkfx.flip(numpy.zeros((9, 9), "uint8"))
        with ThreadPoolExecutor(1) as pool:
            for job in [vkfx.devices, use, vkfx.release] * int(sys.argv[1]) + [use]:
                pool.submit(job).result()
            if os.fork() == 0:
                os._exit(0)
    """
    run_python(script, str(earlier_uses), VKFX_VALIDATE="0", LD_LIBRARY_PATH=libraries)


@on_linux
def test_memory_is_flat_over_ten_thousand_calls():
    script = """
        import mmap, numpy, vkfx
        images = [numpy.zeros((5, width, 4), "float32") for width in (6, 7, 9)]
        def resident_after(calls):
            for call in range(calls):
                vkfx.vignette(images[call % 3], intensity=call / calls)
            return int(open("/proc/self/statm").read().split()[1]) * mmap.PAGESIZE
        before = resident_after(500)
        print(resident_after(10_000) - before)
    """
    assert int(run_python(script, VKFX_VALIDATE="0")) < 1 << 20
