"""Pretrained transformers, from huggingface.co or from a directory. Only a model's name is sent over the network."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.util import find_spec
from itertools import batched, pairwise, product
from math import ceil
from pathlib import Path
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np
lazy import huggingface_hub
lazy import jinja2
lazy import torch
lazy import transformers

from cas_components.lang import get_language
from cas_pipeline.engine import Resource
from cas_pipeline.errors import FatalError, MissingExtraError, OptionRef, UserError
from cas_pipeline.io.checksums import hash_tree
from cas_pipeline.learning import FloatArray, IntArray

Precision = Literal["auto", "float32", "bfloat16"]

DOWNLOAD_PATTERNS = ("*.jinja", "*.json", "*.model", "*.txt", "model*.safetensors")
WEIGHTS_FILE, SHARD_INDEX_FILE = "model.safetensors", "model.safetensors.index.json"
PADDING_MULTIPLE = 8
"""Each input is padded to a multiple of this, so that its result does not depend on the other inputs in its batch."""
MAX_TOKENS = 10_000
"""Per text. One processor core needs about a minute for this many."""
TOKENS_PER_BATCH = frozendict(cpu=2_000, cuda=32_000)
SENTENCE_WINDOW_TOKENS = 126
"""Sentence models are trained on no longer inputs."""
ENTAILMENT_WINDOW_TOKENS = 240
"""Per side, so that a pair fits into 512 tokens."""
MAX_WINDOW_PAIRS = 100
ENTAILMENT_LABELS = ("entail", "neutral", "contradict")


class Transformer(Resource):
    default_name: ClassVar[str]
    auto_class_name: ClassVar[str]
    binding_name: ClassVar[str]
    """The name of this resource in the built-in pipelines."""

    def __init__(self, directory: Path) -> None:
        transformers.logging.disable_progress_bar()
        transformers.logging.set_verbosity_error()
        self.directory, self.device = directory, "cuda" if torch.cuda.is_available() else "cpu"
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(directory)
        self.config = transformers.AutoConfig.from_pretrained(directory)
        self.version = "-".join(map(hash_tree, list_weight_files(directory)))
        self._get_network = cache(self._load_network)

    @classmethod
    def open(cls, language: str, location: str | None) -> Self:
        for package in ("torch", "transformers"):
            if not find_spec(package):
                raise MissingExtraError("A neural engine", package, "neural")
        name = location or cls.default_name
        with report_unloadable_model(name, cls.binding_name):
            return cls(find_model_directory(name))

    def _load_network(self, precision: Precision) -> transformers.PreTrainedModel:
        if precision == "auto":
            is_native = torch.cuda.is_bf16_supported if self.device == "cuda" else torch.cpu._is_avx512_bf16_supported
            precision = "bfloat16" if is_native() else "float32"
        network = getattr(transformers, self.auto_class_name).from_pretrained(self.directory, use_safetensors=True)
        return network.to(getattr(torch, precision)).eval().to(self.device)

    def _split_windows(self, text: str, max_tokens: int) -> list[tuple[int, int]]:
        """Return character spans of about equal token count that cover `text`."""
        if len(text) < max_tokens // 3:
            return [(0, len(text))]
        encoding = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
        begins = [begin for begin, _ in encoding["offset_mapping"]]
        if (token_count := len(begins)) > MAX_TOKENS:
            excerpt = " ".join(text[:30].split())
            raise UserError(
                t"The text that begins '{excerpt}' has {token_count:,} word pieces; the neural models accept "
                t"{MAX_TOKENS:,}. Shorten it, or use the pipeline standard.",
                code="text-too-long-for-transformer",
            )
        window_count = ceil(token_count / max_tokens)
        cuts = [begins[token_count * index // window_count] for index in range(1, window_count)]
        return list(pairwise([0, *cuts, len(text)]))

    def _run_batches(
        self, encoding: transformers.BatchEncoding, precision: Precision
    ) -> Iterator[tuple[Sequence[int], transformers.utils.ModelOutput]]:
        """Yield the input indices and the network's output for each batch of inputs with equal padded length."""
        network, indices_by_length = self._get_network(precision), defaultdict(list)
        for index, token_ids in enumerate(encoding["input_ids"]):
            indices_by_length[ceil(len(token_ids) / PADDING_MULTIPLE) * PADDING_MULTIPLE].append(index)
        for length, indices in indices_by_length.items():
            for batch in batched(indices, max(1, TOKENS_PER_BATCH[self.device] // length), strict=False):
                inputs = {name: [encoding[name][index] for index in batch] for name in self.tokenizer.model_input_names}
                padded = self.tokenizer.pad(inputs, padding="max_length", max_length=length, return_tensors="pt")
                with torch.inference_mode():
                    yield batch, network(**padded.to(network.device), output_hidden_states=True)


def find_model_directory(name: str) -> Path:
    """Return the directory `name`, or that of the model `name`, which is downloaded unless its weights are cached."""
    if Path(name).is_dir():
        return Path(name)
    for file_name in (WEIGHTS_FILE, SHARD_INDEX_FILE):
        cached_file = huggingface_hub.try_to_load_from_cache(name, file_name)
        if isinstance(cached_file, str) and _has_all_shards(Path(cached_file).parent):
            return Path(cached_file).parent
    return Path(huggingface_hub.snapshot_download(name, allow_patterns=list(DOWNLOAD_PATTERNS)))


def _has_all_shards(directory: Path) -> bool:
    index_file = directory / SHARD_INDEX_FILE
    shard_names = json.loads(index_file.read_bytes())["weight_map"].values() if index_file.exists() else ()
    return all((directory / shard_name).exists() for shard_name in set(shard_names))


def list_weight_files(directory: Path) -> list[Path]:
    if not (weight_files := sorted(directory.glob("*.safetensors"))):
        raise OSError("It has no weights in the safetensors format.")
    return weight_files


@contextmanager
def report_unloadable_model(name: str, binding_name: str) -> Iterator[None]:
    """Convert the errors of loading the model `name` to a `FatalError`."""
    try:
        yield
    except (OSError, ValueError, jinja2.TemplateError) as error:
        cause, option = str(error).strip().partition("\n")[0], OptionRef("bind", {binding_name: "DIRECTORY"})
        raise FatalError(
            t"The model '{name}' cannot be loaded. {cause}",
            code="unloadable-transformer",
            remedy=t"Without a network, copy its directory from huggingface.co, and give it with {option}.",
        ) from None


class TokenEmbeddings(NamedTuple):
    ends: IntArray
    """The end offset of each word piece, or 0 for the special tokens at the edges of a window."""
    vectors: FloatArray

    def pool_text(self) -> FloatArray:
        return normalize_vectors(self.vectors.mean(axis=0))

    def pool_spans(self, begins: IntArray, ends: IntArray) -> FloatArray:
        """Return a unit vector per span, from the word pieces that end in it."""
        pieces = np.flatnonzero(self.ends)
        sums = np.vstack([np.zeros(self.vectors.shape[1]), self.vectors[pieces].cumsum(axis=0, dtype=float)])
        starts, stops = (np.searchsorted(self.ends[pieces], offsets, side="right") for offsets in (begins, ends))
        return normalize_vectors(sums[stops] - sums[starts])


def normalize_vectors(vectors: FloatArray) -> FloatArray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)


class SentenceModel(Transformer):
    """The name or directory of a sentence model with mean pooling. By default
    sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."""

    default_name = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    auto_class_name = "AutoModel"
    binding_name = "encoder"

    def encode_texts(self, texts: Iterable[str], precision: Precision) -> dict[str, TokenEmbeddings]:
        """A long text is encoded window by window."""
        windows = [
            (text, *span) for text in dict.fromkeys(texts) for span in self._split_windows(text, SENTENCE_WINDOW_TOKENS)
        ]
        encoding = self.tokenizer([text[begin:end] for text, begin, end in windows], return_offsets_mapping=True)
        states: dict[int, FloatArray] = {}
        for batch, output in self._run_batches(encoding, precision):
            states.update(zip(batch, output["last_hidden_state"].float().cpu().numpy(), strict=True))
        parts_by_text = defaultdict(list)
        for index, (text, begin, _) in enumerate(windows):
            ends = np.array([end and begin + end for _, end in encoding["offset_mapping"][index]])
            parts_by_text[text].append((ends, states[index][: len(ends)]))
        return {
            text: TokenEmbeddings(*map(np.concatenate, zip(*parts, strict=True)))
            for text, parts in parts_by_text.items()
        }


class Inference(NamedTuple):
    log_probabilities: FloatArray
    """Of entailment, neutral and contradiction."""
    vector: FloatArray
    """The last hidden state of the pair."""


class EntailmentModel(Transformer):
    """The name or directory of a model with the labels entailment, neutral and contradiction. By default
    cross-encoder/nli-deberta-v3-xsmall for English, else MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7."""

    default_name = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
    auto_class_name = "AutoModelForSequenceClassification"
    binding_name = "entailment"

    def __init__(self, directory: Path) -> None:
        super().__init__(directory)
        labels = self.config.id2label.items()
        self._columns = [i for prefix in ENTAILMENT_LABELS for i, label in labels if label.lower().startswith(prefix)]
        if len(self._columns) != len(ENTAILMENT_LABELS):
            raise ValueError("Its labels are not entailment, neutral and contradiction.")

    @classmethod
    def open(cls, language: str, location: str | None) -> Self:
        return super().open(language, location or get_language(language).entailment_model)

    def infer_pairs(self, pairs: Sequence[tuple[str, str]], precision: Precision) -> list[Inference]:
        """Return one inference per pair of premise and hypothesis.

        Long texts are split into windows. Each window of the hypothesis takes the result of the least neutral window of
        the premise. These results are averaged, except for contradiction, where the maximum counts.
        """
        windows = {
            text: [text[begin:end] for begin, end in self._split_windows(text, ENTAILMENT_WINDOW_TOKENS)]
            for text in set().union(*pairs)
        }
        if any(len(windows[premise]) * len(windows[hypothesis]) > MAX_WINDOW_PAIRS for premise, hypothesis in pairs):
            raise UserError(
                "Answer and target are both too long for the entailment model. Shorten one of them, or use the "
                "pipeline standard.",
                code="pair-too-long-for-transformer",
            )
        window_pairs = (
            pair for premise, hypothesis in pairs for pair in product(windows[premise], windows[hypothesis])
        )
        inferences, results = self._infer_windows(list(dict.fromkeys(window_pairs)), precision), []
        for premise, hypothesis in pairs:
            least_neutral = [
                min((inferences[first, second] for first in windows[premise]), key=lambda x: x.log_probabilities[1])
                for second in windows[hypothesis]
            ]
            scores, vectors = map(np.array, zip(*least_neutral, strict=True))
            results.append(Inference(np.append(scores[:, :2].mean(axis=0), scores[:, 2].max()), vectors.mean(axis=0)))
        return results

    def _infer_windows(
        self, pairs: Sequence[tuple[str, str]], precision: Precision
    ) -> dict[tuple[str, str], Inference]:
        if not pairs:
            return {}
        inferences = {}
        for batch, output in self._run_batches(self.tokenizer(*map(list, zip(*pairs, strict=True))), precision):
            scores = output["logits"].float().log_softmax(-1)[:, self._columns].cpu().numpy()
            vectors = output["hidden_states"][-1][:, 0].float().cpu().numpy().copy()
            for index, row, vector in zip(batch, scores, vectors, strict=True):
                inferences[pairs[index]] = Inference(row, vector)
        return inferences
