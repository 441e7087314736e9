"""Where in the editor a finding's place is: which agent, which field, and which line as typed."""

from collections.abc import Iterator
from typing import NamedTuple

from cobsmith.diagnostics import Location
from cobsmith.editor.form import AgentForm, field_id
from cobsmith.editor.session import EditSession


class Place(NamedTuple):
    agent: int
    field: str
    """The id of the field, script or file on that agent's page."""
    line: int | None
    words: str


def place_of(session: EditSession, at: Location, shown: int) -> Place | None:
    """Where several agents have the place, as they share an RCB or a name, `shown` comes first."""
    for number in sorted(range(len(session.forms)), key=lambda number: number != shown):
        form = session.forms[number]
        for field, line, words in _places_in(form, at):
            parts = (number != shown and form.name, words, line and f"line {line}")
            return Place(number, field, line, " › ".join(part for part in parts if part))
    if asset := next((a for a in session.addon.assets if a.name == at.block), None):
        words = f"{asset.name} › line {at.line}" if at.line else asset.name
        return Place(shown, f"file-{session.id_of(asset)}", at.line, words)
    return None


def _places_in(form: AgentForm, at: Location) -> Iterator[tuple[str, int | None, str]]:
    for field, code, script in form.placed():
        if script.location[:3] == at[:3]:
            line = form.typed_line(code, script, at.line) if at.line else None
            if field is form.remover:
                yield "remover", line, "Remover"
            else:
                yield f"script-{field.id}", line, f"Script {form.script_number(field.id) + 1}"
    if at[:2] == form.agent.location[:2]:
        if at.part and any(field.tag == at.part for field in form.fields):
            yield field_id(at.part), None, at.part
        elif at.part and at.part.startswith("Dependency") and form.lists_dependencies:
            number = at.part.rpartition(" ")[2]
            is_listed = number.isdecimal() and len(number) < 9
            yield "dependencies", int(number) if is_listed else None, "Dependencies"
        else:
            yield "name", None, "About it"
