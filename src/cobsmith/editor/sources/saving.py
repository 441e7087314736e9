"""Saving a draft into its source: all of the edits, or no file is touched.

A plan is first tried on a copy of the source. The copy must build, and must give what the draft has
wherever the draft was edited. So a writer's mistake is a refusal, and never a damaged source.
"""

import os
import shutil
from collections.abc import Container, Iterator
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from cobsmith.diagnostics import Diagnostic, Location, Severity
from cobsmith.editor.form import AgentForm
from cobsmith.editor.save import SAVE_A_COPY
from cobsmith.editor.script_field import shown
from cobsmith.editor.session import EditSession
from cobsmith.editor.sources.files import SourceFiles
from cobsmith.editor.sources.opening import Opened, open_source, words_of
from cobsmith.editor.sources.planning import Plan, cannot_save, paired, paired_forms, plan
from cobsmith.edits.changes import FileChange, write_changes
from cobsmith.errors import CobsmithError, SourceError, as_error
from cobsmith.files.atomic import common_folder
from cobsmith.files.transaction import transaction
from cobsmith.formats.sprites.codec import encode_sprite, read_sprite
from cobsmith.formats.sprites.kinds import SpriteKind
from cobsmith.limits import Limits
from cobsmith.project.layout import CACHE, is_project
from cobsmith.project.repository import repository_of


class Trial(NamedTuple):
    changes: list[FileChange]
    moves: dict[Path, Path]
    problems: list[Diagnostic]
    """Why it cannot be saved."""
    follows: list[str]
    """What was not edited and changes all the same, because the source shares or derives it."""


def foreseen_problems(session: EditSession) -> list[Diagnostic]:
    """What can be said of the edits without a build, and so as they are made."""
    if session.source is None or not session.unsaved:
        return []
    try:
        opened = _as_last_opened(session.source, session.saved, session.addon.limits)
        return plan(opened, session).problems
    except (CobsmithError, OSError) as error:
        return as_error(error).diagnostics


def try_saving(session: EditSession) -> Trial:
    """Nothing of the user's is written."""
    assert session.source
    try:
        opened = _as_opened(session.source, session.saved, session.addon.limits)
        files, problems = planned = plan(opened, session)
        problems, follows = (problems, []) if problems else _tried(opened, planned, session)
    except (CobsmithError, OSError) as error:
        return Trial([], {}, as_error(error).diagnostics, [])
    return Trial(files.changes(), files.moves, problems, follows)


def save_into_source(session: EditSession) -> EditSession:
    """Returns the session of the source as it is now, whose parts keep their ids."""
    assert session.source
    changes, moves, problems, _ = try_saving(session)
    if problems:
        raise SourceError(problems)
    if paths := [*(change.path for change in changes), *moves]:
        with transaction(common_folder([session.source, *paths])) as change:
            if moves:
                change.rename(moves)
            write_changes(changes, change)
    reopened = open_source(session.source, session.addon.limits).session
    _carry_over(session, reopened)
    return reopened


def _as_opened(source: Path, saved: str | None, limits: Limits) -> Opened:
    opened = open_source(source, limits)
    if opened.session.saved != saved:
        message = "the source has changed on disk since you opened it"
        raise CobsmithError(message, Location(str(source)), SAVE_A_COPY)
    return opened


_as_last_opened = lru_cache(maxsize=1)(_as_opened)
"""For what is asked after each pause in the typing."""


def _tried(
    opened: Opened, planned: Plan, edited: EditSession
) -> tuple[list[Diagnostic], list[str]]:
    with TemporaryDirectory(prefix="cobsmith-trial-") as scratch:
        main = _changed_copy(opened, planned.files, Path(scratch))
        try:
            rebuilt = open_source(main, edited.addon.limits).session
        except CobsmithError as error:
            causes = (d for d in error.diagnostics if d.severity is Severity.ERROR)
            return [cannot_save("this", d._replace(at=Location())) for d in causes], []
    problems, follows = [], []
    edited_code = _code_in(edited, but_not=_code_in(opened.session))
    for what, before, wanted, result in _aspects(opened.session, edited, rebuilt):
        # Agents that share a file of code each get the edits of the other, on top of their own.
        is_shared = bool(before and wanted) and result in edited_code
        if result != wanted and wanted != before and not is_shared:
            cause = Diagnostic("a build would give something else", severity=Severity.ERROR)
            problems.append(cannot_save(f"the change to {what}", cause))
        elif result != wanted:
            follows.append(what)
    return problems, follows


