"""Mail and chat as Docking Station sends them over the Warp, and as Albian Warp imitates them."""

from datetime import datetime

from cobsmith.addon.containers.pray_blocks import BlockItem
from cobsmith.codepage import readable

_ANSWERS = {
    "Request": "Asks to chat",
    "Accept": "Agrees to chat",
    "Decline": "Declines to chat",
    "Timeout": "Did not answer in time",
}


class MessageItem(BlockItem):
    """Whoever wrote the file chose every value, the sender included."""

    @property
    def sender(self) -> str:
        """A nickname."""
        return self._shown("Sender Nickname")

    @property
    def sender_id(self) -> str:
        return self._shown("Sender UserID")

    @property
    def sent(self) -> datetime | None:
        """By the sender's clock, whose time zone is not recorded."""
        try:
            return datetime.strptime(self._shown("Date Sent"), "%Y%m%d%H%M%S")
        except ValueError:
            return None

    @property
    def subject(self) -> str:
        return self._shown("Subject")

    @property
    def text(self) -> str:
        return self._shown("Message")

    def _shown(self, tag: str) -> str:
        return readable(self.tags.text(tag) or "")


class Mail(MessageItem):
    kind = "mail"


class Chat(MessageItem):
    """One line of a conversation, or the news that somebody left it."""

    kind = "chat"

    @property
    def text(self) -> str:
        if leaver := self._shown("Exiting Chatter Nickname"):
            return f"{leaver} left the chat"
        return self._shown("Chat Message") or self._shown("Chat Message Type")


class Invitation(MessageItem):
    """A request to chat, or the answer to one."""

    kind = "invitation"

    @property
    def text(self) -> str:
        answer = self._shown("Request Type")
        return _ANSWERS.get(answer, answer)


MESSAGE_CLASSES: dict[str, type[MessageItem]] = {
    "MESG": Mail,
    "IMSG": Mail,
    "OMSG": Mail,
    "CHAT": Chat,
    "ICHT": Chat,
    "REQU": Invitation,
}
