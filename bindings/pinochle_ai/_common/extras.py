"""Optional dependencies, imported on use."""

import importlib
from types import ModuleType


def require(module: str, *, extra: str) -> ModuleType:
    """The module, or an ImportError with the command that installs its extra."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"this needs {module}, which cannot be imported ({error}). "
            f'In a checkout of pinochle-ai, run: pip install ".[{extra}]"'
        ) from error
