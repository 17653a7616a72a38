from cas_components.features import create_feature_set
from cas_components.lang.words import QUESTION_FORMS
from cas_pipeline.cas import Cas
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import SelectedTarget
from cas_pipeline.layers.focus import QuestionType
from cas_pipeline.layers.weighting import QuestionFeatures


class QuestionFeatureExtractor(Engine):
    """Computes the 11 indicators of the question's type (Rudzewitz 2015, section 6.2.2). Exactly one of them is 1."""

    selections = Reads(SelectedTarget)
    question_types = Reads(QuestionType, view="question")
    features = Writes(QuestionFeatures)

    def process(self, cas: Cas) -> None:
        question_type = self.question_types.first(cas)
        question_form = question_type.value if question_type and question_type.value in QUESTION_FORMS else "other"
        values = {f"question.{form.replace('/', '_')}": form == question_form for form in QUESTION_FORMS}
        for selection in self.selections(cas):
            self.features.add(cas, create_feature_set(QuestionFeatures, selection.target, values))
