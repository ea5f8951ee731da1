"""A checkpoint folder: `config.json`, and the adapters and the decoder in `weights.safetensors`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from model.checkpoint_files import FORMAT, read_settings, write_settings
from model.confidence import UNCALIBRATED, Evidence
from model.errors import InputError
from model.network.config import Config
from model.network.network import Network
from model.pretrained import Progress, fetch_encoder


@dataclass
class Checkpoint:
    name: str
    network: Network
    recipes: list[dict[str, Any]] = field(default_factory=list)  # the training runs that made it, in order
    calibration: Evidence = field(default_factory=UNCALIBRATED.copy)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        weights = {
            key: tensor.to("cpu", torch.float16).contiguous() for key, tensor in own_weights(self.network).items()
        }
        (folder / "weights.safetensors").write_bytes(save(weights))
        rows = {name: list(vectors.descriptions) for name, vectors in self.network.named_vectors().items()}
        settings = {"format": FORMAT, "name": self.name, "network": asdict(self.network.config)}
        settings |= {"recipes": self.recipes, "rows": rows}
        write_settings(folder, settings | {"calibration": {"sets": [], "weights": self.calibration}})

    @staticmethod
    def load(folder: Path, progress: Progress | None = None, own_formulas: Sequence[str] = ()) -> "Checkpoint":
        """`own_formulas` are added to those that it knows."""
        settings = read_settings(folder)
        config = Config(**settings["network"])
        config = replace(config, own_formulas=tuple(dict.fromkeys([*config.own_formulas, *own_formulas])))
        try:
            weights = load_file(folder / "weights.safetensors")
        except SafetensorError as error:
            raise InputError(f"The weights in {folder} are damaged.") from error
        network = Network(config, fetch_encoder(config.encoder, progress)).eval()
        for name, vectors in network.named_vectors().items():
            readings, offsets = f"{name}.readings", f"{name}.offsets"
            weights[readings], weights[offsets] = vectors.aligned(
                settings["rows"][name], weights[readings], weights[offsets], network.encoder.read
            )
        if weights.keys() != own_weights(network).keys():
            raise InputError(f"The weights in {folder} do not belong to the network that its config.json describes.")
        network.load_state_dict(weights, strict=False)
        return Checkpoint(settings["name"], network, settings["recipes"], settings["calibration"]["weights"])


def own_weights(network: Network) -> dict[str, torch.Tensor]:
    """Everything but the frozen encoder."""
    return {
        key: tensor for key, tensor in network.state_dict().items() if not key.startswith("encoder.") or "lora_" in key
    }
