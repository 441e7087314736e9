"""Working out which changes to a source's files make it say what a draft says.

The draft is compared with the source as it was opened. Code is changed line by line, at the places
that its source map leads to. Every other difference goes to the writer for that kind of source.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple, TypeVar

from cobsmith.addon.agent import Agent
from cobsmith.addon.items import Asset
from cobsmith.addon.load.open import new_addon
from cobsmith.addon.preview import thumbnail_frame
from cobsmith.addon.script import Script
from cobsmith.diagnostics import Diagnostic
from cobsmith.editor.form import AgentForm
from cobsmith.editor.script_field import ScriptField, edits_between, shown
from cobsmith.editor.session import EditSession
from cobsmith.editor.sources.directives import Caos2CobWriter, Caos2PrayWriter
from cobsmith.editor.sources.files import SourceFiles
from cobsmith.editor.sources.manifest import ManifestWriter
from cobsmith.editor.sources.opening import Opened, typed_code
from cobsmith.editor.sources.pray_source import PraySourceWriter
from cobsmith.editor.sources.writer import SourceWriter
from cobsmith.edits.changes import BY_HAND, SourceEdits
from cobsmith.errors import CobsmithError
from cobsmith.images.png import frame_to_png
from cobsmith.project.layout import is_project
from cobsmith.sources.recognise import Language, language_of
from cobsmith.sourcetext import SourceMap, TextEdit, shared_length

_T = TypeVar("_T")
_WRITERS: dict[Language | None, Callable[..., SourceWriter]] = {
    Language.PRAY_SOURCE: PraySourceWriter,
    Language.CAOS2PRAY: Caos2PrayWriter,
    Language.CAOS2COB: Caos2CobWriter,
}


class Plan(NamedTuple):
    files: SourceFiles
    problems: list[Diagnostic]
    """The edits that cannot be put back."""


def plan(opened: Opened, edited: EditSession) -> Plan:
    return _Planner(opened).plan(edited)


def paired(
    old: Sequence[_T], new: Sequence[_T], *keys: Callable[[_T], object]
) -> list[tuple[_T | None, _T | None]]:
    """Each new thing with the old thing that it was, by the first key that tells. Then the rest."""
    left, found = list(old), dict[int, _T]()
    for key in keys:
        for index, thing in enumerate(new):
            alike = (each for each in left if key(each) == key(thing))
            if index not in found and (match := next(alike, None)) is not None:
                found[index] = match
                left.remove(match)
    return [*((found.get(n), thing) for n, thing in enumerate(new)), *((o, None) for o in left)]


def paired_forms(
    old: EditSession, new: EditSession
) -> list[tuple[AgentForm | None, AgentForm | None]]:
    keys = (lambda form: (form.agent.block_id, form.name), lambda form: form.agent.block_id)
    return paired(old.forms, new.forms, *keys)


def paired_files(
    old: Sequence[Asset], new: Sequence[Asset]
) -> list[tuple[Asset | None, Asset | None]]:
    return paired(old, new, lambda asset: asset.name, lambda asset: asset.read())


class _Planner:
    def __init__(self, opened: Opened) -> None:
        self._opened = opened
        limits = opened.session.addon.limits
        self._files = SourceFiles(limits)
        self._traced = SourceEdits(opened.compiled.inputs, limits)
        language = language_of(self._files.text(opened.main))
        writer = ManifestWriter if is_project(opened.main) else _WRITERS[language]
        self._writer = writer(opened.compiled, self._files)
        self._problems: list[Diagnostic] = []
        self._jobs: list[tuple[str, Callable[[], object]]] = []
        """For the writer, once the code has been changed at the offsets that the build saw."""

    def plan(self, edited: EditSession) -> Plan:
        compiled, base = self._opened
        agents = dict(zip(base.forms, compiled.addon.agents, strict=True))
        # What is removed goes first, since what is added may take its name.
        files = paired_files(compiled.addon.assets, edited.addon.assets)
        for old_file, new_file in sorted(files, key=lambda pair: pair[1] is not None):
            self._file(old_file, new_file)
        for old, new in paired_forms(base, edited):
            if old and new:
                self._agent(agents[old], old, new)
            elif old:
                self._later(f"removing {old.name}", self._writer.remove_agent, agents[old])
            elif new:
                self._later(f"adding {new.name}", self._add_agent, new)
        with self._noting("the code"):
            for change in self._traced.changes():
                self._files.set_text(change.path, change.texts[0].after)
        for what, job in self._jobs:  # Adding an agent adds jobs.
            with self._noting(what):
                job()
        return Plan(self._files, list(dict.fromkeys(self._problems)))

    def _later(self, what: str, job: Callable[..., object], *arguments: object) -> None:
        self._jobs.append((what, partial(job, *arguments)))

    @contextmanager
    def _noting(self, what: str) -> Iterator[None]:
        try:
            yield
        except CobsmithError as error:
            self._problems += [cannot_save(what, each) for each in error.diagnostics]

    def _file(self, old: Asset | None, new: Asset | None) -> None:
        writer = self._writer
        if old and new and old.name != new.name:
            self._later(f"renaming {old.name}", writer.rename_file, old, new.name)
        elif old and new and old.read() != new.read():
            self._later(f"the change to {old.name}", self._files.replace, old, new.read())
        elif old and not new:
            self._later(f"removing {old.name}", writer.remove_file, old)
        elif new and not old:
            self._later(f"adding {new.name}", writer.add_file, new)

    def _add_agent(self, new: AgentForm) -> None:
        if self._writer.add_agent(new.agent):
            blank = new_addon(new.agent.game).add_agent(new.agent.name)
            if new.takes_any_tag:
                del blank.tags["Agent Type"]
            self._agent(new.agent, AgentForm(blank), new)

    def _agent(self, agent: Agent, old: AgentForm, new: AgentForm) -> None:
        writer = self._writer
        if new.name != old.name:
            self._later(f"the name {new.name}", writer.set_name, agent, new.agent.name)
        before, after = old.agent.plain_tags, new.agent.plain_tags
        # In this order the preview's file comes before the tags that are derived from it.
        for tag in sorted(before | after):
            if before.get(tag) != after.get(tag):
                self._later(f"the change to {tag}", writer.set_tag, agent, tag, after.get(tag))
        picture = new.agent.preview and new.agent.preview.thumbnail
        if picture and new.agent.preview != old.agent.preview:
            png = frame_to_png(thumbnail_frame(picture, agent.game))
            self._later("the picture", writer.set_picture, agent, png)
        self._scripts(agent, old, new)
        self._remover(agent, old, new)
        listed = [
            None
            if writer.derives and form.derives_dependencies
            else [d[:2] for d in form.agent.dependencies]
            for form in (old, new)
        ]
        if listed[0] != listed[1] and new.lists_dependencies:
            wanted = None if listed[1] is None else new.agent.dependencies
            self._later("the dependencies", writer.set_dependencies, agent, wanted)

    def _scripts(self, agent: Agent, old: AgentForm, new: AgentForm) -> None:
        fields = [field for field in new.script_fields if field.scripts]
        kept = _survivors(old.script_fields, fields)
        for number, field in zip(kept, fields, strict=False):
            if field.typed != old.script_fields[number].typed:
                with self._noting(f"the change to Script {new.script_number(field.id) + 1}"):
                    self._trace(agent.scripts[number], field.typed)
        for number in sorted(set(range(len(old.script_fields))) - set(kept), reverse=True):
            what = f"removing Script {number + 1}"
            if agent.variant.is_classic:
                with self._noting(what):
                    self._trace(agent.scripts[number], "")
            self._later(what, self._writer.remove_script, agent, number)
        for field in fields[len(kept) :]:
            what = f"adding Script {new.script_number(field.id) + 1}"
            self._later(what, self._writer.add_script, agent, field.typed.rstrip("\n") + "\n")

    def _remover(self, agent: Agent, old: AgentForm, new: AgentForm) -> None:
        before, after = (
            None if self._writer.derives and form.derives_remover else form.remover.typed
            for form in (old, new)
        )
        if before == after:
            return
        if before and after and after.strip() and agent.remover:
            with self._noting("the change to the remover"):
                self._trace(agent.remover, after)
        else:
            code = after if after is None or after.strip() else ""
            self._later("the change to the remover", self._writer.set_remover, agent, code)

    def _trace(self, script: Script, typed: str) -> None:
        if (code := typed_code(script)) is None:
            raise CobsmithError("that code is in no file")
        # Line ends at the very end may be the compiler's own.
        code = code.part(0, len(code.text.rstrip("\r\n")))
        code = code.recoded(shown(code.text))
        lines = (text.splitlines(keepends=True) for text in (code.text, typed.rstrip("\n")))
        for edit in edits_between(*lines):
            if not any(self._traced.trace(code, way) for way in _ways(code, edit)):
                message = "the build joins or rewrites the lines there"
                raise CobsmithError(message, code.locate(edit.start), BY_HAND)


def cannot_save(what: str, cause: Diagnostic) -> Diagnostic:
    return cause._replace(message=f"{what} cannot be saved into the source: {cause.message}")


def _survivors(old: Sequence[ScriptField], new: Sequence[ScriptField]) -> list[int]:
    """The numbers of the old scripts that the new scripts stand for, in order."""

    def likeness(number: int) -> float:
        lines = old[number].typed.split("\n")
        return max(SequenceMatcher(None, lines, each.typed.split("\n")).ratio() for each in new)

    if len(new) >= len(old) or not new:
        return list(range(min(len(old), len(new))))
    return sorted(sorted(range(len(old)), key=likeness, reverse=True)[: len(new)])


def _ways(code: SourceMap, edit: TextEdit) -> Iterator[list[TextEdit]]:
    """An edit as narrow as can be. Failing that, line by line, which passes over comments."""
    old, new = code.text[edit.start : edit.end], edit.replacement
    tail = shared_length(old[::-1], new[::-1])
    head = shared_length(old[: len(old) - tail], new[: len(new) - tail])
    yield [TextEdit(edit.start + head, edit.end - tail, new[head : len(new) - tail])]
    if lines := [found.span() for found in re.finditer(".+", old)]:
        texts = [new.removesuffix("\n"), *[""] * len(lines)]
        yield [
            TextEdit(edit.start + a, edit.start + b, text)
            for (a, b), text in zip(lines, texts, strict=False)
        ]
