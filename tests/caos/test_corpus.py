import re

import pytest

from cobsmith.addon.load.scan import Found, scan
from cobsmith.caos.classifier import ScriptRole
from cobsmith.caos.formatter import format_caos
from cobsmith.caos.stored_form import flatten, to_source, to_stored
from tests.support.corpus import corpus_files

# By agent and tag. The remover ends in a `scrx` that has a classifier but no event.
KNOWN_FAULTS = {("Pond Fish Food", "Remove script"): ['"scrx" has too few arguments']}


def scripts_in(path):
    for found in scan([path]):
        if isinstance(found, Found) and found.addon:
            for agent in found.addon.agents:
                yield from agent.all_scripts


@pytest.mark.parametrize("path", corpus_files("cob/*", "pray/*", "downloads/*"))
def test_every_real_script_parses(path):
    for script in scripts_in(path):
        program = script.facts.program
        faults = [problem.message.partition(":")[0] for problem in program.errors]
        assert faults == KNOWN_FAULTS.get((script.location.block, script.location.part), [])
        parsed = [s.key for s in program.scripts if s.role is ScriptRole.EVENT]
        assert parsed == list(script.events)
        assert [event.key for event in script.facts.scripts] == list(script.events)


@pytest.mark.parametrize("path", corpus_files("cob/*"))
def test_real_stored_scripts_come_back_exactly(path):
    for script in scripts_in(path):
        source = to_source(script.text, script.variant)
        assert source.count("\n") == len(script.facts.program.commands)
        assert to_stored(source) == flatten(source, script.variant) == script.text


@pytest.mark.parametrize("path", corpus_files("cob/*", "pray/*", "downloads/*"))
def test_formatting_changes_only_blanks_and_only_once(path):
    for script in scripts_in(path):
        if (script.location.block, script.location.part) not in KNOWN_FAULTS:
            formatted = format_caos(script.source, script.variant)
            assert re.sub("[ \t]", "", formatted) == re.sub("[ \t]", "", script.source)
            assert format_caos(formatted, script.variant) == formatted
            assert formatted == script.source or not script.variant.is_classic
