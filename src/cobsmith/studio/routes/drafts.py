"""The editor. A draft lives in the studio's memory, and the page sends each edit as it is made."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Response
from fastapi.responses import JSONResponse

from cobsmith.editor.code import nth
from cobsmith.editor.form import AgentForm
from cobsmith.editor.session import EditSession, new_session, session_of, stem_of
from cobsmith.profiles.games import Game
from cobsmith.studio.rendering import dialog, done, download, page, render
from cobsmith.studio.routes.parameters import Field, Here, Number, Switch
from cobsmith.studio.views import findings_of, is_zipped, portrait_of

router = APIRouter()


@dataclass
class Edit:
    what: Literal[
        "name",
        "field",
        "add-field",
        "remove-field",
        "script",
        "add-script",
        "remove-script",
        "remover",
        "derive-remover",
        "dependencies",
        "derive-dependencies",
        "text-file",
        "remove-file",
        "repair",
        "add-agent",
        "add-twin",
        "remove-agent",
    ]
    agent: int = 0
    tag: str = ""
    number: int = 0
    """The number of a script or a file."""
    text: str = ""
    on: bool = False


@router.get("/drafts")
def start_page(studio: Here) -> Response:
    with studio.editing:
        return page(studio, "drafts", drafts=studio.drafts.items(), games=list(Game))


@router.post("/drafts")
def start_new(
    studio: Here, name: Field, game: Annotated[Game, Body()], toy: Switch = True
) -> Response:
    draft = new_session(name, game, toy=toy, limits=studio.limits)
    return done(go=f"/drafts/{studio.drafts.add(draft)}")


@router.post("/addons/{key}/edit")
def start_from(studio: Here, key: str, agent: Number = 0) -> Response:
    listing = studio.listing(key)
    file = Path(listing.download)
    # Work that was saved over one of the demo's examples would vanish with them.
    replaceable = not is_zipped(listing) and not file.is_relative_to(studio.scratch)
    draft = session_of(studio.open(listing), file if replaceable else None)
    return done(go=f"/drafts/{studio.drafts.add(draft)}?agent={agent}")


@router.get("/drafts/{key}")
def editor(studio: Here, key: str, agent: int = 0) -> Response:
    with studio.draft(key) as draft:
        form = draft.form(agent)
        return page(
            studio,
            "editor",
            base=f"/drafts/{key}",
            draft=draft,
            addon=draft.addon,
            form=form,
            number=agent,
            findings=findings_of(draft.addon),
            portrait=portrait_of(form.agent),
        )


@router.post("/drafts/{key}/type")
def typed(studio: Here, key: str, edit: Edit) -> Response:
    """An edit, answered with what follows from it, so that the page need not be drawn again."""
    with studio.draft(key) as draft:
        form = _apply(draft, edit)
        findings = findings_of(draft.addon)
        boxes = {"remover": form.remover}
        if edit.what == "script":
            boxes[f"script-{edit.number}"] = form.script_fields[edit.number]
        code = {
            name: {
                "text": box.typed,
                "html": render("parts/code", lines=form.lines_of(box, findings)),
            }
            for name, box in boxes.items()
        }
        verdict = render("parts/verdict", findings=findings, form=form, base=f"/drafts/{key}")
        return JSONResponse(
            {
                "unsaved": draft.unsaved,
                "code": code,
                "verdict": verdict,
                "dependencies": form.dependencies,
            }
        )


@router.post("/drafts/{key}/change")
def change(studio: Here, key: str, edit: Edit) -> Response:
    with studio.draft(key) as draft:
        before = len(draft.forms)
        _apply(draft, edit)
        after = len(draft.forms)
    return done() if after == before else done(go=f"/drafts/{key}?agent={after - 1}")


def _apply(draft: EditSession, edit: Edit) -> AgentForm:
    form = draft.form(edit.agent)
    edits: dict[str, Callable[[], object]] = {
        "name": lambda: form.rename(edit.text),
        "field": lambda: form.set_field(edit.tag, edit.text),
        "add-field": lambda: form.add_field(edit.tag, edit.text),
        "remove-field": lambda: form.remove_field(edit.tag),
        "script": lambda: form.set_script(edit.number, edit.text),
        "add-script": form.add_script_field,
        "remove-script": lambda: form.remove_script_field(edit.number),
        "remover": lambda: form.set_remover(edit.text),
        "derive-remover": lambda: form.follow(remover=edit.on),
        "dependencies": lambda: form.set_dependencies(edit.text),
        "derive-dependencies": lambda: form.follow(dependencies=edit.on),
        "text-file": lambda: draft.set_text(edit.number, edit.text),
        "remove-file": lambda: draft.remove_file(edit.number),
        "repair": draft.fix,
        "add-agent": lambda: draft.add_agent(edit.agent),
        "add-twin": lambda: draft.add_twin(edit.agent),
        "remove-agent": lambda: draft.remove_agent(edit.agent),
    }
    edits[edit.what]()
    draft.derive()
    return form


@router.post("/drafts/{key}/files")
def add_files(
    studio: Here,
    key: str,
    drop: Field,
    name: Field = "",
    picture: Switch = False,
    agent: Number = 0,
) -> Response:
    dropped = studio.drops.take(drop)
    try:
        with studio.draft(key) as draft:
            if picture:
                draft.set_picture(agent, dropped.files)
            else:
                draft.add_files(dropped.files, name)
            draft.derive()
    finally:
        dropped.discard()
    return done()


@router.get("/drafts/{key}/build")
def build(studio: Here, key: str) -> Response:
    with studio.draft(key) as draft:
        files, findings = draft.build(), findings_of(draft.addon)
    return dialog("build", base=f"/drafts/{key}", files=files, findings=findings)


@router.get("/drafts/{key}/build/zip")
def built_zip(studio: Here, key: str) -> Response:
    with studio.draft(key) as draft:
        return download(f"{stem_of(draft.addon)}.zip", draft.release())


@router.get("/drafts/{key}/build/{number}")
def built_file(studio: Here, key: str, number: int) -> Response:
    with studio.draft(key) as draft:
        return download(*nth(list(draft.build().items()), number, "file"))


@router.get("/drafts/{key}/save")
def ask_where(studio: Here, key: str) -> Response:
    with studio.draft(key) as draft:
        base, name = f"/drafts/{key}", stem_of(draft.addon)
        return dialog("save", base=base, on_disk=draft.on_disk, folder=studio.home.made, name=name)


@router.post("/drafts/{key}/save")
def save(studio: Here, key: str, name: Field = "", replace: Switch = False) -> Response:
    with studio.draft(key) as draft:
        path = draft.save_over() if replace else draft.save_copy(studio.home.made, name)
    studio.rescan(path)
    return done(f"saved as {path}")


@router.post("/drafts/{key}/close")
def close(studio: Here, key: str, discard: Switch = False) -> Response:
    with studio.draft(key) as draft:
        if draft.unsaved and not discard:
            return dialog("discard", base=f"/drafts/{key}", name=draft.forms[0].name)
        studio.drafts.take(key)
    return done(go="/drafts")
