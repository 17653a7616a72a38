from cas_pipeline.web.models.accounts import ApiToken, Course, Term, User
from cas_pipeline.web.models.answers import Answer, Attempt, Estimate, GradeChange, Job, Prediction
from cas_pipeline.web.models.exams import Exam, Question

__all__ = [
    "Answer", "ApiToken", "Attempt", "Course", "Estimate", "Exam", "GradeChange", "Job", "Prediction", "Question",
    "Term", "User",
]  # fmt: skip