def _code_in(session: EditSession, but_not: Container[list[str]] = ()) -> list[list[str]]:
    codes = (words_of(script.text, script.variant) for script in session.addon.all_scripts)
    return [code for code in codes if code not in but_not]


def _changed_copy(opened: Opened, files: SourceFiles, scratch: Path) -> Path:
    """Copy what a build reads, make the changes there, and return the copy's main file."""

    def copy_of(path: Path) -> Path:
        return scratch.joinpath(*Path(os.path.normpath(path.absolute())).parts[1:])

    cached = opened.main.with_name(CACHE).glob("**/*") if is_project(opened.main) else ()
    repository = repository_of(opened.main)
    for folder in repository.search:
        copy_of(folder).mkdir(parents=True, exist_ok=True)
    for path in {*opened.compiled.inputs, *cached, repository.file}:
        if path and path.is_file():
            copy_of(path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy_of(path))
    for old, new in files.moves.items():
        copy_of(old).rename(copy_of(new))
    for path, content in files.contents.items():
        copy_of(path).parent.mkdir(parents=True, exist_ok=True)
        copy_of(path).write_bytes(content)
    return copy_of(opened.main)


def _aspects(
    base: EditSession, edited: EditSession, rebuilt: EditSession
) -> Iterator[tuple[str, object, object, object]]:
    """Each thing that an add-on has, as it was opened, as it was edited, and as it would build."""
    derives = edited.source is not None and is_project(edited.source)
    was = {new: old for old, new in paired_forms(base, edited)}
    for wanted, result in paired_forms(edited, rebuilt):
        if not wanted or not result:
            yield "the agents", None, wanted or "gone", result
            continue
        sides = [
            _of_agent(form, derives=derives) if form else {}
            for form in (was[wanted], wanted, result)
        ]
        for what in sides[1] | sides[2]:
            yield (
                f"{what} of {wanted.name}",
                sides[0].get(what),
                sides[1].get(what),
                sides[2].get(what),
            )
    files = [{a.name: a.read() for a in each.addon.assets} for each in (base, edited, rebuilt)]
    for name in files[1] | files[2]:
        before, content, built = (each.get(name) for each in files)
        if content and built and content not in (before, built) and SpriteKind.from_name(name):
            # Pictures keep a sprite's frames, and not the way that they were encoded.
            content, built = (
                encode_sprite(read_sprite(c, name, edited.addon.limits)) for c in (content, built)
            )
        yield name, before, content, built


def _of_agent(form: AgentForm, *, derives: bool) -> dict[str, object]:
    agent = form.agent
    tags = {tag: shown(v) if isinstance(v, str) else v for tag, v in agent.plain_tags.items()}
    remover = [word for s in agent.removers for word in words_of(s.text, agent.variant)]
    scripts = [words_of(script.text, agent.variant) for script in agent.scripts]
    listed = {each[:2] for each in agent.dependencies}
    return {
        **{f'"{tag}"': value for tag, value in tags.items()},
        "the name": form.name,
        "the picture": agent.preview and agent.preview.thumbnail,
        **{f"Script {number}": words for number, words in enumerate(scripts, 1)},
        "the remover": "derived" if derives and form.derives_remover else remover,
        "the dependencies": "derived"
        if derives and form.derives_dependencies and form.lists_dependencies
        else listed,
    }


def _carry_over(old: EditSession, new: EditSession) -> None:
    for before, after in paired_forms(old, new):
        if before and after:
            after.id = before.id
            fields = (field for field in before.script_fields if field.scripts)
            for field, fresh in zip(fields, after.script_fields, strict=False):
                fresh.id = field.id
    for asset, same in paired(old.addon.assets, new.addon.assets, lambda each: each.name):
        if asset and same:
            new.file_ids[same] = old.id_of(asset)
