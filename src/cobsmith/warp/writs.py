"""The two writs that a stock game obeys, and which writs users may send each other.

The game obeys them only when they seem to come from the player's own id, so they are a server's
way to speak.
"""

from cobsmith import codepage
from cobsmith.errors import CobsmithError
from cobsmith.formats.netbabel.messages import Message, Writ
from cobsmith.formats.netbabel.users import UserId

NOTICE_CHANNEL = "system_message"
CONTACT_CHANNEL = "add_to_contact_book"
NATSUE_CHANNEL = "natsue_version"

# The protocol cannot refuse a message or explain a disconnection, so the relay does both in notices
# that a player can read and that the client recognises. These words are part of our protocol:
# released clients and relays depend on them.
NOT_DELIVERED = "Not delivered: "
EVICTED = "You have logged in from somewhere else."

_NOTICE_SCRIPT = 2469
_USER_SCRIPT = 2468
_LONGEST_NOTICE = 300


def notice(player: UserId, text: str) -> Message:
    """Shows `text` to `player`."""
    text = codepage.printable(text[:_LONGEST_NOTICE])
    text = codepage.decode(text.encode("cp1252", "replace"))
    return Message(player, Writ(NOTICE_CHANNEL, _NOTICE_SCRIPT, text, ""))


def refusal_in(message: Message, player: UserId) -> str | None:
    """The reason, if `message` is the relay's notice that it did not deliver what `player` sent."""
    writ = message.content
    if message.sender != player or not isinstance(writ, Writ) or writ.channel != NOTICE_CHANNEL:
        return None
    text = str(writ.first)
    return text.removeprefix(NOT_DELIVERED) if text.startswith(NOT_DELIVERED) else None


def new_contact(player: UserId, contact: UserId) -> Message:
    return Message(player, Writ(CONTACT_CHANNEL, _USER_SCRIPT, str(contact), ""))


def vet_writ(writ: Writ) -> None:
    """Refuse a writ that one user may not send to another."""
    channel = writ.channel.partition("\0")[0].strip().lower()
    if channel in (NOTICE_CHANNEL, CONTACT_CHANNEL, NATSUE_CHANNEL):
        raise CobsmithError(f"only a server may use the channel {channel}")
    if writ.number != _USER_SCRIPT:
        raise CobsmithError(f"a writ may run only script {_USER_SCRIPT}")
