"""Rules about what a player is shown of an agent: its Agent Help, and its picture."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent
from cobsmith.caos.analysis.facts import Subject
from cobsmith.caos.classifier import INTERFACE_FAMILY, Classifier
from cobsmith.caos.flow.knowledge import patterns
from cobsmith.diagnostics import Location, Severity, count, listing
from cobsmith.files.names import split_suffix, suffix_of
from cobsmith.formats.catalogue import read_catalogue
from cobsmith.profiles.stock import Stock
from cobsmith.rules.findings import Fault, listed
from cobsmith.rules.registry import ADDONS, AGENTS, FILES, PRAY_GAMES, rule
from cobsmith.rules.subjects import File

_NUMBER = "(0|[1-9][0-9]{0,9})"
_HELP_TAG = re.compile(f"Agent Help {_NUMBER} {_NUMBER} {_NUMBER}")
_WORDS_AND_NUMBERS = re.compile(r"([^0-9]{7,14})((?:[0-9]{1,10}+[\s,._-]*+){1,4})")
_LEAST_LIKENESS = 0.85
_FAVOURITE_PLACES = (1, 3)


@rule(
    "agent-help",
    Severity.WARNING,
    on=FILES,
    games=PRAY_GAMES,
    effect="the game has no help for the agent, or an error box when the player asks for it",
)
def agent_help(file: File) -> Iterator[Fault]:
    """An `Agent Help` tag is misspelt, lacks a string, or is for a classifier that nothing makes.

    The game looks for exactly `Agent Help 2 21 1000`, and reads a title and then a description.
    Help for a classifier that the add-on neither creates nor gives a script may be meant for
    another add-on, and is a note. It is a warning if the add-on makes an object with no help whose
    classifier differs only in its genus or its species.
    """
    for tag, strings, at in _tags(file):
        if _HELP_TAG.fullmatch(tag):
            if strings < 2:
                message = f'"{tag}" has {count(strings, "string")}, and the game reads two'
                yield Fault(message, at, "give it a title and then a description")
        elif meant := _meant_tag(tag):
            yield Fault(f'the game never looks for the tag "{tag}"', at, f'write "{meant}"')


def _tags(file: File) -> Iterator[tuple[str, int, Location]]:
    """Each tag of a catalogue, with its number of strings and its place."""
    if suffix_of(file.name) == ".catalogue":
        catalogue = read_catalogue(file.read())
        # After a syntax error, which has its own rule, the strings may be miscounted.
        for entry in () if catalogue.problems else catalogue.entries:
            yield entry.name, len(entry.strings), file.location._replace(line=entry.at.line)


def _meant_tag(tag: str) -> str | None:
    if not (found := _WORDS_AND_NUMBERS.fullmatch(tag)):
        return None
    letters, numbers = re.sub("[^a-z]", "", found[1].lower()), re.findall("[0-9]+", found[2])
    if len(numbers) != len(Classifier._fields):
        return "Agent Help FAMILY GENUS SPECIES" if letters == "agenthelp" and numbers[1:] else None
    is_near = SequenceMatcher(None, letters, "agenthelp").ratio() >= _LEAST_LIKENESS
    return f"Agent Help {Classifier(*map(int, numbers))}" if is_near else None


@ADDONS.add(agent_help)
def _help_for_strangers(addon: AddOn) -> Iterator[Fault]:
    files = (File(asset.name, asset.location, asset.read, ()) for asset in addon.assets)
    helped = {
        Classifier(*map(int, found.groups())): at
        for file in files
        for tag, _, at in _tags(file)
        if (found := _HELP_TAG.fullmatch(tag))
    }
    all_facts = [script.facts for agent in addon.agents for script in agent.scripts]
    unknown = {each.subject for facts in all_facts for each in facts.unknowns}
    if not helped or not all_facts or Subject.CREATED in unknown:
        return
    made = {each.classifier for facts in all_facts for each in facts.created}
    own = made | {script.key.classifier for facts in all_facts for script in facts.scripts}
    # Docking Station makes an icon in 1 4 for each favourite place in 1 3.
    own |= {each._replace(genus=4) for each in made if each[:2] == _FAVOURITE_PLACES}
    covered = {wider for each in own for wider in patterns(each.wrapped(addon.agents[0].variant))}
    visible = {each for each in made if each.family != INTERFACE_FAMILY}
    unhelped = {wider: each for each in sorted(visible - set(helped)) for wider in _one_away(each)}
    for classifier, at in helped.items():
        if classifier in own | covered or Stock(PRAY_GAMES).object(classifier):
            continue
        if near := [unhelped[wider] for wider in _one_away(classifier) if wider in unhelped]:
            message = f"there is help for {classifier}, but the add-on makes {listing(near)}"
            yield Fault(message, at, "correct the tag's numbers")
        else:
            message = listed("there is help for ", classifier, ", which the add-on does not make")
            yield Fault(message, at, "correct the tag's numbers, or delete it", Severity.NOTE)


def _one_away(classifier: Classifier) -> list[Classifier]:
    """Two classifiers that differ only in genus or only in species share one of these wildcards."""
    return [classifier._replace(genus=0), classifier._replace(species=0)]


@rule(
    "preview-tags",
    Severity.WARNING,
    on=AGENTS,
    games=PRAY_GAMES,
    effect="the injector shows no picture, or an error box when the player browses to the agent",
)
def preview_tags(agent: Agent) -> Iterator[Fault]:
    """The tags for an agent's picture are not in the form that the injector needs.

    `Agent Animation File` is a sprite's name with its extension, and `Agent Animation Gallery` is
    the same name without. `Agent Animation String` is numbers from 0 to 255 with spaces between
    them, and none of the brackets that `anim` has.
    """
    names = [f"Agent Animation {word}" for word in ("File", "Gallery", "String")]
    file, gallery, animation = map(agent.tags.text, names)
    at_file, at_gallery, at_animation = map(agent.locate, names)
    stem, in_game = split_suffix(file or "")[0], Stock(agent.games).sprite(gallery or "")
    if file and not suffix_of(file):
        yield Fault(f'the picture\'s file "{file}" has no extension', at_file, 'add ".c16"')
    elif gallery and suffix_of(gallery) in agent.game.profile.sprite_suffixes:
        remedy = f'write "{split_suffix(gallery)[0]}"'
        yield Fault(f'the picture\'s gallery "{gallery}" has an extension', at_gallery, remedy)
    # The injector unpacks only the picture's file, so any other gallery must be the game's.
    elif gallery and stem and gallery.lower() != stem.lower() and not in_game.may_be_there:
        message = f'the picture\'s gallery is "{gallery}", but its file is "{file}"'
        yield Fault(message, at_gallery, f'write "{stem}"')
    if animation and not all(map(_is_pose, animation.split())):
        message = f'the picture\'s animation "{animation}" is not just numbers from 0 to 255'
        yield Fault(message, at_animation, 'write it like "0 1 2 255"')


def _is_pose(word: str) -> bool:
    return bool(re.fullmatch("[0-9]{1,3}", word)) and int(word) <= 255
