"""A chat model that runs in this process with transformers, on a GPU if there is one."""

import hashlib
import platform
import re
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

lazy import torch
lazy import transformers

from cas_components.resources.language_model.base import Backend, Probabilities, Prompt
from cas_components.resources.language_model.packing import compute_last_states
from cas_components.resources.language_model.quantization import quantize_linear_layers
from cas_components.resources.transformer import find_model_directory, list_weight_files, report_unloadable_model
from cas_pipeline.errors import MissingExtraError

PRECISIONS = ("float32", "bfloat16", "int8")
TOKENS_PER_BATCH = frozendict(cpu=400, cuda=4_000)
MAX_PROMPT_TOKENS = 8_192
"""The attention mask grows with the square of this, and one processor core needs five minutes for such a prompt."""
PACKED_MODEL_TYPES = ("llama", "mistral", "qwen2", "qwen3", "smollm3")
"""Architectures with full attention and a plain output layer. The others run one prompt at a time."""
TEMPLATE_DATE = date(2026, 1, 1)
"""Some chat templates state today's date, which would change the probabilities from day to day."""
DATE_CALL = re.compile(r"""strftime_now\((["'])(.*?)\1\)""")
HASHED_BLOCK_COUNT, HASHED_BLOCK_SIZE = 512, 4_096


class LocalBackend(Backend):
    """The `location` is a model's name or directory, optionally followed by `#` and one of `PRECISIONS`."""

    has_fixed_context = True

    def __init__(self, location: str) -> None:
        for package in ("torch", "transformers"):
            if not find_spec(package):
                raise MissingExtraError("A local language model, unlike a server,", package, "llm")
        name, _, suffix = location.rpartition("#")
        self._requested_precision = suffix if suffix in PRECISIONS else None
        self._name = name if self._requested_precision else location
        with report_unloadable_model(self._name, "llm"):
            self.directory = find_model_directory(self._name)
            self.version = _hash_samples([self.directory / "config.json", *list_weight_files(self.directory)])

    @cached_property
    def precision(self) -> str:
        return self._requested_precision or _choose_precision()

    @property
    def cache_key(self) -> str:
        return f"{self.version} {self.precision}"

    def score_prompts(self, prompts: Sequence[Prompt]) -> Iterator[tuple[int, Probabilities | None]]:
        network, sequences = self._network, {}
        context_length = getattr(network.config.get_text_config(), "max_position_embeddings", MAX_PROMPT_TOKENS)
        for index, prompt in enumerate(prompts):
            if len(token_ids := self.encode_prompt(prompt)) > min(context_length, MAX_PROMPT_TOKENS):
                yield index, None
            else:
                sequences[index] = token_ids
        option_ids = {options: self._encode_options(options) for options in {prompt.options for prompt in prompts}}
        for index, logits in _compute_logits(network, sequences, [option_ids[prompt.options] for prompt in prompts]):
            yield index, tuple(logits.double().softmax(0).tolist())

    def encode_prompt(self, prompt: Prompt) -> list[int]:
        with report_unloadable_model(self._name, "llm"):
            return self.tokenizer.apply_chat_template(
                [message._asdict() for message in prompt.messages],
                add_generation_prompt=True,
                return_dict=False,
                sanitize_control_tokens=True,
                enable_thinking=False,
            )

    def _encode_options(self, options: Sequence[str]) -> list[int]:
        return [self.tokenizer.encode(option, add_special_tokens=False)[-1] for option in options]

    @cached_property
    def tokenizer(self) -> Any:
        with report_unloadable_model(self._name, "llm"):
            tokenizer: Any = transformers.AutoTokenizer.from_pretrained(self.directory)
            template = tokenizer.get_chat_template()
        tokenizer.chat_template = DATE_CALL.sub(lambda match: repr(TEMPLATE_DATE.strftime(match[2])), template)
        return tokenizer

    @cached_property
    def _network(self) -> transformers.PreTrainedModel:
        transformers.logging.disable_progress_bar()
        transformers.logging.set_verbosity_error()
        with report_unloadable_model(self._name, "llm"):
            network = transformers.AutoModelForCausalLM.from_pretrained(self.directory, use_safetensors=True).eval()
        network.requires_grad_(False)
        if self.precision == "int8":
            quantize_linear_layers(network.get_decoder())
            return network.float()
        # `to` would also round the frequencies of the rotary embedding, which are buffers.
        for parameter in network.parameters():
            parameter.data = parameter.data.to(getattr(torch, self.precision))
        return network.to("cuda" if torch.cuda.is_available() else "cpu")


def _choose_precision() -> str:
    if torch.cuda.is_available():
        return "bfloat16" if torch.cuda.is_bf16_supported() else "float32"
    if platform.machine().lower() not in ("x86_64", "amd64"):
        return "float32"
    return "bfloat16" if torch.cpu._is_avx512_bf16_supported() else "int8"


def _compute_logits(
    network: transformers.PreTrainedModel, sequences: dict[int, list[int]], option_ids: Sequence[list[int]]
) -> Iterator[tuple[int, torch.Tensor]]:
    """Yield the key of each of `sequences` and the logits of its `option_ids` as the next token."""
    if network.config.model_type in PACKED_MODEL_TYPES and not getattr(network.config, "sliding_window", None):
        weights = network.get_output_embeddings().weight
        for index, state in compute_last_states(
            network.get_decoder(), sequences, TOKENS_PER_BATCH[network.device.type]
        ):
            yield index, weights[option_ids[index]].float() @ state.float()
    else:
        for index, token_ids in sequences.items():
            logits = network(torch.tensor([token_ids], device=network.device), logits_to_keep=1, use_cache=False).logits
            yield index, logits[0, -1, option_ids[index]]


def _hash_samples(paths: Sequence[Path]) -> str:
    """Hash evenly spaced blocks of each file: hashing gigabytes in every worker would take longer than a cached run."""
    digest = hashlib.sha256()
    for path in paths:
        size = path.stat().st_size
        with path.open("rb") as file:
            for offset in range(0, size, max(size // HASHED_BLOCK_COUNT, HASHED_BLOCK_SIZE)):
                file.seek(offset)
                digest.update(file.read(HASHED_BLOCK_SIZE))
    return digest.hexdigest()[:32]
