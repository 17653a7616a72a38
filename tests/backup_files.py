"""Access to the backups in an output directory."""

from pathlib import Path

from cas_pipeline.io.files import BACKUP_DIRECTORY


def list_backups(output_directory, pattern="**/*"):
    """Return the files that match `pattern` in the backup directories of all runs, oldest first."""
    return sorted(path for path in Path(output_directory, BACKUP_DIRECTORY).glob(f"*/{pattern}") if path.is_file())
