"""Where torch computes."""

from amrpipe.config.machine import usable_cores
from amrpipe.errors import ConfigError


def choose_device(name: str = "auto", threads: int | None = None) -> str:
    """Check a device's name, and hold torch to the machine's cores whatever was asked."""
    import torch

    torch.set_num_threads(max(1, min(threads or torch.get_num_threads(), usable_cores())))
    if name == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    kind, _, number = name.partition(":")
    if name != "cpu" and not (kind == "cuda" and (number or "0").isdigit()):
        raise ConfigError(f"Unknown device {name!r}: use auto, cpu, cuda or cuda:N.")
    if kind == "cuda" and int(number or 0) >= torch.cuda.device_count():
        raise ConfigError(f"Torch finds no device {name!r} here. Use cpu or auto.")
    return name
