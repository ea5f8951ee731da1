"""The frozen pretrained encoder with LoRA adapters: text in, a vector for each token out."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import torch
from peft import LoraConfig, get_peft_model
from peft.tuners.lora import LoraLayer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModelForTextEncoding, AutoTokenizer
from transformers.utils import logging

from model.errors import InputError
from model.network.compiled import CompiledEncoder, can_compile
from model.network.int8 import Int8WithAdapter, feature_sizes
from model.symbolic.tree import Span

# Loading half of an encoder-decoder model would otherwise print a report on the other half.
logging.set_verbosity_error()
logging.disable_progress_bar()

_ADAPTER_GAIN = 8
_MOST_TOKENS = 1024  # T5 has no limit of its own, and its memory grows with the square


class Encoder(nn.Module):
    def __init__(self, folder: Path, adapter_rank: int) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        settings = AutoConfig.from_pretrained(folder)
        if getattr(settings, "dense_act_fn", None) == "gelu_new":
            settings.dense_act_fn = "gelu_pytorch_tanh"  # the same function in one kernel
        # On texts this short, plain attention is quicker than the fused kernels, most of all backwards.
        base = AutoModelForTextEncoding.from_pretrained(
            folder, config=settings, dtype=torch.float32, attn_implementation="eager"
        )
        adapters = LoraConfig(r=adapter_rank, lora_alpha=adapter_rank, target_modules="all-linear")
        self.model = get_peft_model(base, adapters)
        for layer in self.model.modules():
            # T5's matrices are up to twenty times the size of BERT's, and an adapter must be in scale to move one.
            if isinstance(layer, LoraLayer):
                layer.set_scale("default", max(1.0, _ADAPTER_GAIN * float(layer.get_base_layer().weight.std())))
        self.width: int = settings.hidden_size
        self.max_tokens: int = getattr(settings, "max_position_embeddings", _MOST_TOKENS)
        self.compute_type = torch.float32
        self._compiled: CompiledEncoder | None = None

    def train(self, mode: bool = True) -> "Encoder":
        return super().train(False)  # dropout in a frozen encoder is slow on a CPU

    def use_bfloat16(self) -> None:
        """Multiply in bfloat16. The frozen matrices are converted once, not on every pass."""
        self.compute_type = torch.bfloat16
        for module in self.model.modules():
            if isinstance(module, nn.Linear) and not module.weight.requires_grad:
                module.to(torch.bfloat16)
            if hasattr(module, "cast_input_dtype_enabled"):
                module.cast_input_dtype_enabled = False

    def _input_sizes(self, samples: Sequence[str]) -> dict[LoraLayer, Tensor]:
        sizes = {}

        def note(layer: LoraLayer, inputs: tuple[Tensor, ...]) -> None:
            sizes[layer] = feature_sizes(inputs[0])

        with ExitStack() as hooks, torch.no_grad():
            for layer in self.model.modules():
                if isinstance(layer, LoraLayer):
                    hooks.enter_context(layer.register_forward_pre_hook(note))
            self(samples)
        return sizes

    @contextmanager
    def training_in_int8(self, samples: Sequence[str]) -> Iterator[None]:
        """Scaled for texts like `samples`."""
        names = {layer: name for name, layer in self.model.named_modules()}
        with ExitStack() as afterwards:
            for layer, sizes in self._input_sizes(samples).items():
                self.model.set_submodule(names[layer], Int8WithAdapter(layer, sizes))
                afterwards.callback(self.model.set_submodule, names[layer], layer)
            yield

    def solve_in_int8(self, samples: Sequence[str]) -> None:
        """On a CPU, after `merge_adapters`, and for good. Other kinds of encoder than T5 and BERT stay as they are."""
        if can_compile(base := self.model.get_base_model()):
            self._compiled = CompiledEncoder(base, self._input_sizes(samples))
            del self.model

    def merge_adapters(self) -> None:
        """For solving only: the adapters then cost nothing, but cannot be trained."""
        self.model.merge_adapter()

    def token_count(self, text: str) -> int:
        return len(self.tokenizer(text, verbose=False).input_ids)

    def forward(self, texts: Sequence[str]) -> tuple[Tensor, Tensor, Tensor]:
        """Token vectors [batch, tokens, width], their mask, and their character spans [batch, tokens, 2]."""
        tokens = self.tokenizer(
            list(texts), padding=True, return_offsets_mapping=True, return_tensors="pt", verbose=False
        )
        if tokens.input_ids.shape[1] > self.max_tokens:
            raise InputError(
                f"This text has more than {self.max_tokens:,} tokens (parts of words, and signs), which is the limit. "
                "Paste one problem at a time."
            )
        if self._compiled:
            mask = tokens.attention_mask.bool()
            return self._compiled(tokens.input_ids, mask), mask, tokens.offset_mapping
        tokens = tokens.to(device := self.model.device)
        with torch.autocast(device.type, torch.bfloat16, enabled=self.compute_type == torch.bfloat16):
            vectors = self.model(input_ids=tokens.input_ids, attention_mask=tokens.attention_mask).last_hidden_state
        return vectors.float(), tokens.attention_mask.bool(), tokens.offset_mapping

    @torch.no_grad()
    def read(self, texts: Sequence[str]) -> Tensor:
        """One vector for each short text, from the encoder as it was pretrained."""
        means = []
        with self.model.disable_adapter():
            for start in range(0, len(texts), 64):
                vectors, mask, _ = self(texts[start : start + 64])
                means.append(masked_mean(vectors, mask[:, None])[:, 0])
        return torch.cat(means)


def masked_mean(vectors: Tensor, masks: Tensor) -> Tensor:
    """[batch, tokens, width] averaged under each of [batch, n, tokens] → [batch, n, width]"""
    weights = masks.to(vectors.dtype)
    return (weights / weights.sum(-1, keepdim=True).clamp(min=1)) @ vectors


def span_masks(spans: Sequence[Sequence[Span]], offsets: Tensor) -> Tensor:
    """Which tokens overlap each character span: [batch, most spans, tokens]."""
    most = max(1, *map(len, spans))
    bounds = offsets.new_tensor([[*row, *[(0, 0)] * (most - len(row))] for row in spans])
    return (offsets[:, None, :, 0] < bounds[:, :, None, 1]) & (offsets[:, None, :, 1] > bounds[:, :, None, 0])
