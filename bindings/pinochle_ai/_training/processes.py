"""The processes that `torchrun` starts, on one machine or several, and the device of each."""

import os
from collections.abc import Callable
from datetime import timedelta
from typing import TypeVar

import torch
from torch import distributed

_LONGEST_WAIT = timedelta(hours=6)  # while the first process measures against a slow opponent
_T = TypeVar("_T")


def device_named(name: str) -> torch.device:
    """Plain `cuda` gives each process of a machine a GPU of its own."""
    try:
        device = torch.device(name)
    except RuntimeError:
        device = None
    if device is None or device.type not in ("cpu", "cuda"):
        raise ValueError(f"unknown device {name!r}; the devices are cpu, cuda and cuda:N")
    if device.type == "cpu":
        return device
    if not torch.cuda.is_available():
        raise ValueError("PyTorch finds no CUDA device here; train with --device cpu")
    if device.index is None:
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", "0")))
    elif int(os.environ.get("LOCAL_WORLD_SIZE", "1")) > 1:
        raise ValueError(f"several processes cannot share {name}; with --device cuda each gets its own")
    if device.index >= torch.cuda.device_count():
        raise ValueError(f"there is no {device}: PyTorch finds {torch.cuda.device_count()} here")
    torch.cuda.set_device(device)
    return device


def join(device: torch.device) -> tuple[int, int]:
    """This process's rank, and how many there are."""
    if not distributed.is_torchelastic_launched():
        return 0, 1
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo", timeout=_LONGEST_WAIT)
    return distributed.get_rank(), distributed.get_world_size()


def leave() -> None:
    if distributed.is_initialized():
        distributed.destroy_process_group()


def from_first(find: Callable[[], _T]) -> _T:
    """What `find` gives or raises in the first process, whose disk alone has the run's files."""
    if not distributed.is_initialized():
        return find()
    found: list[_T | Exception | None] = [None]
    if distributed.get_rank() == 0:
        try:
            found = [find()]
        except (OSError, ValueError) as error:
            found = [error]
    distributed.broadcast_object_list(found)
    if isinstance(found[0], Exception):
        raise found[0]
    return found[0]  # type: ignore[return-value]
