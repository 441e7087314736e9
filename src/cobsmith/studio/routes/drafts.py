"""The editor. The page sends each edit as it is made, with the revision that it was made to."""

from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Body, Response
from fastapi.responses import JSONResponse

from cobsmith.diagnostics import count
from cobsmith.editor.assistance import assist
from cobsmith.editor.draft import Draft
from cobsmith.editor.edit import Edit, make, question_before
from cobsmith.editor.numbered import nth
from cobsmith.editor.places import place_of
from cobsmith.editor.port_report import port_report
from cobsmith.editor.session import EditSession, new_session, session_of, stem_of
from cobsmith.editor.sources.opening import open_source, sources_in
from cobsmith.editor.sources.saving import foreseen_problems, save_into_source, try_saving
from cobsmith.editor.store import Deed
from cobsmith.examples.kinds import Kind
from cobsmith.profiles.games import Game
from cobsmith.project.layout import is_project
from cobsmith.studio.folder_picker import look_into, path_named
from cobsmith.studio.rendering import ActionReply, dialog, done, download, page, render, sentence
from cobsmith.studio.routes.parameters import Field, Here, Number, Switch
from cobsmith.studio.state import Studio
from cobsmith.studio.views import portrait_of

router = APIRouter()

Revision = Annotated[int | None, Body(embed=True)]


def refuse_stale(*_: object) -> Response:
    """The reply to a `StaleError`. The page catches up, and keeps what was typed in it."""
    return JSONResponse({"stale": True, "dialog": render("editor/stale")})


@router.get("/drafts")
def start_page(studio: Here) -> Response:
    with studio.editing:
        return page(studio, "drafts", drafts=studio.drafts.listed(), games=list(Game))


@router.post("/drafts")
def start_new(
    studio: Here,
    name: Field,
    game: Annotated[Game, Body()],
    kind: Annotated[Kind | Literal["nothing"], Body()] = Kind.TOY,
    toy: Switch = True,
) -> Response:
    """`toy` set to false is the older way to ask for nothing."""
    wanted = kind if toy and isinstance(kind, Kind) else None
    session = new_session(name, game, wanted, studio.limits)
    with studio.editing:
        return done(go=f"/drafts/{studio.drafts.add(session)}")


@router.post("/addons/{key}/edit")
def start_from(studio: Here, key: str, agent: Number = 0, offer: bool = False) -> Response:
    """With `offer`, unsaved work on the add-on is offered first."""
    listed = studio.listing(key)
    file = Path(listed.download)
    # Work that was saved over one of the demo's examples would vanish with them.
    replaceable = not listed.is_zipped and not file.is_relative_to(studio.scratch)
    session = session_of(studio.open(listed), file if replaceable else None)
    return _start(studio, session, f"/addons/{key}/edit", agent, offer=offer)


@router.get("/sources")
def choose_source(studio: Here, path: str = "") -> Response:
    named = path_named(path) if path.strip() else None
    view = look_into(str(named.parent) if named and named.is_file() else path)
    sources = sources_in(view.path, studio.limits)
    return editor_dialog("sources", view=view, sources=sources, is_project=is_project(view.path))


@router.post("/sources")
def start_from_source(studio: Here, path: Field, offer: bool = False) -> Response:
    session = open_source(path_named(path), studio.limits).session
    return _start(studio, session, "/sources", 0, offer=offer)


def _start(
    studio: Studio, session: EditSession, again: str, agent: int, *, offer: bool
) -> Response:
    with studio.editing:
        if offer and (heads := studio.drafts.unsaved_work_on(session)):
            return editor_dialog(
                "offer", heads=heads, again=again, agent=agent, source=session.source
            )
        add = studio.drafts.resume_or_add if offer else studio.drafts.add
        return done(go=f"/drafts/{add(session)}?agent={agent}")


@router.get("/drafts/{key}")
def editor(studio: Here, key: str, agent: int = 0, shown: str = "") -> Response:
    """`shown` is an agent's id, by which a page finds its agent again when others come and go."""
    with studio.draft(key) as draft:
        session = draft.session
        if shown:
            agent = _number_of(session, shown)
        portrait = portrait_of(session.form(agent).agent)
        values = {"portrait": portrait, "port_report": port_report(session), **_view(draft, agent)}
        return page(studio, "editor", 200, **values)


def _number_of(session: EditSession, shown: str) -> int:
    return next((n for n, form in enumerate(session.forms) if form.id == shown), 0)


def _view(draft: Draft, agent: int) -> dict[str, Any]:
    session = draft.session
    findings = session.findings()
    return {
        "base": f"/drafts/{draft.key}",
        "draft": draft,
        "session": session,
        "addon": session.addon,
        "form": session.form(agent),
        "number": agent,
        "findings": findings,
        "place_of": lambda at: place_of(session, at, agent),
        "unsavable": foreseen_problems(session),
    }


@router.get("/drafts/{key}/revision")
def revision_of(studio: Here, key: str) -> Response:
    with studio.editing:
        return JSONResponse({"revision": studio.drafts.get(key).revision})


