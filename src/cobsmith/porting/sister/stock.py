"""What an agent takes from its own game, and the sister game lacks: files, tags and objects."""

from cobsmith.addon.agent import Agent
from cobsmith.caos.analysis.arguments import FileKind, candidate_names, classifier_site, file_sites
from cobsmith.caos.classifier import Classifier
from cobsmith.caos.syntax.tree import Command, ScriptSlice, string_of
from cobsmith.files.names import name_key, suffix_of
from cobsmith.formats.catalogue import read_catalogue
from cobsmith.porting.notes import Fit
from cobsmith.porting.original import Original
from cobsmith.porting.sister.mending import Mending, Use
from cobsmith.profiles.games import Game
from cobsmith.profiles.stock import Presence, Stock, StockObject

_CHOOSERS = frozenset({"rtar", "star", "ttar"})


class Borrowings:
    """Packs the files that are at hand, and reports the rest."""

    def __init__(self, original: Original, agent: Agent, target: Game) -> None:
        self.packed: list[str] = []
        """The files that the new block must add to its dependencies."""
        self._original = original
        self._source, self._target = agent.game, target
        assets = original.addon.assets
        self._files = {name_key(asset.name): asset.name for asset in assets}
        catalogues = (a.read() for a in assets if suffix_of(a.name) == ".catalogue")
        self._tags = {entry.name for each in catalogues for entry in read_catalogue(each).entries}
        made = {each.classifier for script in agent.scripts for each in script.facts.created}
        self._own = made & {key.classifier for key in agent.events}
        self._said: set[object] = set()

    def lacks(self, *names: str) -> bool:
        """Whether the file of one of these names is the old game's, and could not be packed."""
        if not self._is_lost(Stock((self._source,)).file(*names), self._stock.file(*names)):
            return False
        for name in filter(self._target.profile.folder_for, names):
            if name_key(name) not in self._files and (found := self._original.find(name)):
                self._original.addon.add_asset(name, found.content)
                self._files[name_key(name)] = name
            if packed := self._files.get(name_key(name)):
                self.packed.append(packed)
                return False
        return True

    @property
    def _stock(self) -> Stock:
        return Stock((self._target,))

    @staticmethod
    def _is_lost(in_source: Presence, in_target: Presence) -> bool:
        return in_source is Presence.LISTED and in_target is not Presence.LISTED

    def mend(self, mending: Mending) -> None:
        for use in mending.uses():
            self._files_of(mending, use)
            self._tag_of(mending, use)
            self._object_of(mending, use)
        for script in mending.slices:
            key = script.key
            if key and script.commands and (lost := self._lost_object(key.classifier)):
                message = f"this script is for {lost}, so it has nothing to run on"
                self._once(mending, script.commands[0], Fit.TODO, "sister-object", message)

    def _once(self, mending: Mending, command: Command, fit: Fit, rule: str, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            mending.note(command, fit, rule, message)

    def _files_of(self, mending: Mending, use: Use) -> None:
        for _, kind, stem, *_ in file_sites(use.call, self._source.variant):
            names = candidate_names(stem.lower(), kind, self._source.variant) if stem else ()
            if not names or not self.lacks(*names):
                continue
            lack = f"{names[0]} comes with {self._source.profile.title}, and was not supplied"
            if kind is FileKind.SOUND and use.call is use.command:
                mending.drop(use.command, "sister-file", lack)
            else:
                message = f"{lack}: pack it, or use another {kind}"
                self._once(mending, use.command, Fit.TODO, "sister-file", message)

    def _tag_of(self, mending: Mending, use: Use) -> None:
        call = use.call
        if ("tag", (0,)) not in call.signature.references or call.name == "reaq":
            return
        tag = string_of(call.arguments[0])
        if tag is None or tag in self._tags:
            return
        if self._is_lost(Stock((self._source,)).catalogue_tag(tag), self._stock.catalogue_tag(tag)):
            message = (
                f'the catalogue tag "{tag}" comes with {self._source.profile.title}: '
                "put its text into a catalogue of the agent's own, under a new name"
            )
            self._once(mending, use.command, Fit.TODO, "sister-catalogue", message)

    def _object_of(self, mending: Mending, use: Use) -> None:
        site = classifier_site(use.call, self._source.variant)
        classifier = site.classifier if site else None
        if not site or not classifier or not (lost := self._lost_object(classifier)):
            return
        if site.assigns:
            message = f"this makes {lost}, whose scripts the new game lacks: write them"
            self._once(mending, use.command, Fit.TODO, "sister-object", message)
        elif use.call.name in _CHOOSERS and not _tests_targ_next(use.command, use.script):
            message = f"this looks for {lost}, and will leave TARG null: test for that"
            mending.note(use.command, Fit.TODO, "sister-object", message)
        elif use.call.name != "scrx":
            message = f"this looks for {lost}, which only a docked game has"
            self._once(mending, use.command, Fit.APPROXIMATE, "sister-object", message)

    def _lost_object(self, classifier: Classifier) -> StockObject | None:
        if classifier.has_wildcard or classifier in self._own:
            return None
        found = self._stock.object(classifier)
        return found if found and found.needs_docking else None


def _tests_targ_next(command: Command, script: ScriptSlice) -> bool:
    following = script.commands[script.commands.index(command) + 1 :][:1]
    return any(each.condition and "targ" in each.condition.code.lower() for each in following)
