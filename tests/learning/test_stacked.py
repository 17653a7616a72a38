import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics.pairwise import cosine_similarity, rbf_kernel
from sklearn.model_selection import GridSearchCV, KFold

from cas_pipeline.learning.stacked.calibration import compute_probabilities, fit_label_weights, select_threshold
from cas_pipeline.learning.stacked.estimator import StackedEstimator
from cas_pipeline.learning.stacked.global_model import Forest
from cas_pipeline.learning.stacked.inputs import GradeDistribution, Hyperparameters, Sample
from cas_pipeline.learning.stacked.kernels import compute_cosines, compute_rbf_kernel, extract_ngrams, hash_ngrams
from cas_pipeline.learning.stacked.predictor import StackedPredictor
from cas_pipeline.learning.stacked.question_model import KernelInputs, QuestionModel

DEFAULTS = Hyperparameters()


@pytest.fixture(scope="module")
def training_set():
    """Answers to two questions, which are correct if they mention a gap. The features are noise."""
    random, samples, grades = np.random.default_rng(0), [], []
    prior = GradeDistribution(np.array([0.5, 0.5]), 0.5)
    for index in range(40):
        is_correct, question = index % 4 < 2, f"question {index % 2}"
        text = f"{'a gap' if is_correct else 'the battery'} {index}"
        coverage, features = random.random((2, 3))
        samples.append(Sample(question, question, text, text, coverage, features, np.empty(0), np.empty(0), prior))
        grades.append(GradeDistribution(np.array([is_correct, not is_correct], float), float(is_correct)))
    return samples, grades


def test_the_estimator_works_in_a_grid_search(training_set):
    grid = {"text_kernel_weight": [0, 0.6], "neighbour_count": [1], "additive_kernel_weight": [0]}
    estimator = StackedEstimator(trees_per_fold=2, default_signal_weights=(5, 0, 0, 0, 0), signal_l2_penalty=1e6)
    search = GridSearchCV(estimator, grid, cv=KFold(2)).fit(*training_set)
    assert (search.best_params_["text_kernel_weight"], search.best_score_) == (0.6, 1)


def test_a_predictor_from_the_fitted_attributes_predicts_like_the_estimator(training_set):
    samples, grades = training_set
    fitted = StackedEstimator(trees_per_fold=2).fit(samples[:30], grades[:30])
    with pytest.raises(NotFittedError):
        clone(fitted).predict(samples)
    predictor = StackedPredictor(samples[:30], grades[:30], fitted.global_model_, Hyperparameters(trees_per_fold=2))
    calibrations = fitted.seen_calibration_, fitted.unseen_calibration_
    new_samples = [*samples[30:], samples[30]._replace(question="new", target_lemmas="unrelated")]
    expected = [prediction.share for prediction in fitted.predict(new_samples)]
    assert [predictor.predict([sample], *calibrations)[0].share for sample in new_samples] == pytest.approx(expected)


