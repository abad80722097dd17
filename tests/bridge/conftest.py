import pytest

import framework as fw


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    return request.param if request.param == "cpu" else request.getfixturevalue("gpu")


@pytest.fixture
def gpu():
    import torch

    if not torch.cuda.is_available() or "cuda" not in fw.available_backends():
        pytest.skip("needs an NVIDIA GPU, with CuPy and PyTorch for it")
    return "cuda"


@pytest.fixture(autouse=True)
def fresh_torch():
    import torch

    torch.manual_seed(0)
    yield
    torch.compiler.reset()
