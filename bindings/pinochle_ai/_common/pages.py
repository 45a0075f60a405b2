"""HTML from templates, in which users' text stays text."""

import jinja2

# How each page that we save begins, up to the first word of its title.
PAGE_START = b"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'%s">
<title>Pinochle """


def environment(*packages: str) -> jinja2.Environment:
    """It finds templates in these packages' `templates` folders."""
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(package) for package in packages])
    return jinja2.Environment(
        loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
