from collections.abc import Sequence
from math import inf

from pydantic import Field

from cas_pipeline.cas import Cas, get_elements, within
from cas_pipeline.engine import Engine, Reads, Writes
from cas_pipeline.layers.assessment import SelectedTarget, Target
from cas_pipeline.layers.similarity import NormalForm, Replacement


class Replacer(Engine):
    """Maps terms of the answer to related terms of each key (Ince and Kutlu 2021, algorithms 1 and 2).

    A synonym has weight 1, and a hypernym or hyponym 1/2^distance. A term that occurs in the key is never replaced.
    """

    selections = Reads(SelectedTarget)
    targets = Reads(Target, view="target")
    answer_forms = Reads(NormalForm)
    target_forms = Reads(NormalForm, view="target")
    replacements = Writes(Replacement)

    max_distance: int = Field(2, ge=0, le=3)
    """The maximum number of steps between a word and its hypernym."""

    def process(self, cas: Cas) -> None:
        answer_forms = self.answer_forms(cas)
        for target in (selection.target for selection in self.selections(cas) if selection.target):
            key_forms = within(self.target_forms(cas), target)
            key_terms = {term for form in key_forms for term in get_elements(form.terms)}
            covered_terms = {term for form in answer_forms for term in get_elements(form.terms)}
            for form in (form for form in answer_forms if not key_terms.issuperset(get_elements(form.terms))):
                if nearest := self._find_nearest(form, key_forms, covered_terms):
                    distance, key_form = nearest
                    covered_terms.update(get_elements(key_form.terms))
                    self.replacements.add(cas, Replacement(form.begin, form.end, target, key_form, 1 / 2**distance))

    def _find_nearest(
        self, form: NormalForm, key_forms: Sequence[NormalForm], covered_terms: set[str]
    ) -> tuple[float, NormalForm] | None:
        """Terms of the key that the answer does not cover yet are preferred."""
        pairs = ((min(_get_distance(form, other), _get_distance(other, form)), other) for other in key_forms)
        related = [(distance, other) for distance, other in pairs if distance <= self.max_distance]
        return min(
            related, key=lambda pair: (covered_terms.issuperset(get_elements(pair[1].terms)), pair[0]), default=None
        )


def _get_distance(form: NormalForm, other: NormalForm) -> float:
    """Return 0 if `other` is a synonym of `form`, its distance if it is a hypernym, and otherwise infinity."""
    if other.name in get_elements(form.synonyms):
        return 0
    hypernyms = get_elements(form.hypernyms)
    return get_elements(form.distances)[hypernyms.index(other.name or "")] if other.name in hypernyms else inf
