"""Form fields for scores, keys and uploaded files."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from django import forms
from django.conf import settings
from django.core.validators import FileExtensionValidator
from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from cas_pipeline.errors import UserError
from cas_pipeline.io.tables.cells import parse_number
from cas_pipeline.text import normalize_field
from cas_pipeline.web.localization import format_error
from cas_pipeline.web.tasks.pool import run_task
from cas_pipeline.web.tasks.uploads import MAX_ANSWER_LENGTH
from cas_pipeline.web.template_filters import format_score

TABLE_EXTENSIONS = ("csv", "tsv", "txt", "xlsx")


class ScoreField(forms.FloatField):
    """Accepts a decimal point or a decimal comma, whatever the language of the page."""

    widget = forms.TextInput(attrs={"inputmode": "decimal", "autocomplete": "off", "class": "short"})

    def to_python(self, value: object) -> float | None:
        try:
            return value if isinstance(value, int | float) else parse_number(str(value or ""), "", "")
        except UserError:
            raise forms.ValidationError(self.error_messages["invalid"]) from None

    def prepare_value(self, value: object) -> object:
        return format_score(value) if isinstance(value, int | float) else value


class KeysWidget(forms.Widget):
    use_fieldset = True

    def value_from_datadict(self, data: QueryDict, files: object, name: str) -> list[str]:
        return [normalize_field(key) for key in data.getlist(name) if key.strip()]

    def render(self, name: str, value: list[str] | None, attrs: object = None, renderer: object = None) -> str:
        return render_to_string("site/keys_widget.html", {"name": name, "keys": [*(value or ()), ""]})


class KeysField(forms.Field):
    widget = KeysWidget

    def validate(self, value: list[str]) -> None:
        super().validate(value)
        for key in value:
            forms.CharField(max_length=MAX_ANSWER_LENGTH).clean(key)


class Upload(NamedTuple):
    name: str
    content: bytes


class UploadField(forms.FileField):
    def __init__(self, extensions: Sequence[str] = TABLE_EXTENSIONS, **kwargs: object) -> None:
        widget = forms.FileInput(attrs={"accept": ",".join(f".{extension}" for extension in extensions)})
        super().__init__(validators=[FileExtensionValidator(extensions)], widget=widget, **kwargs)

    def clean(self, data: object, initial: object = None) -> Upload | None:
        if not (file := super().clean(data, initial)):
            return None
        if file.size > (limit := settings.MAX_UPLOAD_MEGABYTES) * 2**20:
            message = _("The file is larger than %(limit)s MB. Split it into several.")
            raise forms.ValidationError(message % {"limit": limit})
        return Upload(file.name, file.read())


def parse_uploads[R](read_files: Callable[..., list[R]], language: str, **uploads: Upload | None) -> list[R]:
    """Run a reader of `tasks.uploads` on temporary copies of `uploads`, and convert its error to a `ValidationError`.

    In the error, and in results that are messages, the name of each upload replaces its temporary path.
    """
    names: dict[Path, str] = {}

    def restore_file_names(message: str) -> str:
        for path, name in names.items():
            message = message.replace(str(path), name)
        return message

    with TemporaryDirectory() as directory:
        for stem, upload in uploads.items():
            if upload:
                (path := Path(directory, stem + Path(upload.name).suffix.lower())).write_bytes(upload.content)
                names[path] = upload.name
        try:
            results = run_task(read_files, language, *names)
        except UserError as error:
            raise forms.ValidationError(restore_file_names(format_error(error))) from None
    return [restore_file_names(item) if isinstance(item, str) else item for item in results]  # type: ignore[misc]
