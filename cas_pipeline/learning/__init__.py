"""scikit-learn estimators, agreement metrics and significance tests. This package does not depend on the CAS."""

lazy import numpy as np
lazy from numpy.typing import NDArray

type FloatArray = NDArray[np.floating]
type IntArray = NDArray[np.intp]
