from collections.abc import Hashable, Iterator, Sequence
from math import hypot, log1p

from rapidfuzz.distance import LCSseq

from cas_components.features import create_feature_set
from cas_components.lang.words import Word
from cas_components.linguistics.style_profile import StyleProfile, StyleProfileReader
from cas_components.linguistics.text_reuse import MIN_RUN_LENGTH, compute_run_lengths
from cas_components.resources.spacy_model import SpacyModel
from cas_pipeline.cas import Cas, get_elements
from cas_pipeline.engine import Engine, Reads, Uses, Writes
from cas_pipeline.layers.assessment import SelectedTarget, Target
from cas_pipeline.layers.style import StyleFeatures

COSINE_FEATURES = (
    *(f"lexical.word_{n}" for n in (1, 2, 3)),
    *(f"characters.{name}" for name in ("upper", "lower", "digits")),
    *(f"characters.grams_{n}" for n in (1, 2, 3, 4, 5)),
    *(f"syntactic.{name}" for name in ("chunk_tags", "noun_phrases")),
    *(f"syntactic.pos_{n}" for n in (1, 2, 3, 4, 5)),
)
"""The features of table 4 that compare two frequency vectors."""
CONTAINMENT_FEATURES = frozendict(
    {f"containment.word_{n}": f"lexical.word_{n}" for n in (1, 2, 3, 4, 5)}
    | {f"stopwords.grams_{n}": f"stopwords.grams_{n}" for n in (2, 3, 4, 5, 6)}
)
"""The category of counts behind each feature."""

type NamedValues = Iterator[tuple[str, float]]


class StyleFeatureExtractor(Engine):
    """Computes the features of Rudzewitz (2016), table 4, on the words that are not given, for each selected target.

    It adds stop word n-grams, the longest common subsequence and the containment of word n-grams. A grader selects
    groups by name, as in style.lexical.*.
    """

    selections = Reads(SelectedTarget)
    targets = Reads(Target, view="target")
    answer_profile = StyleProfileReader()
    target_profile = StyleProfileReader("target")
    features = Writes(StyleFeatures)
    spacy = Uses(SpacyModel)

    def process_batch(self, cases: Sequence[Cas]) -> None:
        stop_words = self.spacy(cases[0].language).nlp.Defaults.stop_words
        # The answers to a question share its Target annotations, so each target's profile is computed once.
        profiles: dict[Hashable, StyleProfile] = {}
        for cas in cases:
            answer = self.answer_profile(cas, stop_words)
            for target in (selection.target for selection in self.selections(cas) if selection.target):
                if (key := (target, *self.target_profile.read_given(cas))) not in profiles:
                    profiles[key] = self.target_profile(cas, stop_words, target)
                values = {f"style.{name}": round(v, 6) for name, v in sorted(_compute_features(answer, profiles[key]))}
                self.features.add(cas, create_feature_set(StyleFeatures, target, values))


def _compute_features(answer: StyleProfile, target: StyleProfile) -> NamedValues:
    yield from _compute_cosines(answer, target)
    yield from _compute_one_sided_features("learner", answer, target)
    yield from _compute_one_sided_features("target", target, answer)
    for name, category in CONTAINMENT_FEATURES.items():
        ngrams = answer.counts[category].keys()
        yield name, _compute_ratio(len(ngrams & target.counts[category].keys()), len(ngrams))
    yield from _compute_subsequences(answer, target)


def _compute_subsequences(answer: StyleProfile, target: StyleProfile) -> NamedValues:
    """The sentence-level features detect a copy even if its sentences are reordered."""
    answer_forms, target_forms = ([word.form for word in profile.words] for profile in (answer, target))
    common_length = LCSseq.similarity(answer_forms, target_forms)
    yield "subsequence.learner", _compute_ratio(common_length, len(answer_forms))
    yield "subsequence.target", _compute_ratio(common_length, len(target_forms))
    lengths = [
        max([LCSseq.similarity(own, other) for other in target.sentences], default=0) for own in answer.sentences
    ]
    copied = [length for length, sentence in zip(lengths, answer.sentences, strict=True) if length == len(sentence)]
    yield "subsequence.by_sentence", _compute_ratio(sum(lengths), len(answer_forms))
    yield "subsequence.whole_sentences", _compute_ratio(sum(copied), len(answer_forms))
    run_lengths = compute_run_lengths(answer_forms, target_forms) if common_length >= MIN_RUN_LENGTH else []
    yield "subsequence.longest_run", log1p(max(run_lengths, default=0))
    yield "subsequence.typical_run", log1p(_compute_ratio(sum([length**2 for length in run_lengths]), sum(run_lengths)))


def _compute_cosines(answer: StyleProfile, target: StyleProfile) -> NamedValues:
    """The interpolated feature is the cosine of the concatenation of all vectors (figure 1)."""
    total = 0
    for name in COSINE_FEATURES:
        left, right = answer.counts[name], target.counts[name]
        total += (product := sum([left[key] * right[key] for key in left.keys() & right.keys()]))
        yield name, _compute_ratio(product, answer.norms[name] * target.norms[name])
    answer_norm, target_norm = (hypot(*map(profile.norms.__getitem__, COSINE_FEATURES)) for profile in (answer, target))
    yield "interpolated.all", _compute_ratio(total, answer_norm * target_norm)


def _compute_one_sided_features(side: str, profile: StyleProfile, other: StyleProfile) -> NamedValues:
    words, text, counts = profile.words, profile.text, profile.counts
    yield f"lexical.{side}_word_length", _compute_ratio(sum([len(word.form) for word in words]), len(words))
    yield f"lexical.{side}_type_token_ratio", _compute_ratio(len(counts["lexical.word_1"]), len(words))
    yield f"lexical.{side}_spelling_overlap", _compute_ratio(_count_spelling_matches(words, other.words), len(words))
    yield f"characters.{side}_letter_share", _compute_ratio(sum(map(str.isalpha, text)), len(text))
    yield f"characters.{side}_upper_share", _compute_ratio(counts["characters.upper"].total(), len(text))
    yield f"characters.{side}_lower_share", _compute_ratio(counts["characters.lower"].total(), len(text))
    yield f"semantic.{side}_synonym_overlap", _compute_ratio(_count_synonym_matches(words, other.words), len(words))
    shared_triple_count = sum(map(set(other.triples).__contains__, profile.triples))
    yield f"semantic.{side}_triple_overlap", _compute_ratio(shared_triple_count, len(profile.triples))


def _count_spelling_matches(words: Sequence[Word], others: Sequence[Word]) -> int:
    forms = {other.form for other in others} | {other.correction for other in others if other.correction}
    return sum([word.form in forms or word.correction in forms for word in words])


def _count_synonym_matches(words: Sequence[Word], others: Sequence[Word]) -> int:
    """A word shares its synsets with itself, so an equal lemma counts too."""
    lemmas = {other.lemma.casefold() for other in others}
    with_synonyms = lemmas.union(*[get_elements(other.relations.synonyms) for other in others if other.relations])
    return sum(
        word.lemma.casefold() in with_synonyms
        or bool(word.relations and not lemmas.isdisjoint(get_elements(word.relations.synonyms)))
        for word in words
    )


def _compute_ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else 0.0
