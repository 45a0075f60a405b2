"""Keeps users' text from acting on whatever shows it."""


def printable(text: str) -> str:
    """One line, with control characters (and so terminal escapes) spelled out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def spreadsheet_text(text: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
