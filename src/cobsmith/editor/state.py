"""An edit session as plain data and back: what a draft stores, and what undo returns to.

A `State` is one step of the history. A `Standing` is what undo leaves alone, such as where the work
was last saved. Both are part of the format of a stored draft.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from cobsmith.addon.agent import Agent
from cobsmith.addon.load.open import attach_rcb, parse_addon
from cobsmith.caos.classifier import ScriptRole
from cobsmith.editor.form import AgentForm
from cobsmith.editor.save import OnDisk
from cobsmith.editor.script_field import Original, ScriptField
from cobsmith.editor.session import EditSession
from cobsmith.limits import Limits
from cobsmith.profiles.games import Game

Json = dict[str, Any]


class State(NamedTuple):
    form: Json
    """All that the bytes do not say: ids, ticks, and code as it was typed."""
    contents: list[bytes]
    """The add-on, any RCB, and the files that go beside it."""


class Standing(NamedTuple):
    title: str
    games: list[str]
    path: str
    """Where the add-on was opened from or saved to. For a new add-on, only its file's name."""
    unsaved: bool
    saved: str | None
    on_disk: Json | None
    source: str | None
    ignored_rules: Sequence[str] = ()

    @property
    def listed_games(self) -> list[Game]:
        return list(map(Game, self.games))


def state_of(session: EditSession) -> State:
    addon = session.addon
    loose = [asset for asset in addon.assets if not asset.packed]
    form = {
        "agents": [_described(form) for form in session.forms],
        "files": [session.id_of(asset) for asset in addon.assets],
        "rcb": addon.rcb and addon.rcb.path,
        "loose": [asset.name for asset in loose],
    }
    rcb = [addon.rcb.to_bytes()] if addon.rcb else []
    return State(form, [addon.to_bytes(), *rcb, *(asset.read() for asset in loose)])


def standing_of(session: EditSession) -> Standing:
    disk = session.on_disk
    return Standing(
        session.forms[0].name,
        list(map(str, session.addon.games)),
        session.addon.path or "",
        session.unsaved,
        session.saved,
        disk._asdict() | {"path": str(disk.path)} if disk else None,
        str(session.source) if session.source else None,
        list(session.ignored_rules),
    )


def session_from(state: State, standing: Standing, limits: Limits) -> EditSession:
    contents = iter(state.contents)
    addon = parse_addon(next(contents), standing.path, limits)
    if state.form["rcb"]:
        attach_rcb(addon, next(contents), state.form["rcb"])
    for name, content in zip(state.form["loose"], contents, strict=True):
        addon.add_asset(name, content)
    forms = [_form_from(*pair) for pair in zip(addon.agents, state.form["agents"], strict=True)]
    session = EditSession(addon, forms)
    session.file_ids |= zip(addon.assets, state.form["files"], strict=True)
    session.saved, session.ignored_rules = standing.saved, list(standing.ignored_rules)
    session.source = Path(standing.source) if standing.source else None
    if disk := standing.on_disk:
        session.on_disk = OnDisk(Path(disk["path"]), disk["digests"], disk["is_original"])
    return session


def _described(form: AgentForm) -> Json:
    fields = (*form.script_fields, form.remover)
    return {
        "id": form.id,
        "code": [
            {"id": field.id, "typed": field.typed, "original": field.original and [*field.original]}
            for field in fields
        ],
        "derives_remover": form.derives_remover,
        "derives_dependencies": form.derives_dependencies,
        "first_name": form.first_name,
        "first_tags": dict(form.first_tags),
        "categories": dict(form.categories),
    }


def _form_from(agent: Agent, described: Json) -> AgentForm:
    form = AgentForm(agent)
    *scripts, remover = described["code"]
    form.id = described["id"]
    form.script_fields = [_field_from(agent, each, is_remover=False) for each in scripts]
    form.remover = _field_from(agent, remover, is_remover=True)
    form.derives_remover = described["derives_remover"]
    form.derives_dependencies = described["derives_dependencies"]
    form.first_name = described["first_name"]
    form.first_tags = dict(described["first_tags"])
    form.categories = dict(described["categories"])
    return form


def _field_from(agent: Agent, described: Json, *, is_remover: bool) -> ScriptField:
    field = ScriptField(id=described["id"])
    if described["original"]:
        role, text, source = described["original"]
        field.original = Original(ScriptRole(role), text, source)
    return field.retyped(described["typed"], agent.variant, is_remover=is_remover)
