"""Chooses the device and the number type, and deals with memory that is freed or full."""

import ctypes
import platform
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from model.errors import DeviceError, InputError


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


def int8_is_faster(device: torch.device) -> bool:
    """For training. PyTorch's own integer product is quick only with AVX-512 VNNI."""
    return device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_vnni"))


def device_name(device: torch.device) -> str:
    if device.type == "cuda":
        return f"GPU ({torch.cuda.get_device_name(device)})"
    return "GPU (Apple Metal)" if device.type == "mps" else "CPU"


def hand_back_freed_memory() -> None:
    """glibc keeps what large, short-lived tensors used, which in loading a model comes to hundreds of megabytes."""
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def gpu_memory_explained() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        # Only CUDA's allocator has an error type for this. Metal, the CUDA driver and cuBLAS just say so.
        if not (isinstance(error, torch.OutOfMemoryError) or re.search("out of memory|ALLOC_FAILED", str(error))):
            raise
        raise DeviceError(
            "The GPU has run out of memory. Close other programs that use it, or start again with --device cpu. "
            "In training, a smaller --batch-size also helps."
        ) from error
