"""What people type: CAOS, the manifest, the source languages, catalogues and settings."""

import re
from collections.abc import Mapping, Sequence

from cobsmith import codepage
from cobsmith.addon.load.open import new_addon, parse_addon
from cobsmith.addon.loose import LooseScript
from cobsmith.caos import engine_loader
from cobsmith.caos.analysis.facts import gather
from cobsmith.caos.analysis.lint import pitfalls
from cobsmith.caos.analysis.quick_scan import script_keys
from cobsmith.caos.detect import detect_variant
from cobsmith.caos.formatter import format_caos
from cobsmith.caos.stored_form import flatten, to_source, to_stored
from cobsmith.caos.syntax.parser import parse
from cobsmith.diagnostics import NOWHERE
from cobsmith.edits.remover import derive_remover
from cobsmith.formats.catalogue import parse_catalogue, read_catalogue
from cobsmith.formats.settings import parse_settings, write_settings
from cobsmith.formats.tokens import quoted
from cobsmith.inputs import compile_source
from cobsmith.profiles.games import Game, Variant
from cobsmith.rules.fix.compiled import fix_addon
from cobsmith.rules.runner import check_addon, check_script, check_together
from cobsmith.sourcetext import apply_edits
from fuzz.harness import LIMITS, folder_of, no_refusal

_LEADS_OUTSIDE = re.compile(r"""\.\.|(?<![\w.])/|["'“\s=@]\\\\|\b[A-Za-z]:[/\\]""")


def caos(variants: Sequence[Variant], data: bytes) -> None:
    """It parses, each problem lies in the text, its layout is lossless, and the rules run."""
    text = codepage.decode(data)
    # One variant for each input, so that a run sees more inputs.
    variant = variants[len(data) % len(variants)]
    detect_variant(text)
    script_keys(text, variant)
    program = parse(text, variant, LIMITS)
    assert str(program) == text
    gather(program)
    problems = [*program.problems, *pitfalls(program)]
    if variant.is_classic:
        _stored_form(text, variant)
    else:
        engine_loader.load(text, variant)
        problems += engine_loader.hazards(program)
    for problem in problems:
        assert 0 <= problem.start <= problem.end <= len(text), problem
        apply_edits(text, problem.fix)
    if variant is not Variant.CV:
        _rules(text, Game(variant.value))


def _stored_form(text: str, variant: Variant) -> None:
    flatten(text, variant, LIMITS)
    stored = to_stored(text)
    assert to_stored(to_source(stored, variant, LIMITS)) == stored


def formatting(data: bytes) -> None:
    """Sound code is formatted, only its blanks change, and a second pass changes nothing."""
    text = codepage.decode(data).replace("\r\n", "\n").replace("\r", "\n")
    variant = list(Variant)[len(data) % len(Variant)]
    if parse(text.rstrip("\x1a"), variant, LIMITS).errors:
        return
    is_caos2cob = variant.is_classic and len(data) % 2 == 0
    with no_refusal():
        once = format_caos(text, variant, LIMITS, is_caos2cob=is_caos2cob)
        assert format_caos(once, variant, LIMITS, is_caos2cob=is_caos2cob) == once
    assert re.sub("[ \t]", "", once) == re.sub("[ \t]", "", text)


def _rules(text: str, game: Game) -> None:
    check_together([check_script(LooseScript(text, game, NOWHERE, LIMITS))])
    addon = new_addon(game, limits=LIMITS)
    agent = addon.add_agent("Sample")
    agent.add_script(text)
    derive_remover(agent)
    fix_addon(addon, lambda rule: True)


def source(name: str, files: Mapping[str, bytes], data: bytes) -> None:
    """As the file `name` among `files`, it builds to an add-on that can be read and checked."""
    if _LEADS_OUTSIDE.search(codepage.decode_saved(data)):
        return  # A source may name any file, and a fuzzer has no business with the user's.
    with folder_of({**files, name: data}) as folder:
        compiled = compile_source(folder / name, limits=LIMITS)
        built = compiled.addon.to_bytes()
        compiled.addon.companions(compiled.file_name)
        check_addon(compiled.addon)
        if compiled.addon.format != "sprite":
            with no_refusal():
                assert parse_addon(built, compiled.file_name, LIMITS).to_bytes() == built


def catalogue(data: bytes) -> None:
    """It is never refused, and the entries of a sound one can be written and read again."""
    with no_refusal():
        read_catalogue(data, overrides=False)
        read = read_catalogue(data)
    if not read.problems:
        entries = [(entry.name, entry.strings) for entry in read.entries]
        text = "".join(
            f"TAG {quoted(name)}\n" + "".join(f"{quoted(string)}\n" for string in strings)
            for name, strings in entries
        )
        assert [(e.name, e.strings) for e in parse_catalogue(text).entries] == entries


def settings(data: bytes) -> None:
    """Its values can be written and read again."""
    read = parse_settings(data)
    for key in read.values:
        read.number(key)
    written = write_settings(read.values)
    # The game's bytes do not say which encoding they are in, so other text may be read as UTF-8.
    if written.isascii() and b"\0" not in written:
        assert parse_settings(written) == (read.values, [])
