"""The command line of an engine: a program in any language. docs/tasks/engines.md has the protocol."""

import os
import re
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from pinochle_ai._agents.needs import known_checksum

_SCRIPTS = (".py", ".js", ".mjs", ".ts", ".rb", ".pl", ".php", ".lua", ".r", ".jl", ".sh", ".jar", ".dll")


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]  # the first is the executable's absolute path
    folder: Path  # that it runs in
    checksums: Mapping[Path, str]  # of the executable, and then of any scripts that it is given

    @classmethod
    def parse(cls, spec: str, folder: Path) -> Self:
        """All that follows `cmd=` is the command, commas too."""
        found = re.fullmatch(r"[^:]*:\s*cmd\s*=([^\0]*)", spec, re.IGNORECASE)
        try:
            name, *arguments = map(os.path.expanduser, shlex.split(found[1] if found else "") or [""])
        except ValueError as error:
            raise ValueError(f"cannot split the command {spec!r}: {str(error).lower()}") from None
        if not name:
            raise ValueError(f"{spec!r} names no command; write it as engine:cmd=./mybot")
        executable = _executable(name, folder := folder.absolute())
        scripts = filter(
            os.path.isfile, (folder / word for word in arguments if word.lower().endswith(_SCRIPTS))
        )
        return cls(
            (str(executable), *arguments),
            folder,
            {path: known_checksum(path) for path in (executable, *scripts)},
        )


def _executable(name: str, folder: Path) -> Path:
    if found := shutil.which(str(folder / name) if "/" in name else name):
        return Path(found).absolute()
    if not os.path.isfile(folder / name):  # noqa: PTH113 (it never raises)
        raise ValueError(f"there is no program {name}" + (f" in {folder}" if name.startswith(".") else ""))
    advice = "make it executable with chmod +x, or name its interpreter" if "/" in name else f"write ./{name}"
    raise ValueError(f"cannot run {name}: {advice}")
