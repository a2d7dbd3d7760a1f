"""Reading a YAML file that a user wrote."""

import os
from pathlib import Path
from typing import Any

from docfreq_index.errors import SettingsError


def read_yaml(path: str | os.PathLike[str]) -> Any:
    """The file's one document, as plain lists, dicts and scalars."""
    import yaml

    try:
        return yaml.safe_load(Path(path).read_bytes())
    except yaml.YAMLError as error:
        raise SettingsError(f"{path}: not valid YAML: {' '.join(str(error).split())}") from error
