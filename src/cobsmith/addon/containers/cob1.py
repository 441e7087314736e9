"""A Creatures 1 COB as an add-on, together with the RCB and the loose files that go with it."""

from collections.abc import Iterator, Mapping, Sequence

from cobsmith import codepage
from cobsmith.addon.addon import AddOn
from cobsmith.addon.agent import Agent, Preview, Supply, expiry_date
from cobsmith.addon.items import Asset, Item, LooseAsset
from cobsmith.addon.load.companions import is_rcb, is_rcb_of, rcb_name
from cobsmith.addon.script import Script, stored_form
from cobsmith.addon.tags import Field, FieldTags
from cobsmith.caos.classifier import ScriptRole
from cobsmith.errors import FormatError
from cobsmith.files.names import safe_name
from cobsmith.formats.cob1 import UNLIMITED, Cob1File, Cob1Record, read_cob1, write_cob1
from cobsmith.formats.fields import Thumbnail
from cobsmith.formats.wrapper import Wrapper
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game
from cobsmith.spans import ByteSource

_FIELDS = {
    "Description": "description",
    "Quantity": "quantity",
    "Expiry Date": "expiry",
    "Installs Used": "installs_used",
    "Sprinkle": "sprinkle",
}


def remover_record(name: str, script: str) -> Cob1Record:
    """The record of an RCB for the agent `name`, laid out as the game's own are."""
    return Cob1Record(name=f"{name} remover", install_scripts=[script])


def rcb_path(cob_path: str | None) -> str:
    return rcb_name(cob_path or "new.cob")


class Cob1AddOn(AddOn):
    format = "cob1"
    generation = 1
    rcb: "Cob1AddOn | None"

    def __init__(
        self,
        cob: Cob1File,
        path: str | None = None,
        limits: Limits = DEFAULT_LIMITS,
        wrapper: Wrapper | None = None,
    ) -> None:
        super().__init__(path, limits)
        self.record = cob
        self.wrapper = wrapper
        self._agents = [Cob1Agent(self, record) for record in cob.records]
        self._loose: list[Asset] = []
        # One common compiler writes an empty description and then a spare zero.
        spare_zero = cob.trailing == b"\0" and not any(r.description for r in cob.records)
        if cob.trailing and not spare_zero:
            self._warn_of_trailing(cob.trailing, len(write_cob1(cob)), "record")

    @property
    def is_remover(self) -> bool:
        return is_rcb(self.file_name)

    @property
    def takes_rcb(self) -> bool:
        return not self.is_remover

    @property
    def items(self) -> tuple["Cob1Agent", ...]:
        return tuple(self._agents)

    @property
    def assets(self) -> tuple[Asset, ...]:
        return tuple(self._loose)

    def add_agent(self, name: str, game: Game | str | None = None) -> Agent:
        if Game(game or Game.C1) is not Game.C1:
            raise FormatError(f"a Creatures 1 COB cannot hold an agent for {str(game).upper()}")
        agent = Cob1Agent(self, Cob1Record())
        agent.rename(name)
        self.record.records.append(agent.record)
        self._agents.append(agent)
        return agent

    def _append_asset(self, name: str, content: bytes) -> Asset:
        self._loose.append(LooseAsset(self, name, bytes(content)))
        return self._loose[-1]

    def remove(self, part: Item | Asset) -> None:
        self._loose = [asset for asset in self._loose if asset is not part]
        self._agents = [agent for agent in self._agents if agent is not part]
        self.record.records = [agent.record for agent in self._agents]

    def _stream(self) -> Iterator[bytes]:
        content = write_cob1(self.record)
        yield self.wrapper.wrap(content) if self.wrapper else content

    def companions(self, file_name: str) -> dict[str, bytes]:
        files = {safe_name(asset.name): asset.read() for asset in self._loose}
        if self.rcb is not None:
            # Keep the letter case of an RCB that is there, or Linux would end up with two RCBs.
            is_same = is_rcb_of(self.rcb.file_name, file_name)
            name = self.rcb.file_name if is_same else rcb_name(file_name)
            files = {name: self.rcb.to_bytes(), **files}
        return files


