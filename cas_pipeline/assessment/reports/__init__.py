"""Self-contained HTML reports."""

from pathlib import Path

lazy from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from cas_pipeline.io.files import write_file


def render_report(template: str, path: Path, package: str = __name__, **values: object) -> None:
    """Write `template` from `package` to `path`, with all `values` escaped. It may extend the templates here."""
    loader = ChoiceLoader([PackageLoader(package, "."), PackageLoader(__name__, ".")])
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    write_file(path, environment.get_template(template).render(values).encode(errors="replace"))
