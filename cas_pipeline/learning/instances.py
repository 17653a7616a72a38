"""The instance base of the memory-based classifier, and the queries against it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cas_pipeline.learning import FloatArray, IntArray

UNSEEN = -1
"""The index of a value or an instance that does not occur in the training rows."""


def format_symbol(value: float) -> str:
    """Return the shortest decimal string that identifies `value`, such as 0.0, 0.25 or 3.0."""
    return repr(float(value) + 0.0)  # Adding zero turns -0.0 into 0.0.


@dataclass(frozen=True)
class Queries:
    """Rows to classify. For leave-one-out, a query is a training row that is subtracted from all counts."""

    values: FloatArray
    """Shape (queries, features)."""
    slots: IntArray
    """The index of each value in `InstanceBase.values`, with shape (queries, features)."""
    instances: IntArray
    """The index of the stored instance that equals each query."""
    left_out: IntArray
    """The counts to subtract, with shape (queries, classes): zeros for a new row, one-hot for a training row."""
    like_timbl: bool = False
    """If true, the left-out label leaks into the Jeffrey divergence, as it does in TiMBL."""

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: slice | IntArray) -> Queries:
        return Queries(self.values[rows], self.slots[rows], self.instances[rows], self.left_out[rows], self.like_timbl)


class InstanceBase:
    """The distinct training rows (instances) and the distinct values of each feature, with their class counts.

    `values` concatenates the sorted values of all features. An index into it is a slot, and `spans[feature]` is the
    slice of the slots of one feature. `labels` must number the classes from 0, without gaps.
    """

    def __init__(self, rows: FloatArray, labels: IntArray) -> None:
        self.labels = labels
        self.class_counts = np.bincount(labels)
        self.first_row_of_class = np.unique(labels, return_index=True)[1]

        self.instances, self.instance_of_row = np.unique(rows + 0.0, axis=0, return_inverse=True)
        self.instance_counts = self._count_by_class(self.instance_of_row[:, None], len(self.instances))
        self._index_by_content = {instance.tobytes(): index for index, instance in enumerate(self.instances)}

        columns = [np.unique(column) for column in self.instances.T]
        self.sizes = np.array([len(column) for column in columns])
        self.spans = [slice(end - size, end) for end, size in zip(self.sizes.cumsum(), self.sizes, strict=True)]
        self.values = np.concatenate(columns)
        self.symbols = [format_symbol(value) for value in self.values.tolist()]
        self.slots = self._find_slots(self.instances)
        self.value_counts = self._count_by_class(self.slots[self.instance_of_row], len(self.values))

        row_offsets = np.arange(0, self.slots.size + 1, len(columns))
        self._one_hot = csr_array((np.ones(self.slots.size), self.slots.ravel(), row_offsets))

    def build_queries(self, rows: FloatArray) -> tuple[Queries, IntArray]:
        """Return the distinct queries among new `rows`, and the query index of each row."""
        values, query_of_row = np.unique(rows + 0.0, axis=0, return_inverse=True)
        instances = np.array([self._index_by_content.get(query.tobytes(), UNSEEN) for query in values])
        left_out = np.zeros((len(values), len(self.class_counts)), dtype=np.intp)
        return Queries(values, self._find_slots(values), instances, left_out), query_of_row

    def build_left_out_queries(self, row_indices: IntArray, like_timbl: bool = False) -> tuple[Queries, IntArray]:
        """Return the distinct queries among the training rows at `row_indices`, and the query index of each row."""
        class_count = len(self.class_counts)
        keys = self.instance_of_row[row_indices] * class_count + self.labels[row_indices]
        distinct_keys, query_of_row = np.unique(keys, return_inverse=True)
        instances, labels = np.divmod(distinct_keys, class_count)
        left_out = np.eye(class_count, dtype=np.intp)[labels]
        return Queries(self.instances[instances], self.slots[instances], instances, left_out, like_timbl), query_of_row

    def expand_to_slots(self, by_feature: NDArray) -> NDArray:
        """Convert shape (queries, features) to (slots, queries) by repeating each feature's entry for its slots."""
        return np.repeat(by_feature.T, self.sizes, axis=0)

    def sum_over_features(self, by_slot: FloatArray) -> FloatArray:
        """Convert shape (slots, queries) to (instances, queries) by summing over the slots of each instance.

        Unlike BLAS, the sparse product adds in a fixed order, so rounding and ties do not depend on the batch.
        """
        return self._one_hot @ by_slot

    def _find_slots(self, rows: FloatArray) -> IntArray:
        nearest_slots = [
            span.start + np.searchsorted(self.values[span][:-1], column)
            for span, column in zip(self.spans, rows.T, strict=True)
        ]
        slots = np.column_stack(nearest_slots)
        return np.where(self.values[slots] == rows, slots, UNSEEN)

    def _count_by_class(self, indices_by_row: IntArray, index_count: int) -> IntArray:
        """Count how often each index occurs in the training rows of each class. The shape is (indices, classes)."""
        class_count = len(self.class_counts)
        cells = indices_by_row * class_count + self.labels[:, None]
        return np.bincount(cells.ravel(), minlength=index_count * class_count).reshape(index_count, class_count)
