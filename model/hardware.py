"""Chooses the device and the number type."""

import torch

from model.errors import InputError


def choose_device(name: str = "auto") -> torch.device:
    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name == "auto":
        return torch.device(next(device for device, found in available.items() if found))
    if not available.get(name):
        raise InputError(f"This computer has no {name} device that PyTorch can use. Try --device auto.")
    return torch.device(name)


def bfloat16_is_faster(device: torch.device) -> bool:
    """Only with instructions made for it: a CPU that emulates bfloat16 is four times slower than in float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
