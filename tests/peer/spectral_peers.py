"""PyTorch's spectra are complex, and ours are a real and an imaginary part."""

import torch


def rfft(x, **options):
    return torch.view_as_real(torch.fft.rfft(x, **options)).unbind(-1)


def irfft(real, imaginary, **options):
    return torch.fft.irfft(torch.complex(real, imaginary), **options)


def stft(x, **options):
    return torch.view_as_real(torch.stft(x, **options, return_complex=True)).unbind(-1)


def istft(real, imaginary, **options):
    return torch.istft(torch.complex(real, imaginary), **options)
