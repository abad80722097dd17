"""The examples against PyTorch, on the published weights. `make test-published` runs these."""

import numpy as np
import pytest

import framework as fw
from examples import gpt2, resnet

torch = pytest.importorskip("torch", reason="needs the torch extra")
pytestmark = [pytest.mark.peer, pytest.mark.download]

TEXT = "A tensor is a value, and nothing done to one changes another. In the morning, the baker"


def assert_logits_match(label, ours, theirs):
    assert ours.shape == theirs.shape
    error = np.abs(ours.numpy() - theirs.numpy()).max()
    print(f"\n{label}: logits up to {theirs.abs().max():.0f} differ by at most {error:.1e}")
    assert error < 1e-3


def resnet_in_torch(weights, x):
    functional = torch.nn.functional

    def stage(x, conv, norm, stride):
        filters = weights[f"{conv}.weight"]
        x = functional.conv2d(x, filters, None, stride, filters.shape[-1] // 2)
        parts = ("running_mean", "running_var", "weight", "bias")
        return functional.batch_norm(x, *(weights[f"{norm}.{part}"] for part in parts))

    x = functional.max_pool2d(stage(x, "conv1", "bn1", 2).relu(), 3, 2, 1)
    for block in (f"layer{layer}.{index}" for layer in (1, 2, 3, 4) for index in (0, 1)):
        halves = f"{block}.downsample.0.weight" in weights
        y = stage(x, f"{block}.conv1", f"{block}.bn1", 2 if halves else 1).relu()
        if halves:
            x = stage(x, f"{block}.downsample.0", f"{block}.downsample.1", 2)
        x = (x + stage(y, f"{block}.conv2", f"{block}.bn2", 1)).relu()
    return functional.linear(x.mean((2, 3)), weights["fc.weight"], weights["fc.bias"])


def test_resnet(backend):
    from matplotlib.cbook import get_sample_data
    from safetensors.torch import load_file

    portrait = resnet.load_image(get_sample_data("grace_hopper.jpg", asfileobj=False))
    fw.manual_seed(0)
    images = fw.cat([portrait, fw.randn(portrait.shape)])
    weights = load_file(resnet.download(resnet.WEIGHTS_REPO, "model.safetensors"))
    with fw.no_grad():
        logits = resnet.load_model()(images)
    theirs = resnet_in_torch(weights, torch.tensor(images.numpy()))
    assert_logits_match(f"ResNet-18 on {backend}", logits, theirs)
    likeliest = [resnet.load_labels()[str(n)] for n in logits[0].topk(5).indices.tolist()]
    assert "military uniform" in likeliest


def test_gpt2(backend):
    from transformers import AutoTokenizer, GPT2LMHeadModel

    prompt = AutoTokenizer.from_pretrained(gpt2.REPO).encode(TEXT)
    peer = GPT2LMHeadModel.from_pretrained(gpt2.REPO).eval()
    with torch.no_grad():
        theirs = peer(torch.tensor([prompt])).logits
        continued = peer.generate(torch.tensor([prompt]), max_new_tokens=10, do_sample=False)
    del peer

    model, tokens = gpt2.load_model().requires_grad_(False), fw.tensor([prompt])
    assert_logits_match(f"GPT-2 on {backend}", model(tokens), theirs)
    caches = model.new_caches()
    pieces = [model(piece, caches) for piece in tokens.split((len(prompt) - 6, 4, 1, 1), 1)]
    assert_logits_match(f"GPT-2 on {backend}, from the cache", fw.cat(pieces, 1), theirs)
    new = gpt2.generate(model, prompt, 10, gpt2.Sampler(temperature=0))
    assert [*prompt, *new] == continued[0].tolist()


def test_gpt2_in_bfloat16_strays_no_more_than_twice_as_far_as_in_pytorch(backend):
    from transformers import AutoTokenizer, GPT2LMHeadModel

    prompt = [AutoTokenizer.from_pretrained(gpt2.REPO).encode(TEXT)]
    peer = GPT2LMHeadModel.from_pretrained(gpt2.REPO).eval()
    with torch.no_grad():
        exact = peer(torch.tensor(prompt)).logits.numpy()
        theirs = peer.bfloat16()(torch.tensor(prompt)).logits.float().numpy()
    del peer
    logits = gpt2.load_model().requires_grad_(False).bfloat16()(fw.tensor(prompt))
    assert logits.dtype == "bfloat16"
    for name, measure in (("most", np.max), ("mean", np.mean)):
        own, peers = (measure(np.abs(x - exact)) for x in (logits.float().numpy(), theirs))
        print(f"\nGPT-2 in bfloat16 on {backend}, {name} error: {own:.2f}; PyTorch's {peers:.2f}")
        assert own <= 2 * peers
