"""The files of a draft. They go by their ids, which stay as other files come and go."""

from fastapi import APIRouter, Response

from cobsmith.diagnostics import listing
from cobsmith.editor.draft import Draft
from cobsmith.editor.files import UnusableNameError, contents_of, replacements_by
from cobsmith.editor.store import Deed
from cobsmith.studio.rendering import done
from cobsmith.studio.routes import contents
from cobsmith.studio.routes.drafts import Revision, editor_dialog
from cobsmith.studio.routes.parameters import Field, Here, Number, Switch
from cobsmith.studio.state import Shelf
from cobsmith.studio.views import Medium, medium_of, text_of

router = APIRouter(prefix="/drafts/{key}")


@router.post("/files")
def add_files(
    studio: Here,
    key: str,
    drop: Field,
    name: Field = "",
    picture: Switch = False,
    agent: Number = 0,
    revision: Revision = None,
    force: Switch = False,
    keep: bool = False,
) -> Response:
    """A caller that gives a `revision` is asked for a usable name, and before a file is replaced.

    The files wait for the answer: a `name`, or `force`, perhaps with `keep` for the spare frames.
    """
    files, question = studio.drops.get(drop).files, None
    try:
        with studio.draft(key, revision) as draft:
            if picture:
                with draft.editing(Deed("choosing the picture", draft.session.form(agent).id)):
                    draft.session.set_picture(agent, files)
                return done()
            try:
                new = contents_of(draft.addon, files, name, keep_frames=keep)
            except UnusableNameError as error:
                if revision is None:
                    raise
                question = editor_dialog("name_sprite", draft, drop=drop, why=error.diagnostics)
                return question
            if revision is not None and not force and (old := replacements_by(draft.addon, new)):
                values = {"drop": drop, "name": name, "replaced": old, "is_alone": len(new) == 1}
                question = editor_dialog("replace", draft, **values)
                return question
            _add(draft, new)
            return done()
    finally:
        if question is None:
            studio.drops.take(drop).discard()


def _add(draft: Draft, new: dict[str, bytes]) -> None:
    verb = "replacing" if all(map(draft.addon.find_asset, new)) else "adding"
    with draft.editing(Deed(f"{verb} {listing(new)}")) as session:
        session.add_files(new)


@router.get("/parts/{part}")
def file(studio: Here, key: str, part: str) -> Response:
    with studio.draft(key) as draft:
        return contents.file(studio, Shelf.DRAFTS, key, draft.session.file_number(part))


@router.get("/parts/{part}/view")
def view(studio: Here, key: str, part: str, revision: int | None = None) -> Response:
    with studio.draft(key, revision) as draft:
        number = draft.session.file_number(part)
        asset = draft.addon.assets[number]
        if medium_of(asset) is Medium.SPRITE:
            return contents.view(studio, Shelf.DRAFTS, key, number)
        return editor_dialog("text", draft, asset=asset, part=part, text=text_of(asset))


@router.get("/parts/{part}/rename")
def ask_name(studio: Here, key: str, part: str, revision: int | None = None) -> Response:
    with studio.draft(key, revision) as draft:
        asset = draft.addon.assets[draft.session.file_number(part)]
        return editor_dialog("rename", draft, asset=asset, part=part)
