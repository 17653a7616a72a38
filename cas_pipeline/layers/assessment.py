"""Generated from typesystem/assessment.xml by tools/generate.py."""

from __future__ import annotations

from cas_pipeline.cas.structures import Annotation, AnnotationBase, DoubleArray, StringArray, uima_type
from cas_pipeline.layers.dkpro import Div


@uima_type("cas_pipeline.type.Submission")
class Submission(AnnotationBase):
    """The metadata of the answer."""

    answerId: str | None = None
    questionId: str | None = None
    student: str | None = None
    maxScore: float = 0.0
    annotatedTarget: str | None = None
    """The id of the target that a person found nearest to the answer."""
    questionForm: str | None = None
    comprehensionType: str | None = None


@uima_type("cas_pipeline.type.SelectedTarget")
class SelectedTarget(AnnotationBase):
    """A target that the answer is compared with."""

    target: Target | None = None
    reason: str | None = None
    """annotated, nearest or all."""


@uima_type("cas_pipeline.type.GoldGrade")
class GoldGrade(AnnotationBase):
    """A teacher's judgement. Only the training of an engine may use it."""

    label: str | None = None
    share: float = 0.0
    """The share of the points, from 0 to 1."""
    unlabelled: bool = False
    """Whether the teacher gave only a score, from which the label is derived."""
    origin: str | None = None
    """review if the teacher gave the grade while reviewing the grader's output; unset if it came with the input."""


@uima_type("cas_pipeline.type.FeatureSet")
class FeatureSet(AnnotationBase):
    """Named feature values that compare the answer with one target. Each feature extractor writes its own subtype."""

    target: Target | None = None
    names: StringArray | None = None
    values: DoubleArray | None = None


@uima_type("cas_pipeline.type.TargetGrade")
class TargetGrade(AnnotationBase):
    """The predicted grade of the answer against one target."""

    target: Target | None = None
    label: str | None = None
    share: float = 0.0
    """The share of the points, from 0 to 1."""
    confidence: float = 0.0
    """The probability that the label is correct."""
    review: bool = False
    """Whether the prediction requires review by a teacher."""
    taught: bool = False
    """Whether a teacher has given this grade to an identical answer."""
    reviewReason: str | None = None
    """The code of the reason for review, such as low_confidence; unset if review is false."""


@uima_type("cas_pipeline.type.Grade")
class Grade(AnnotationBase):
    """The grade of the answer."""

    target: Target | None = None
    """The target that determined the grade."""
    label: str | None = None
    share: float = 0.0
    """The share of the points, from 0 to 1."""
    confidence: float = 0.0
    """The probability that the label is correct."""
    review: bool = False
    """Whether the grade requires review by a teacher."""
    diagnosis: str | None = None
    """correct, missing concept, extra concept, blend, contradiction or non-answer."""
    missing: StringArray | None = None
    """The parts of the target that the answer lacks, in the target's words."""
    reviewReason: str | None = None
    """The code of the reason for review, such as low_confidence; unset if review is false."""
    kind: str | None = None
    """The kind of the question, such as number or meaning; unset if the pipeline has no kinds."""
    evidence: str | None = None
    """The evidence of the kind's verdict, such as 'other unit', if that verdict determined the grade."""
    basis: str | None = None
    """model if a grader with a calibrated confidence has determined the grade, rule if a rule or a teacher's grade for
    a duplicate has; unset in other pipelines."""


@uima_type("cas_pipeline.type.GradeScale")
class GradeScale(AnnotationBase):
    """The labels and the number of training examples that the grader has for this question."""

    correct: str | None = None
    """The label for full points."""
    incorrect: str | None = None
    """The label for zero points."""
    examples: int = 0
    """The number of graded answers to this question in the training data."""
    partial: str | None = None
    """The label for a part of the points."""
    overruled: StringArray | None = None
    """The evidence of the kinds' verdicts that a teacher's grades for this question contradict."""
    learned: str | None = None
    """sufficient if there are enough graded answers, to this question or in all, to learn partial scores from; else
    unset."""
    wording: str | None = None
    """accepted if the answer rewords a target, and each of its differences occurs in an answer that a teacher gave all
    points; else unset."""


@uima_type("cas_pipeline.type.PartMatch")
class PartMatch(AnnotationBase):
    """The degree to which the answer covers one part of a target."""

    target: Target | None = None
    part: TargetPart | None = None
    coverage: float = 0.0
    """The share of the part's content that the answer has, from 0 to 1."""
    credit: float = 0.0
    """The share of the part's points that the answer earns, from 0 to 1."""


@uima_type("cas_pipeline.type.Embedding")
class Embedding(AnnotationBase):
    """A vector from a neural network."""

    target: Target | None = None
    """The target whose relation to the answer it encodes; unset if it encodes only the answer."""
    values: DoubleArray | None = None


@uima_type("cas_pipeline.type.WordWeights")
class WordWeights(AnnotationBase):
    """The information weight of each token of the view. The arrays have one element per token."""

    information: DoubleArray | None = None
    """From 0 for punctuation and the most frequent words to 1 for rare ones."""
    new: DoubleArray | None = None
    """The same, but 0 for a word that the question has in any inflection."""


@uima_type("cas_pipeline.type.Coverage")
class Coverage(AnnotationBase):
    """The best match score of each token against the other text, from 0 to 1. The arrays have one element per answer
    token or per target token."""

    target: Target | None = None
    answerForms: DoubleArray | None = None
    """By form, lemma, shared stem or alignment."""
    answerMeanings: DoubleArray | None = None
    """The same, or by word vectors."""
    targetForms: DoubleArray | None = None
    targetMeanings: DoubleArray | None = None


@uima_type("cas_pipeline.type.Target")
class Target(Div):
    """One of the alternative target answers in the target view."""


@uima_type("cas_pipeline.type.Given")
class Given(Annotation):
    """A token that repeats the question."""


@uima_type("cas_pipeline.type.Keyword")
class Keyword(Annotation):
    """A content token of a target."""


@uima_type("cas_pipeline.type.Mark")
class Mark(Annotation):
    """The offset in a target at which the teacher wrote a point value such as (0.25 P). It covers no text."""

    points: float = 0.0


@uima_type("cas_pipeline.type.TargetPart")
class TargetPart(Annotation):
    """A separately scored part of a target: the text before a Mark, or else a clause."""

    points: float = 0.0
    """0 where the target has no marks."""


@uima_type("cas_pipeline.type.ComicFeatures")
class ComicFeatures(FeatureSet):
    """The 13 features of CoMiC."""


@uima_type("cas_pipeline.type.OverlapFeatures")
class OverlapFeatures(FeatureSet):
    """Weighted and soft overlap with a target."""


@uima_type("cas_pipeline.type.EmbeddingFeatures")
class EmbeddingFeatures(FeatureSet):
    """The similarity of sentence and word embeddings."""


@uima_type("cas_pipeline.type.EntailmentFeatures")
class EntailmentFeatures(FeatureSet):
    """Whether a target supports or contradicts the answer."""


@uima_type("cas_pipeline.type.ConflictFeatures")
class ConflictFeatures(FeatureSet):
    """Whether the answer conflicts with a target, evades the question or restates the target."""


@uima_type("cas_pipeline.type.SentenceEmbedding")
class SentenceEmbedding(Embedding):
    """The sentence embedding of the answer, as a unit vector."""


@uima_type("cas_pipeline.type.RelationEmbedding")
class RelationEmbedding(Embedding):
    """The hidden state of a network that has compared the answer with a target."""
