"""Locates a spaCy model, and downloads a default model at first use."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
lazy import asyncio
lazy from concurrent.futures import ThreadPoolExecutor

from platformdirs import user_cache_path
lazy from rattler import Client, Gateway
lazy from rattler.networking import RetryMiddleware
lazy from rattler.package_streaming import download_and_extract
lazy from spacy.util import get_installed_models

from cas_components.lang import get_language
from cas_pipeline.errors import OptionRef, UserError

CHANNEL = "conda-forge"
MODEL_VERSION = "3.8.0"
"""Pinned, because stored models refuse to run with another version."""
MAX_RETRIES = 4
TIMEOUT_SECONDS = 300
_BIND_OPTION = OptionRef("bind", {"spacy": "DIRECTORY"})


def find_model(language: str, location: str | None) -> str | Path:
    """Return the argument for `spacy.load`: a directory, or the name of an installed model."""
    default_name = get_language(language).spacy_model
    if not (name := location or default_name):
        raise UserError(
            t"There is no default spaCy model for {language!r}.",
            code="no-default-spacy-model",
            remedy=t"Supply one with {_BIND_OPTION}.",
        )
    if location and Path(location).is_dir():
        return _find_pipeline_directory(Path(location))
    if name in get_installed_models():
        return name
    if name != default_name:
        raise UserError(
            t"The spaCy model {name!r} is neither a directory nor installed, nor the default for {language!r}.",
            code="spacy-model-not-found",
            remedy=t"Check {_BIND_OPTION}.",
        )
    cache_directory = user_cache_path("cas-pipeline") / "spacy" / f"{name}-{MODEL_VERSION}"
    if not cache_directory.is_dir():
        _fetch_model(name, cache_directory)
    return cache_directory


def _find_pipeline_directory(directory: Path) -> Path:
    """An unpacked model package has the pipeline up to three levels below its root."""
    for depth in range(4):
        for config_file in sorted(directory.glob("*/" * depth + "config.cfg")):
            return config_file.parent
    raise UserError(
        "This directory contains no spaCy model: it has no config.cfg.", directory, code="invalid-spacy-model"
    )


def _fetch_model(name: str, destination: Path) -> None:
    print(f"Fetching the spaCy model {name} from {CHANNEL} into {destination.parent}", file=sys.stderr)
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        # The download runs in a thread, because a notebook already has a running event loop.
        with TemporaryDirectory(dir=destination.parent) as temporary, ThreadPoolExecutor(1) as executor:
            executor.submit(asyncio.run, _download_package(name, Path(temporary))).result()
            _find_pipeline_directory(Path(temporary)).rename(destination)
    except Exception as error:  # The errors of py-rattler have no common base class.
        if not destination.is_dir():  # Otherwise a concurrent process has completed the download.
            cause = (str(error) or repr(error)).splitlines()[0]
            raise UserError(
                t"The spaCy model {name} could not be fetched ({cause}).",
                code="spacy-download-failed",
                remedy=t"Install it with 'python -m spacy download {name}', or copy its directory from another "
                t"machine and specify {_BIND_OPTION}.",
            ) from None


async def _download_package(name: str, directory: Path) -> None:
    client = Client([RetryMiddleware(MAX_RETRIES)], timeout=TIMEOUT_SECONDS)
    gateway = Gateway(cache_dir=directory / "index", client=client)
    specification = f"spacy-model-{name} =={MODEL_VERSION}"
    [records] = await gateway.query([CHANNEL], ["noarch"], [specification], recursive=False)
    if not records:
        raise LookupError(f"{CHANNEL} has no package {specification}")
    record = max(records, key=lambda record: record.build_number)
    await download_and_extract(client, record.url, directory, record.sha256)