@pytest.mark.slow
def test_grading_with_a_stored_model_does_not_import_scikit_learn(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")  # Worker processes inherit it.
    model = Path(__file__).parents[1] / "released/0.1.0/models/standard"
    command = [sys.executable, "-m", "cas_pipeline", "grade", f"{model}.csv", "--model", model, "--out", tmp_path]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert ("scipy.sparse" in imports, "sklearn" in imports) == (True, False)


@given(st.integers(1, 60), st.integers(0, 9))
def test_stored_trees_predict_like_scikit_learn(row_count, seed):
    rows, new_rows = np.random.default_rng(seed).normal(size=(2, row_count, 4))
    regressor = ExtraTreesRegressor(3, min_samples_leaf=8, max_features=0.3, random_state=seed).fit(rows, rows[:, :2])
    actual = Forest.from_estimators(regressor.estimators_).predict(new_rows)
    assert actual == pytest.approx(regressor.predict(new_rows), abs=1e-6)


def test_cosines_equal_those_of_scikit_learn():
    left, right = ["abcd", "", "aab"], ["a", "cdef"]
    vectorizer = CountVectorizer(analyzer=list, binary=True).fit(left + right)
    actual = compute_cosines(list(map(hash_ngrams, left)), list(map(hash_ngrams, right)))
    assert actual == pytest.approx(cosine_similarity(vectorizer.transform(left), vectorizer.transform(right)))


def test_texts_without_ngrams_have_cosine_zero():
    ngrams = [extract_ngrams("", "").character_ngrams]
    assert compute_cosines(ngrams, ngrams).tolist() == [[0]]


def test_the_rbf_kernel_equals_that_of_scikit_learn():
    rows, examples = np.random.default_rng(0).normal(size=(2, 5, 3))
    gamma = DEFAULTS.gamma_scale / ((examples[:, None] - examples) ** 2).sum(axis=2).mean()
    actual = compute_rbf_kernel(rows, examples, 1.0, Hyperparameters(prior_distance_count=0))
    assert actual == pytest.approx(rbf_kernel(rows, examples, gamma=gamma))


def test_closed_form_leave_one_out_equals_refitting():
    random, texts = np.random.default_rng(0), ["a gap", "no gap", "a closed path", "a gap in the path"]
    ngrams = [extract_ngrams(text, text) for text in texts]
    examples = KernelInputs(ngrams, random.normal(size=(4, 3)), np.zeros((4, 0)), np.eye(4))
    outputs = np.eye(2)[[0, 1, 1, 0]]
    grades, baseline = map(GradeDistribution.from_matrix, (outputs, np.full((4, 2), 0.5)))
    model = QuestionModel(examples, grades, baseline, np.ones((4, 4)), np.ones(4), DEFAULTS, outputs - 0.5)
    kernel, _ = model.compute_kernel(examples, np.ones(4))
    left_out, _ = model.predict_held_out()
    for index, actual in enumerate(left_out.grades.residual.to_matrix()):
        assert actual == pytest.approx(left_out.further[0, index])
        others = np.delete(np.arange(4), index)
        covariance = kernel[np.ix_(others, others)] + DEFAULTS.noise_variance * np.eye(3)
        assert actual == pytest.approx(kernel[index, others] @ np.linalg.solve(covariance, outputs[others] - 0.5))


def test_calibration_finds_the_true_weights_from_many_examples_and_keeps_the_defaults_with_few():
    random, parameters = np.random.default_rng(0), Hyperparameters(default_signal_weights=(0.5,))
    signals = random.normal(size=(5000, 3, 1))
    gold = random.multinomial(1, compute_probabilities(signals, np.array([2.0]), np.zeros(3)))
    assert fit_label_weights(signals, gold, parameters)[0] == pytest.approx([2], abs=0.1)
    assert fit_label_weights(signals[:2], gold[:2], parameters)[0] == pytest.approx([0.5], abs=0.5)


def test_the_threshold_follows_the_held_out_agreement():
    random = np.random.default_rng(0)
    confidences = random.uniform(0.5, 1, 50_000)
    calibrated, overconfident = (np.eye(2)[1 * (random.random(50_000) > confidences - excess)] for excess in (0, 0.2))
    probabilities = np.column_stack([confidences, 1 - confidences])
    assert 0.89 < select_threshold(probabilities, calibrated, 0.6, DEFAULTS) < 0.92
    assert select_threshold(probabilities, overconfident, 0.6, DEFAULTS) == 1
    assert select_threshold(probabilities[:5], np.eye(2)[[0] * 5], 0.6, DEFAULTS) == DEFAULTS.default_threshold


def test_questions_with_different_scales_get_distributions_over_their_own_levels(training_set):
    samples, grades = training_set
    scales = {"question 0": (0.0, 1.0), "question 1": (0.0, 0.5, 1.0)}
    samples = [sample._replace(levels=scales[sample.question]) for sample in samples]
    predictions = StackedEstimator(trees_per_fold=2).fit(samples[4:], grades[4:]).predict(samples[:4])
    assert [len(prediction.levels) for prediction in predictions] == [2, 3, 2, 3]
    assert [prediction.level_probabilities.sum() for prediction in predictions] == pytest.approx([1] * 4)
    assert [prediction.levels[prediction.level_probabilities.argmax()] for prediction in predictions] == [1, 1, 0, 0]


@pytest.mark.parametrize(("is_informative", "lowest", "highest"), [(True, 0.85, 1), (False, 0.3, 0.7)])
def test_an_external_estimate_is_trusted_as_far_as_it_predicts_the_grades(
    training_set, is_informative, lowest, highest
):
    random, template = np.random.default_rng(0), training_set[0][0]._replace(levels=(0.0, 1.0))
    shares, noise = random.integers(0, 2, (2, 100)).astype(float)
    samples = [template._replace(external_share=share) for share in (shares if is_informative else noise)]
    grades = [GradeDistribution(np.array([share, 1 - share]), share) for share in shares]
    [prediction] = (
        StackedEstimator(trees_per_fold=2).fit(samples, grades).predict([template._replace(external_share=1)])
    )
    assert lowest < prediction.level_probabilities[1] < highest
