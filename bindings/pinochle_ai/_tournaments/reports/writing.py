"""A report as a file, of the kind that its name says."""

from collections.abc import Iterable
from pathlib import Path

from pinochle_ai._common.files import replacing
from pinochle_ai._tournaments.reports import paper
from pinochle_ai._tournaments.reports.report import render
from pinochle_ai._tournaments.statistics.findings import Findings

_TEXTS = {"html": render, "htm": render, "tex": paper.latex, "md": paper.markdown}
_FIGURES = ("svg", "pdf")


def kind_of_report(path: Path) -> str:
    if (kind := path.suffix.lower().removeprefix(".")) not in (*_TEXTS, *_FIGURES):
        raise ValueError(f"the report's name must end in .html, .tex, .md, .svg or .pdf; got {path}")
    return kind


def write_report(findings: Findings, path: Path, databases: Iterable[Path], ours: bytes = b"") -> None:
    """The databases must not be overwritten. `ours` is as for `replacing`."""
    kind = kind_of_report(path)
    read = next((db for db in databases if path.exists() and db.exists() and path.samefile(db)), None)
    with replacing(path, source=read, ours=ours) as draft:
        if kind in _FIGURES:
            paper.draw(findings, draft, kind)
        else:
            draft.write_text(_TEXTS[kind](findings), encoding="utf-8")
