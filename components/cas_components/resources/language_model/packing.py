"""Runs many token sequences through a causal language model, and computes each shared prefix once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

lazy import torch
lazy import transformers


@dataclass
class _PrefixTree:
    """Sequences that are packed into one, without padding. Each node is a token that attends to its ancestors."""

    token_ids: list[int] = field(default_factory=list)
    positions: list[int] = field(default_factory=list)
    paths: dict[int, list[int]] = field(default_factory=dict)
    """The nodes of each sequence, by the index of the sequence."""
    last_path: list[int] = field(default_factory=list)
    cached_count: int = 0
    """The number of leading nodes whose keys and values are in the cache."""

    def add_sequence(self, index: int, sequence: Sequence[int]) -> None:
        """Add the tokens that `sequence` does not share with the previous one, and always its last token."""
        shared_count, limit = 0, min(len(self.last_path), len(sequence) - 1)
        while shared_count < limit and self.token_ids[self.last_path[shared_count]] == sequence[shared_count]:
            shared_count += 1
        first_node = len(self.token_ids)
        self.token_ids += sequence[shared_count:]
        self.positions += range(shared_count, len(sequence))
        self.paths[index] = self.last_path = [*self.last_path[:shared_count], *range(first_node, len(self.token_ids))]

    def create_mask(self, dtype: torch.dtype) -> torch.Tensor:
        """Return the additive attention mask, with a row for each uncached node and a column for each node."""
        is_visible = torch.zeros(len(self.token_ids) - self.cached_count, len(self.token_ids), dtype=torch.bool)
        for path in map(torch.tensor, self.paths.values()):
            is_visible[path[path >= self.cached_count, None] - self.cached_count, path] = True
        is_visible.tril_(self.cached_count)
        return torch.zeros(is_visible.shape, dtype=dtype).masked_fill_(~is_visible, torch.finfo(dtype).min)[None, None]

    def keep_last_path(self) -> _PrefixTree:
        """Return the tree for the next batch, in which only the last sequence is cached."""
        nodes = list(range(len(self.last_path)))
        return _PrefixTree([self.token_ids[node] for node in self.last_path], list(nodes), {}, nodes, len(nodes))


def compute_last_states(
    decoder: transformers.PreTrainedModel, sequences: dict[int, list[int]], batch_token_count: int
) -> Iterator[tuple[int, torch.Tensor]]:
    """Yield the key of each of `sequences` and the hidden state of its last token.

    In lexicographic order, a sequence shares its longest prefix with its predecessor, so only that one stays cached.
    All layers of `decoder` must use full attention.
    """
    tree, cache = _PrefixTree(), transformers.DynamicCache()
    for count, index in enumerate(sorted(sequences, key=sequences.__getitem__), 1):
        tree.add_sequence(index, sequences[index])
        if len(tree.token_ids) - tree.cached_count >= batch_token_count or count == len(sequences):
            yield from zip(tree.paths, _run_batch(decoder, tree, cache), strict=True)
            tree = tree.keep_last_path()


def _run_batch(
    decoder: transformers.PreTrainedModel, tree: _PrefixTree, cache: transformers.DynamicCache
) -> torch.Tensor:
    """Return the last hidden state of each path of `tree`, and reduce `cache` to its last path."""
    states = decoder(
        input_ids=torch.tensor([tree.token_ids[tree.cached_count :]], device=decoder.device),
        position_ids=torch.tensor([tree.positions[tree.cached_count :]], device=decoder.device),
        attention_mask=tree.create_mask(decoder.dtype).to(decoder.device),
        cache=cache,
        use_cache=True,
    ).last_hidden_state
    nodes = torch.tensor(tree.last_path, device=decoder.device)
    layers: list[Any] = cache.layers
    for layer in layers:
        layer.keys, layer.values = layer.keys[:, :, nodes], layer.values[:, :, nodes]
    return states[0, [path[-1] - tree.cached_count for path in tree.paths.values()]]
