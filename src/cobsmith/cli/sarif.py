"""Findings as SARIF 2.1.0, the format in which GitHub and other services take them."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from cobsmith.cli.remedies import advice
from cobsmith.codepage import printable
from cobsmith.diagnostics import Location
from cobsmith.files.names import whole_path
from cobsmith.operations.check.selection import find_rule
from cobsmith.rules.findings import Finding
from cobsmith.rules.registry import Rule
from cobsmith.version import __version__

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_ROOT = "%SRCROOT%"
# GitHub's limits.
_LONGEST_DESCRIPTION = 1024
_MOST_PLACES = 100

_Json = dict[str, Any]


def sarif_log(findings: Sequence[Finding], checked: Path) -> _Json:
    """Paths start at the top of the Git checkout that holds `checked`, or at the current folder."""
    whole = whole_path(checked)
    root = next((f for f in (whole, *whole.parents) if (f / ".git").exists()), Path.cwd())
    names = sorted({finding.rule for finding in findings})
    rules = [_rule(find_rule(name)) for name in names]
    run = {
        "tool": {"driver": {"name": "cobsmith", "version": __version__, "rules": rules}},
        "originalUriBaseIds": {_ROOT: {"uri": root.as_uri().removesuffix("/") + "/"}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(each, names.index(each.rule), root) for each in findings],
    }
    return {"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> _Json:
    paragraphs = [" ".join(each.split()) for each in rule.explanation.split("\n\n")]
    return {
        "id": rule.name,
        "shortDescription": _text(paragraphs[0].partition(". ")[0].removesuffix(".") + "."),
        "fullDescription": _text(paragraphs[0][:_LONGEST_DESCRIPTION]),
        "help": _text("\n\n".join([*paragraphs, f"In the game: {rule.effect}."])),
        "defaultConfiguration": {"level": rule.severity.value},
    }


def _result(finding: Finding, rule_index: int, root: Path) -> _Json:
    remedy = advice(finding.remedy)
    places = [_place(at, root) for at in finding.locations[:_MOST_PLACES] if at.file]
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity.value,
        "message": _text(printable(finding.message + (f" ({remedy})" if remedy else ""))),
        "locations": places[:1],
        "relatedLocations": [{"id": n, **place} for n, place in enumerate(places[1:], 1)],
    }


def _place(at: Location, root: Path) -> _Json:
    """GitHub needs a line. A place in an add-on or a zip gets the first, and is spelt out."""
    whole = whole_path(at.file or "")
    file = next((each for each in (whole, *whole.parents) if os.path.isfile(each)), whole)  # noqa: PTH113
    if file.is_relative_to(root):
        artifact = {
            "uri": quote(os.fsencode(file.relative_to(root).as_posix())),
            "uriBaseId": _ROOT,
        }
    else:
        artifact = {"uri": file.as_uri()}
    is_in_text = file == whole and at.block is None and at.part is None
    region = {"startLine": at.line if is_in_text and at.line else 1}
    if is_in_text and at.line and at.column:
        region["startColumn"] = at.column
    place: _Json = {"physicalLocation": {"artifactLocation": artifact, "region": region}}
    if not is_in_text:
        inner = at._replace(file=whole.relative_to(file.parent).as_posix())
        place["message"] = _text(printable(str(inner)))
    return place


def _text(text: str) -> _Json:
    """In SARIF, {0} is a placeholder, and [words](1) is a link."""
    return {"text": re.sub(r"[{}]", r"\g<0>\g<0>", text).replace("](", "] (")}
