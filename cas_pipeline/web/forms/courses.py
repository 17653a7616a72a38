"""The forms for a course: its settings, its terms and its users."""

from django import forms
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from cas_pipeline.io.tables.terms import split_terms
from cas_pipeline.web.forms.fields import TABLE_EXTENSIONS, UploadField, parse_uploads
from cas_pipeline.web.models import Course, Term
from cas_pipeline.web.tasks.uploads import read_ontology_notes, read_term_table, read_user_table


class CourseForm(forms.ModelForm):
    file = UploadField(
        (*TABLE_EXTENSIONS, "owl", "rdf", "ttl", "xml"),
        label=_("Ontology"),
        required=False,
        help_text=_("Optional: OWL, or a table of facts. With it, the grader explains wrong statements."),
    )
    remove_ontology = forms.BooleanField(required=False)

    class Meta:
        model, fields = Course, ["title", "language", "enrolment_open"]

    def __init__(self, *args: object, **kwargs: object) -> None:
        super().__init__(*args, **kwargs)
        self.notes: list[str] = []
        if name := self.instance.ontology_name:
            self.fields["remove_ontology"].label = _("Remove the ontology %(name)s") % {"name": name}
        else:
            del self.fields["remove_ontology"]

    def clean(self) -> None:
        if (upload := self.cleaned_data.get("file")) and not self.errors:
            self.notes = parse_uploads(read_ontology_notes, self.cleaned_data["language"], ontology=upload)
        if upload or self.cleaned_data.get("remove_ontology"):
            self.instance.ontology_name, self.instance.ontology = upload or ("", b"")


class TermImportForm(forms.Form):
    file = UploadField(
        label=_("Add terms from a table"),
        help_text=_("With the columns term, synonyms, abbreviations, hypernyms and antonyms."),
    )

    def __init__(self, *args: object, language: str) -> None:
        super().__init__(*args)
        self._language = language

    def clean(self) -> None:
        if not self.errors:
            self.rows = parse_uploads(read_term_table, self._language, terms=self.cleaned_data["file"])


class TermForm(forms.ModelForm):
    def clean_term(self) -> str:
        """Reject a lone dash or separator: the term reader treats it as empty, and would reject the whole table."""
        if not split_terms(self.cleaned_data["term"]):
            raise forms.ValidationError(self.fields["term"].error_messages["required"])
        return self.cleaned_data["term"]


TermFormSet = forms.inlineformset_factory(
    Course, Term, TermForm, fields=Term.COLUMNS, extra=3, widgets=dict.fromkeys(Term.COLUMNS, forms.TextInput)
)


class UserImportForm(forms.Form):
    file = UploadField(
        label=_("Table of people"),
        help_text=_(
            "CSV or Excel with the column username, and if you like first name, last name, email, password, role and "
            "course. Missing passwords are made up, and shown once."
        ),
    )
    course = forms.ModelChoiceField(Course.objects.only("title"), label=_("Add them to the course"), required=False)

    def clean(self) -> None:
        if not self.errors:
            self.rows = parse_uploads(read_user_table, get_language()[:2], users=self.cleaned_data["file"])
