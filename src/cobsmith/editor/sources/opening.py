"""A project folder or a source file as an edit session."""

import tomllib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from cobsmith.addon.agent import Agent
from cobsmith.addon.compiled import Compiled
from cobsmith.addon.script import SPLITTING_LIMITS, Script
from cobsmith.caos.stored_form import flatten
from cobsmith.caos.syntax.lexer import Tokens
from cobsmith.caos.syntax.parser import parse
from cobsmith.caos.syntax.scripts import Policy
from cobsmith.diagnostics import Location
from cobsmith.editor.checking import rules_ignored_in
from cobsmith.editor.script_field import ScriptField
from cobsmith.editor.session import EditSession, session_of
from cobsmith.errors import CobsmithError
from cobsmith.files.reading import read_text
from cobsmith.inputs import InputKind, compile_source, resolve
from cobsmith.limits import Limits
from cobsmith.profiles.games import Variant
from cobsmith.project.classic import stored_scripts
from cobsmith.project.editing import agent_tables
from cobsmith.project.layout import is_project
from cobsmith.rules.ignoring import ignored_rules
from cobsmith.sources.compiling import main_sources
from cobsmith.sourcetext import SourceMap, SourceText, TextEdit


class Opened(NamedTuple):
    compiled: Compiled
    """Its agents know where they were typed. They are in the order of the session's forms."""
    session: EditSession

    @property
    def main(self) -> Path:
        return self.compiled.inputs[0]


def open_source(path: Path, limits: Limits) -> Opened:
    """`path` is a project, a source file, or a folder that has just one source."""
    if not path.exists():
        raise CobsmithError("there is no such file or folder", Location(str(path)))
    if not (kind := resolve(path, limits)).is_source:
        is_built = kind in (InputKind.COMPILED, InputKind.ZIP)
        remedy = "add it to your collection, and edit it from there" if is_built else None
        raise CobsmithError("this is no project and no source", Location(str(path)), remedy)
    compiled = compile_source(path, compression=None, limits=limits)
    session = session_of(compiled.addon)
    session.source = compiled.inputs[0]
    for form, agent in zip(session.forms, compiled.addon.agents, strict=True):
        if agent.variant.is_classic:
            form.script_fields = [_as_typed(script) for script in agent.scripts]
            form.remover = replace(_as_typed(agent.remover), id=form.remover.id)
    # A comment between the scripts of a file is in no box.
    unseen = ignored_rules(compiled.addon.all_scripts) - rules_ignored_in(session.forms)
    session.ignored_rules = sorted(compiled.ignored_rules | unseen)
    if is_project(session.source):
        _tick_what_is_derived(session, compiled, read_text(session.source, limits))
    session.derive()
    session.saved = session.fingerprint
    return Opened(compiled, session)


def sources_in(folder: Path, limits: Limits) -> list[Path]:
    return [folder] if is_project(folder) else main_sources(folder, limits)


def in_typed_order(compiled: Compiled) -> list[Agent]:
    return sorted(compiled.addon.agents, key=lambda agent: agent.locate().line or 0)


def _tick_what_is_derived(session: EditSession, compiled: Compiled, manifest: str) -> None:
    tables = agent_tables(tomllib.loads(manifest)).values()
    forms = dict(zip(compiled.addon.agents, session.forms, strict=True))
    for agent, table in zip(in_typed_order(compiled), tables, strict=False):
        derived = {
            key: str(table.get(key)).lower() == "derive" for key in ("remover", "dependencies")
        }
        forms[agent].follow(**derived)


def _as_typed(script: Script | None) -> ScriptField:
    code = script and typed_code(script)
    return ScriptField.of(script, code.text if code else None)


def typed_code(script: Script) -> SourceMap | None:
    """The text that the editor shows for a script, and the way from it to the author's files.

    For C1 and C2 that is the author's own text, with its comments, where it lies in one piece.
    None for a script that was derived.
    """
    origin = script.origin
    if origin is None or not origin.locate(0).file:
        return None
    if not script.variant.is_classic:
        return origin
    if traced := origin.trace(TextEdit(0, 0, "")):
        source, offset = traced[0], traced[1].start
        for start, end in _scripts_in(source.text, script.variant):
            if start <= offset < end and _is_all_of(source.text[start:end], script):
                indent = start - len(source.text[:start].rstrip(" \t"))
                return SourceMap.of(source).part(start - indent, end)
    return origin.respaced(script.source)


@lru_cache(maxsize=4)
def _scripts_in(text: str, variant: Variant) -> list[tuple[int, int]]:
    scripts = parse(text, variant, SPLITTING_LIMITS, Policy.INDENTED).scripts
    return [(script.start, script.end) for script in scripts]


def _is_all_of(typed: str, script: Script) -> bool:
    found = list(stored_scripts(SourceMap.of(SourceText(typed)), script.variant))
    wanted = words_of(script.text, script.variant)
    return [words_of(code.text, script.variant) for _, code in found] == [wanted]


def words_of(code: str, variant: Variant) -> list[str]:
    """Stored code, without what a compiler may change: layout, comments and a closing `endm`."""
    if variant.is_classic:
        code = flatten(code, variant, SPLITTING_LIMITS)
    words = Tokens(SourceText(code), variant, stored=variant.is_classic).texts[:-1]
    return words[:-1] if words[-1:] == ["endm"] else words
