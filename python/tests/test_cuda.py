"""CUDA tensors, in each library that has a GPU here, and on a fake driver that needs none."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import fake_cuda
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import DTYPES, SIZE, as_loader, gaussian, noise

import vkfx

IS_FAKE = "VKFX_FAKE_CUDA" in os.environ


def needs(name):
    module = pytest.importorskip(name)
    if not (module.default_backend() == "gpu" if name == "jax" else module.cuda.is_available()):
        pytest.skip(f"{name} has no GPU")
    return module


@pytest.fixture(params=["fake"] if IS_FAKE else ["torch", "cupy", "jax"])
def gpu(request):
    if request.param == "fake":
        return SimpleNamespace(put=fake_cuda.Array, get=lambda it: it.host)
    module = needs(request.param)
    if request.param == "torch":
        return SimpleNamespace(
            put=lambda it: module.from_numpy(it).cuda(), get=lambda it: it.cpu().numpy()
        )
    if request.param == "cupy":
        return SimpleNamespace(put=module.asarray, get=module.asnumpy)
    return SimpleNamespace(put=module.device_put, get=np.asarray)


@pytest.mark.skipif(IS_FAKE or sys.platform != "linux", reason="it starts the fake's tests")
def test_on_the_fake_driver(tmp_path):
    if not any("llvmpipe" in name for name in vkfx.devices()):
        pytest.skip("it needs lavapipe")
    (tmp_path / "libcuda.so.1").symlink_to(as_loader("fake_cuda.c", tmp_path))
    environment = os.environ | {"VKFX_FAKE_CUDA": "1", "LD_LIBRARY_PATH": str(tmp_path)}
    words = [sys.executable, "-m", "pytest", "-q", "--tb=short", __file__, "-k", "fake"]
    subprocess.run(words, env=environment, check=True)


# Only the first is an image as it lies in memory.
@pytest.mark.parametrize("shape", [(27, 192, 4), (*SIZE, 4), (3, *SIZE), SIZE, (70, 3, 5, 7)])
@pytest.mark.parametrize("dtype", DTYPES)
def test_a_tensor_gives_what_an_array_does(gpu, shape, dtype):
    image = noise(*shape, dtype=dtype)
    tensor = gpu.put(image)
    result = vkfx.flip(tensor)
    assert type(result) is type(tensor) and result.device == tensor.device
    assert_array_equal(gpu.get(result), vkfx.flip(image), strict=True)
    assert_array_equal(gpu.get(tensor), image)


@pytest.mark.parametrize("sigma", [1, 8])
def test_the_blur_is_scipys(gpu, sigma):
    image = noise(99, 144, 4)
    assert_allclose(
        gpu.get(vkfx.blur(gpu.put(image), sigma=sigma)), gaussian(image, sigma), atol=0.003
    )


@pytest.mark.parametrize("index", [np.s_[3:-2, 5:-7], np.s_[::5, ::7], np.s_[..., 1]])
def test_views(gpu, index):
    image = noise(*SIZE, 3)
    assert_array_equal(gpu.get(vkfx.flip(gpu.put(image)[index])), image[index][:, ::-1])


def test_results_outlive_later_calls_of_other_sizes(gpu):
    images = [noise(side, side + 2, 3, seed=i) for i, side in enumerate([9, 9, 700, 9, 50, 900])]
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(vkfx.flip, map(gpu.put, images)))
    vkfx.release()
    for image, result in zip(images, results, strict=True):
        assert_array_equal(gpu.get(result), image[:, ::-1])


@pytest.mark.parametrize("shape", [(999, 1024, 4), (3, 999, 999)])
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_flat_pictures_survive_a_gpus_compression(gpu, shape, dtype):
    # What one API writes compressed, the other must be able to read, and to overwrite.
    flat = np.full(shape, 255 if dtype == "uint8" else 1, dtype)
    for image in (flat, noise(*shape, dtype=dtype), flat * 0, flat):
        assert np.array_equal(gpu.get(vkfx.flip(gpu.put(image))), vkfx.flip(image))


def test_a_mask_may_be_on_the_card_or_on_the_host(gpu):
    image, mask = noise(*SIZE, 3), noise(*SIZE, seed=1)
    for given in (mask, gpu.put(mask)):
        result = vkfx.fill(gpu.put(image), color="#000000", mask=given)
        assert_allclose(gpu.get(result), image * (1 - mask[..., None]), atol=1e-3)
    with pytest.raises(ValueError, match="`mask` is on CUDA device 0, and `image` is not"):
        vkfx.fill(image, mask=gpu.put(mask))


def test_timings(gpu):
    assert vkfx.Effect("flip").timings(gpu.put(noise(*SIZE, 3))).total_us > 0


def test_pytorch_streams_keep_their_order():
    torch = needs("torch")
    streams, results = [torch.cuda.Stream(), torch.cuda.Stream(), torch.cuda.default_stream()], []
    vkfx.flip(torch.zeros(3, 999, 999, device="cuda"))
    for step in range(30):
        with torch.cuda.stream(streams[step % 3]):
            image = torch.zeros(3, 999, 999, device="cuda")
            torch.cuda._sleep(2_000_000)
            image += step
            results.append(vkfx.flip(image) + 1)
            image.fill_(-1)
    torch.cuda.synchronize()
    assert all((result == step + 1).all() for step, result in enumerate(results))


def test_pytorch_keeps_channels_last():
    torch = needs("torch")
    batch = torch.rand(2, 3, *SIZE, device="cuda").to(memory_format=torch.channels_last)
    result = vkfx.flip(batch)
    assert torch.equal(result, batch.flip(-1)) and result.stride() == batch.stride()


def test_a_cuda_graph_is_refused():
    torch = needs("torch")
    image = torch.rand(3, *SIZE, device="cuda")
    vkfx.flip(image)
    with torch.cuda.graph(torch.cuda.CUDAGraph()):
        doubled = image * 2
        with pytest.raises(RuntimeError, match="CUDA graph"):
            vkfx.flip(doubled)
    assert torch.equal(vkfx.flip(image), image.flip(-1))


def test_cupy_on_its_own_stream_with_negative_strides_and_another_librarys_mask():
    cupy, torch = needs("cupy"), needs("torch")
    with cupy.cuda.Stream(non_blocking=True):
        image = cupy.asarray(noise(999, 999, 3))[::-1, :, ::-1]
        result = vkfx.flip(image, mask=torch.ones(999, 999, device="cuda"))
        assert cupy.allclose(result, image[:, ::-1], atol=1e-6)
