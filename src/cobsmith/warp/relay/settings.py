"""What the keeper of a relay can choose."""

from dataclasses import dataclass, fields
from pathlib import Path

from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel.framing import DEFAULT_PORT, PacketLimits
from cobsmith.limits import GIB, MIB, Limits
from cobsmith.warp.limits import MESSAGE_LIMITS

LOOPBACK = "127.0.0.1"

_MAY_BE_ZERO = ("contacts", "spool_messages", "watches")
# Beyond this, scrypt wants more memory than hashlib will give it.
_GREATEST_HASH_COST = 20


@dataclass(frozen=True, kw_only=True)
class RelayLimits(PacketLimits):
    """Each is described in docs/warp.md."""

    inflated_bytes: int = MESSAGE_LIMITS.inflated_bytes
    blocks: int = MESSAGE_LIMITS.blocks
    tag_bytes: int = MESSAGE_LIMITS.tag_bytes
    tags: int = MESSAGE_LIMITS.tags

    connections: int = 1024
    address_connections: int = 16
    address_attempts: int = 60
    attempt_seconds: int = 120

    accounts: int = 10_000
    wrong_passwords: int = 5
    lockout_seconds: int = 60
    hashes: int = 2
    hash_cost: int = 14

    login_seconds: int = 30
    packet_seconds: int = 300
    stall_seconds: int = 60
    keep_alive_seconds: int = 30

    incoming_bytes: int = 32 * MIB
    queue_bytes: int = MIB
    watches: int = 4096
    contacts: int = 16

    spool_messages: int = 4096
    spool_bytes: int = 128 * MIB
    sender_messages: int = 2048
    sender_bytes: int = 64 * MIB
    store_bytes: int = 4 * GIB

    def __post_init__(self) -> None:
        for field in fields(self):
            if getattr(self, field.name) <= 0 and field.name not in _MAY_BE_ZERO:
                raise CobsmithError(f"the limit {field.name.replace('_', '-')} must be over 0")
        if self.hash_cost > _GREATEST_HASH_COST:
            raise CobsmithError(f"the limit hash-cost can be at most {_GREATEST_HASH_COST}")

    @property
    def for_vetting(self) -> Limits:
        return Limits(
            file_bytes=self.message_bytes,
            block_bytes=self.inflated_bytes,
            inflated_bytes=self.inflated_bytes,
            blocks=self.blocks,
            tag_bytes=self.tag_bytes,
            tags=self.tags,
        )


DEFAULT_RELAY_LIMITS = RelayLimits()


@dataclass(frozen=True, kw_only=True)
class RelaySettings:
    data: Path
    """The folder for the store and the log."""
    host: str = LOOPBACK
    port: int = DEFAULT_PORT
    """0 picks a free port."""
    sign_up: bool = True
    """Whether a login under a new name makes an account."""
    limits: RelayLimits = DEFAULT_RELAY_LIMITS
