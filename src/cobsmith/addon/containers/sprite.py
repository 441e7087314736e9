"""A sprite file on its own, as an add-on of one asset, so that it unpacks and builds like one."""

from collections.abc import Iterator
from typing import NoReturn

from cobsmith.addon.addon import AddOn
from cobsmith.addon.items import Asset, Item, LooseAsset
from cobsmith.diagnostics import Location
from cobsmith.errors import FormatError
from cobsmith.files.names import suffix_of
from cobsmith.limits import DEFAULT_LIMITS, Limits
from cobsmith.profiles.games import Game
from cobsmith.spans import ByteSource


class LoneSprite(AddOn):
    format = "sprite"

    def __init__(self, data: ByteSource, path: str, limits: Limits = DEFAULT_LIMITS) -> None:
        super().__init__(path, limits)
        self.source = data
        self._asset = LooseAsset(self, self.file_name, data)

    @property
    def generation(self) -> int:
        suffix = suffix_of(self.file_name)
        users = (game.profile for game in Game if suffix in game.profile.sprite_suffixes)
        return next(users, Game.DS.profile).generation

    @property
    def items(self) -> tuple[Item, ...]:
        return ()

    @property
    def assets(self) -> tuple[Asset, ...]:
        return (self._asset,)

    def add_agent(self, name: str, game: Game | str | None = None) -> NoReturn:
        self._refuse()

    def _append_asset(self, name: str, content: bytes) -> NoReturn:
        self._refuse()

    def remove(self, part: Item | Asset) -> NoReturn:
        self._refuse()

    def _refuse(self) -> NoReturn:
        raise FormatError("a sprite file holds only its frames", Location(self.path))

    def _stream(self) -> Iterator[bytes]:
        yield self._asset.read()
