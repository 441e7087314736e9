"""The report that lies in a ported project, with its lines as places in the editor."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from cobsmith.editor.places import Place
from cobsmith.editor.session import EditSession
from cobsmith.errors import CobsmithError
from cobsmith.files.reading import read_text
from cobsmith.operations.port.report import REPORT, ReportLine, read_report
from cobsmith.project.layout import is_project


class ShownSection(NamedTuple):
    heading: str
    lines: list[tuple[str, Place | None]]


def port_report(session: EditSession) -> list[ShownSection]:
    """Empty if the draft is not of a port."""
    source, limits = session.source, session.addon.limits
    if source is None or not is_project(source) or not source.with_name(REPORT).is_file():
        return []
    try:
        sections = read_report(read_text(source.with_name(REPORT), limits))
    except (CobsmithError, OSError) as error:
        return [ShownSection(f"{REPORT} cannot be read", [(str(error), None)])]
    fields = _script_fields(session, source)
    return [
        ShownSection(heading, [_shown(x, fields) for x in lines]) for heading, lines in sections
    ]


def _shown(line: ReportLine, fields: dict[str, tuple[int, str]]) -> tuple[str, Place | None]:
    if line.at is None:
        return line.text, None
    if line.at.file not in fields:
        return f"{line.at}: {line.text}", None
    return line.text, Place(*fields[line.at.file], line.at.line, str(line.at))


def _script_fields(session: EditSession, manifest: Path) -> dict[str, tuple[int, str]]:
    """For each script file, its agent and its field. A manifest that has gone wrong gives none."""
    fields = {}
    try:
        tables = tomllib.loads(read_text(manifest, session.addon.limits))["agent"]
        for number, (form, table) in enumerate(zip(session.forms, tables, strict=False)):
            ids = (f"script-{field.id}" for field in form.script_fields)
            files = [*zip(table.get("scripts", ()), ids, strict=False)]
            for file, field in [*files, (table.get("remover"), "remover")]:
                fields[file["file"] if isinstance(file, dict) else file] = number, field
    except (CobsmithError, OSError, ValueError, LookupError, TypeError, AttributeError):
        return {}
    return fields