@router.post("/drafts/{key}/type")
def typed(studio: Here, key: str, edit: Edit) -> Response:
    """An edit, answered with what follows from it, so that the page need not be drawn again."""
    with studio.draft(key, edit.revision) as draft:
        make(draft, edit)
        view = _view(draft, min(edit.agent, len(draft.session.forms) - 1))
        form = view["form"]
        fields = {"remover": form.remover}
        if edit.what == "script":
            number = form.script_number(edit.part) if edit.part else edit.number
            fields[f"script-{edit.part or number}"] = form.script_fields[number]
        code = {
            name: {
                "text": field.typed,
                "html": render("parts/code", lines=form.lines_of(field, view["findings"])),
            }
            for name, field in fields.items()
        }
        return JSONResponse(
            {
                "revision": draft.revision,
                "unsaved": draft.head.standing.unsaved,
                "code": code,
                "verdict": render("editor/verdict", **view),
                "history": render("editor/history", **view),
                "dependencies": form.dependencies,
            }
        )


@router.post("/drafts/{key}/assist")
def assistance(
    studio: Here, key: str, shown: Field, before: Field, after: Field, completing: Switch = False
) -> Response:
    """Help and completions at the caret of a script box. The draft does not change."""
    with studio.editing:
        session = studio.drafts.get(key).session
        agent = session.form(_number_of(session, shown)).agent
        found = assist(agent, before, after, completing=completing)
    return JSONResponse(
        {
            "help": render("editor/word_help", hover=found.hover, usage=found.usage),
            "completions": render("editor/completions", completions=found.completions),
            "typed": found.typed,
            "rest": found.rest,
        }
    )


@router.post("/drafts/{key}/change")
def change(studio: Here, key: str, edit: Edit) -> Response:
    with studio.draft(key, edit.revision) as draft:
        if question := question_before(draft.session, edit):
            return editor_dialog("derive", draft, edit=edit, question=question)
        before = len(draft.session.forms)
        made = make(draft, edit)
        after = len(draft.session.forms)
    if after != before:
        return done(go=f"/drafts/{key}?agent={after - 1}")
    if edit.what in ("repair", "rename-file"):
        report = render("editor/changed", made=made, is_repair=edit.what == "repair")
        notice = sentence(f"{count(len(made.texts), 'change')} made")
        return ActionReply(dialog=report, notice=notice).sent()
    return done()


@router.post("/drafts/{key}/undo")
def undo(studio: Here, key: str, revision: Revision = None) -> Response:
    with studio.draft(key, revision) as draft:
        return _stepped(draft, "undid", draft.undo())


@router.post("/drafts/{key}/redo")
def redo(studio: Here, key: str, revision: Revision = None) -> Response:
    with studio.draft(key, revision) as draft:
        return _stepped(draft, "redid", draft.redo())


def _stepped(draft: Draft, verb: str, deed: Deed) -> Response:
    go = f"/drafts/{draft.key}?shown={deed.agent}" if deed.agent else None
    return done(f"{verb} {deed.words}", go)


@router.get("/drafts/{key}/build")
def build(studio: Here, key: str) -> Response:
    with studio.draft(key) as draft:
        files, findings = draft.session.build(), draft.session.findings()
    return dialog("build", base=f"/drafts/{key}", files=files, findings=findings)


@router.get("/drafts/{key}/build/zip")
def built_zip(studio: Here, key: str) -> Response:
    with studio.draft(key) as draft:
        return download(f"{stem_of(draft.addon)}.zip", draft.session.release())


@router.get("/drafts/{key}/build/{number}")
def built_file(studio: Here, key: str, number: int) -> Response:
    with studio.draft(key) as draft:
        return download(*nth(list(draft.session.build().items()), number, "file"))


@router.get("/drafts/{key}/save")
def ask_where(studio: Here, key: str, revision: int | None = None) -> Response:
    with studio.draft(key, revision) as draft:
        session = draft.session
        trial = try_saving(session) if session.source else None
        values = {"name": stem_of(draft.addon), "folder": studio.home.made, "trial": trial}
        return editor_dialog("save", draft, **values)


@router.post("/drafts/{key}/save")
def save(
    studio: Here, key: str, name: Field = "", replace: Switch = False, revision: Revision = None
) -> Response:
    with studio.draft(key, revision) as draft, draft.saving() as session:
        if replace and session.source:
            draft.session = save_into_source(session)
            return done(f"saved into {session.source.parent}")
        path = session.save_over() if replace else session.save_copy(studio.home.made, name)
    studio.rescan(path)
    return done(f"saved as {path}")


@router.post("/drafts/{key}/close")
def close(studio: Here, key: str, discard: Switch = False, revision: Revision = None) -> Response:
    with studio.draft(key, revision) as draft:
        if draft.session.unsaved and not discard:
            return editor_dialog("discard", draft)
        studio.drafts.close(key)
    return done(go="/drafts")


def editor_dialog(template: str, draft: Draft | None = None, **values: object) -> Response:
    if draft:
        values |= {"base": f"/drafts/{draft.key}", "draft": draft, "session": draft.session}
    return ActionReply(dialog=render(f"editor/{template}", **values)).sent()
