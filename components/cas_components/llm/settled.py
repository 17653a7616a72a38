"""Recognizes the answers whose grade does not depend on a language model."""

from cas_components.grader_models.verdicts import select_verdicts
from cas_pipeline.cas import Cas
from cas_pipeline.engine import DeclarationGroup, Reads, ReadsText
from cas_pipeline.layers.kinds import KindVerdict
from cas_pipeline.layers.meaning import Conflict, Evasion, Restatement


class SettledAnswerTest(DeclarationGroup):
    """Tests whether an answer is blank, or whether the question's kind or a safe rule decides its grade."""

    def __init__(self) -> None:
        self.text, self.verdicts = ReadsText(), Reads(KindVerdict, optional=True)
        self.restatements = Reads(Restatement, optional=True)
        self.conflicts, self.evasions = Reads(Conflict, optional=True), Reads(Evasion, optional=True)

    def __call__(self, cas: Cas) -> bool:
        verdicts = select_verdicts(self.verdicts(cas))
        is_decided = all(verdict.status == "decided" and verdict.fit != "possible" for verdict in verdicts)
        return (
            not self.text(cas).strip()
            or (is_decided and len({verdict.share for verdict in verdicts}) == 1)
            or any(restatement.literal for restatement in self.restatements(cas))
            or any(conflict.kind == "known_wrong" for conflict in self.conflicts(cas))
            or any(evasion.decisive for evasion in self.evasions(cas))
        )
