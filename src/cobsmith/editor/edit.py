"""The edits that a page can ask for, and the words for each in the history."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cobsmith.diagnostics import Diagnostic, listing
from cobsmith.editor.draft import Draft
from cobsmith.editor.form import AgentForm
from cobsmith.editor.numbered import nth
from cobsmith.editor.session import EditSession
from cobsmith.editor.store import Deed
from cobsmith.edits.changes import TextChange
from cobsmith.edits.rename import Renamed

_TYPING = ("name", "field", "script", "remover", "dependencies", "text-file")


@dataclass
class Edit:
    what: Literal[
        "name",
        "field",
        "add-field",
        "remove-field",
        "switch-field",
        "script",
        "add-script",
        "remove-script",
        "remover",
        "derive-remover",
        "dependencies",
        "derive-dependencies",
        "text-file",
        "rename-file",
        "remove-file",
        "repair",
        "add-agent",
        "add-twin",
        "remove-agent",
    ]
    agent: int = 0
    tag: str = ""
    number: int = 0
    """The position of a script or a file, for a caller that gives no `part`."""
    part: str = ""
    """The id of a script or a file."""
    text: str = ""
    on: bool = False
    revision: int | None = None
    """Of the draft as the caller last saw it. Only a caller that gives it is asked questions."""
    force: bool = False
    """Whether the user has agreed to what `question_before` asked."""


class Made(NamedTuple):
    deed: Deed
    texts: list[TextChange]
    """What an edit changed that the user did not type."""
    warnings: list[Diagnostic]


def question_before(session: EditSession, edit: Edit) -> str | None:
    """What the user may not expect `edit` to do away with."""
    form = session.form(edit.agent)
    if edit.revision is None or edit.force or not edit.on:
        return None
    if edit.what == "derive-remover" and form.loses_remover:
        return "the remover that is there now differs from the one that would be worked out"
    if edit.what == "derive-dependencies" and (lost := form.lost_dependencies):
        return f"no script uses {listing(lost)}, which would leave the list"
    return None


def make(draft: Draft, edit: Edit) -> Made:
    form = draft.session.form(edit.agent)
    words, change = _planned(draft.session, form, edit)
    deed = Deed(words, form.id, edit.what if edit.what in _TYPING else "")
    with draft.editing(deed):
        result = change()
    if isinstance(result, Renamed):
        return Made(deed, *result)
    return Made(deed, result or [], [])


_Plan = tuple[str, Callable[[], Renamed | list[TextChange] | None]]


def _planned(session: EditSession, form: AgentForm, edit: Edit) -> _Plan:
    tag, text, agent = edit.tag, edit.text, edit.agent
    script = file = ""
    number = edit.number
    if edit.what in ("script", "remove-script"):
        number = form.script_number(edit.part) if edit.part else number
        script = f"Script {number + 1}"
    elif edit.what.endswith("-file"):
        number = session.file_number(edit.part) if edit.part else number
        file = nth(session.addon.assets, number, "file").name
    ticking = "ticking" if edit.on else "unticking"
    plans: dict[str, _Plan] = {
        "name": ("typing the name", lambda: form.rename(text)),
        "field": (f"typing in {tag}", lambda: form.set_field(tag, text)),
        "add-field": (f"adding {tag}", lambda: form.add_field(tag, text)),
        "remove-field": (f"removing {tag}", lambda: form.remove_field(tag)),
        "switch-field": (f"changing the kind of {tag}", lambda: form.switch_field(tag)),
        "script": (f"typing in {script}", lambda: form.set_script(number, text)),
        "add-script": ("adding a script", form.add_script_field),
        "remove-script": (f"removing {script}", lambda: form.remove_script_field(number)),
        "remover": ("typing in the remover", lambda: form.set_remover(text)),
        "derive-remover": (f'{ticking} "Work it out"', lambda: form.follow(remover=edit.on)),
        "dependencies": ("typing in the dependencies", lambda: form.set_dependencies(text)),
        "derive-dependencies": (
            f'{ticking} "Work them out"',
            lambda: form.follow(dependencies=edit.on),
        ),
        "text-file": (f"typing in {file}", lambda: session.set_text(number, text)),
        "rename-file": (f"renaming {file}", lambda: session.rename_file(number, text)),
        "remove-file": (f"removing {file}", lambda: session.remove_file(number)),
        "repair": ("the fixes", session.fix),
        "add-agent": ("adding an agent", lambda: session.add_agent(agent)),
        "add-twin": (f"copying {form.name}", lambda: session.add_twin(agent)),
        "remove-agent": (f"removing {form.name}", lambda: session.remove_agent(agent)),
    }
    return plans[edit.what]