class Cob1Agent(Agent):
    addon: Cob1AddOn
    _game = Game.C1

    def __init__(self, addon: Cob1AddOn, record: Cob1Record) -> None:
        fields = {name: Field(lambda _: record, attribute) for name, attribute in _FIELDS.items()}
        super().__init__(addon, FieldTags(fields))
        self.record = record

    @property
    def name(self) -> str:
        return self.record.name

    def rename(self, name: str) -> None:
        codepage.encode(name, f'the name "{name}"')
        self.record.name = name

    @property
    def block_id(self) -> str:
        return "RCB" if self.addon.is_remover else "COB"

    @property
    def supply(self) -> Supply:
        quantity = self.record.quantity
        return Supply(None if quantity >= UNLIMITED else quantity, expiry_date(self.record.expiry))

    @property
    def scripts(self) -> tuple[Script, ...]:
        return (*self._event_scripts, *self._install_scripts)

    @property
    def _event_scripts(self) -> list[Script]:
        texts = enumerate(self.record.event_scripts, 1)
        return [self._script(f"Event script {n}", text, ScriptRole.EVENT) for n, text in texts]

    @property
    def _install_scripts(self) -> list[Script]:
        role = ScriptRole.REMOVE if self.addon.is_remover else ScriptRole.INSTALL
        texts = enumerate(self.record.install_scripts, 1)
        return [self._script(f"Install script {n}", text, role) for n, text in texts]

    def injection_after(self, earlier: int) -> tuple[Script, ...]:
        installs = self._install_scripts
        if installs and not self.record.sprinkle:
            installs = [installs[max(0, len(installs) - self.record.installs_used - earlier - 1)]]
        return (*self._event_scripts, *installs)

    def set_scripts(self, texts: Sequence[str]) -> None:
        self.record.event_scripts, self.record.install_scripts = self._sorted_by_role(texts)

    def replace_scripts(self, texts: Mapping[Script, str]) -> None:
        places = {
            script: (stored, index)
            for agent in (self, *(self.addon.rcb.items if self.addon.rcb else ()))
            for scripts, stored in (
                (agent._event_scripts, agent.record.event_scripts),
                (agent._install_scripts, agent.record.install_scripts),
            )
            for index, script in enumerate(scripts)
        }
        for script, text in texts.items():
            if script not in places:
                raise ValueError(f"{script!r} is not one of the scripts of {self!r}")
            stored, index = places[script]
            stored[index] = stored_form(text, self.variant)

    @property
    def removers(self) -> tuple[Script, ...]:
        """The Injector runs the whole RCB, whichever record of the COB is chosen."""
        records = self.addon.rcb.items if self.addon.rcb else ()
        return tuple(script for agent in records for script in reversed(agent._install_scripts))

    def set_remover(self, text: str | None) -> None:
        if text is None:
            self.addon.rcb = None
        elif len(self.removers) == 1:
            self.replace_script(self.removers[0], text)
        else:
            rcb = Cob1File([remover_record(self.name, stored_form(text, self.variant))])
            self.addon.rcb = Cob1AddOn(rcb, rcb_path(self.addon.path), self.addon.limits)

    def _store_dependencies(self, files: Sequence[tuple[str, int]]) -> None:
        """A C1 COB lists nothing: its files are named only in its scripts."""

    @property
    def preview(self) -> Preview | None:
        width, height, pixels = picture = self.record.picture
        if not pixels:
            return None
        visible = self.record.second_width or width
        if visible < width:
            rows = (pixels[row * width : row * width + visible] for row in range(height))
            picture = Thumbnail(visible, height, b"".join(rows))
        return Preview(thumbnail=picture)

    def set_preview(self, picture: bytes) -> None:
        from cobsmith.addon.preview import thumbnail_from_picture  # It loads numpy.

        self.record.picture = thumbnail_from_picture(picture, Game.C1, self.addon.limits)
        self.record.second_width = None


def parse(data: ByteSource, path: str | None, limits: Limits, wrapper: Wrapper | None) -> AddOn:
    return Cob1AddOn(read_cob1(data, limits), path, limits, wrapper)


def new(_game: Game, limits: Limits) -> AddOn:
    return Cob1AddOn(Cob1File(), limits=limits)
