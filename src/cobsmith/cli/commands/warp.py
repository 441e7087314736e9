"""`cobsmith warp`: Docking Station's online play. asyncio loads only when a subcommand runs."""

import functools
import os
import sys
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cobsmith import codepage
from cobsmith.cli import output
from cobsmith.cli.options import PATH, json_option, limits_option_over
from cobsmith.diagnostics import Diagnostic, Location, count
from cobsmith.errors import CobsmithError
from cobsmith.files.home import data_folder
from cobsmith.files.reading import read_stream
from cobsmith.formats.netbabel.framing import DEFAULT_PORT
from cobsmith.formats.netbabel.users import User, UserId
from cobsmith.limits import Limits
from cobsmith.warp.address import Address
from cobsmith.warp.limits import MESSAGE_LIMITS
from cobsmith.warp.relay.settings import DEFAULT_RELAY_LIMITS, LOOPBACK, RelayLimits, RelaySettings

if TYPE_CHECKING:
    from cobsmith.operations.warp.client import Account, Saved, Sent
    from cobsmith.operations.warp.serve import Listening

_PASSWORD_VARIABLE = "COBSMITH_WARP_PASSWORD"
_IN_CLEAR = "The protocol sends passwords in clear: use one that you use nowhere else."
_ABOUT_PASSWORDS = f"The password comes from {_PASSWORD_VARIABLE} or a prompt. {_IN_CLEAR}"
_LONGEST_TITLE = 80

_limits_option = limits_option_over(MESSAGE_LIMITS, "file-bytes=32M", "COBSMITH_LIMITS")
_to_option = click.option("--to", required=True, metavar="ID", help="A user id, such as 27+1.")


def _with_account(function: Callable[..., None]) -> Callable[..., None]:
    """Adds `--server` and `--user`, and passes them on as an `Account`."""

    @click.option("--server", required=True, metavar="HOST:PORT", help="The Warp server.")
    @click.option(
        "--user", required=True, metavar="NAME", help="Your name. A first login makes the account."
    )
    @functools.wraps(function)
    def wrapper(server: str, user: str, **options: Any) -> None:
        from cobsmith.operations.warp.client import Account

        address = Address.parse(server)
        password = functools.partial(_password, user, address)
        function(Account(address, user, password, lambda news: output.report([news])), **options)

    return wrapper


def _password(user: str, server: Address) -> str:
    if password := os.environ.get(_PASSWORD_VARIABLE):
        return password
    if not sys.stdin.isatty():
        raise CobsmithError(
            "there is no password, and no terminal to ask for one",
            remedy=f"set {_PASSWORD_VARIABLE}. {_IN_CLEAR}",
        )
    output.tell(_IN_CLEAR)
    question = codepage.printable(f"Password for {user} on {server}")
    return str(click.prompt(question, hide_input=True, err=True))


@click.group("warp", epilog=_ABOUT_PASSWORDS)
def command() -> None:
    """Send and receive creatures and mail, or run a relay for online play."""


@command.command("serve", epilog=_IN_CLEAR)
@click.option(
    "--host",
    default=LOOPBACK,
    show_default=True,
    metavar="ADDRESS",
    help="Where to listen. 0.0.0.0 lets other computers in.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    metavar="N",
    help="0 picks a free one.",
)
@click.option("--data", type=PATH, metavar="DIR", help="The folder for accounts and the spool.")
@click.option("--no-sign-up", is_flag=True, help="Let in only the accounts that exist already.")
@limits_option_over(DEFAULT_RELAY_LIMITS, "address-connections=64")
def serve_command(
    host: str, port: int, data: Path | None, no_sign_up: bool, limits: RelayLimits
) -> None:
    """Run a relay for friends or a LAN, until Ctrl+C."""
    from cobsmith.operations.warp.serve import serve

    data = data or data_folder() / "relay"
    settings = RelaySettings(data=data, host=host, port=port, sign_up=not no_sign_up, limits=limits)
    # A pipe that nobody empties would keep the relay from stopping. The log file has it all anyway.
    on_event = output.tell if sys.stderr.isatty() else None
    serve(settings, functools.partial(_announce, settings), on_event)
    output.tell("Stopped.")


def _announce(settings: RelaySettings, listening: "Listening") -> None:
    output.say("Listening on ", output.style(str(listening.address), bold=True))
    output.say("To play here, put these two lines in server.cfg, in Docking Station's folder:")
    for line in listening.config_lines:
        output.say(line)
    output.tell(f"Accounts, the spool and the log are in {settings.data}")
    if listening.loopback:
        output.tell("Only this computer can connect. To let others in, pass --host 0.0.0.0")
    elif settings.sign_up:
        output.tell("Whoever can reach this port can make an account, unless you pass --no-sign-up")
    output.tell(_IN_CLEAR)
    output.tell("Press Ctrl+C to stop.")


@command.command(epilog=_ABOUT_PASSWORDS)
@click.argument("file", type=PATH)
@_to_option
@_with_account
@_limits_option
def send(account: "Account", file: Path, to: str, limits: Limits) -> None:
    """Send a Docking Station creature. FILE stays where it is."""
    from cobsmith.operations.warp import client

    sent = client.send(account, file, UserId.parse(to), limits)
    _say_sent(_titled("creature", sent.title), sent)


@command.command(epilog=_ABOUT_PASSWORDS)
@_to_option
@click.option("--subject", default="", metavar="TEXT", help="The subject.")
@click.option("--message", metavar="TEXT", help="The text. Otherwise it comes from standard input.")
@_with_account
@_limits_option
def mail(account: "Account", to: str, subject: str, message: str | None, limits: Limits) -> None:
    """Send mail, which the recipient reads in the game or with receive."""
    from cobsmith.operations.warp import client

    recipient = UserId.parse(to)
    text = _read_message(limits) if message is None else message
    if not (subject or text):
        raise CobsmithError("the mail is empty", remedy="pass --subject and --message")
    sent = client.mail(account, recipient, subject, text, limits)
    _say_sent(_titled("mail", sent.title), sent)


def _read_message(limits: Limits) -> str:
    if sys.stdin.isatty():
        output.tell("Type the message, and end it with an empty line.")
        return "".join(takewhile(str.strip, sys.stdin)).rstrip("\n")
    text = codepage.decode_saved(read_stream(sys.stdin.buffer, limits))
    return text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n")


def _say_sent(what: str, sent: "Sent") -> None:
    waits = "" if sent.recipient_online else ", who is offline: the server holds it for them"
    output.say(f"Sent {what} to {_named(sent.recipient)}{waits}.")


@command.command(epilog=_ABOUT_PASSWORDS)
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--follow", is_flag=True, help="Stay online and keep receiving, until Ctrl+C.")
@_with_account
@_limits_option
def receive(account: "Account", folder: Path, follow: bool, limits: Limits) -> None:
    """Save the creatures and mail that are waiting for you into DIR."""
    from cobsmith.operations.warp import client

    saved = client.receive(account, folder, _say_saved, follow=follow, limits=limits)
    output.tell(
        f"Received {count(saved, 'message')}." if saved or follow else "Nothing is waiting."
    )


def _say_saved(saved: "Saved") -> None:
    delivery = saved.delivery
    if delivery.kind == "refused":
        message = f"refused a message from {_named(delivery.sender)}: {delivery.title}"
        remedy = "it is kept under a name that no game loads; delete it unless you trust it"
        output.report([Diagnostic(message, Location(str(saved.path)), remedy)])
        return
    what, other = _titled(delivery.kind, delivery.title), _named(delivery.sender)
    if delivery.returned:
        what += f", returned: {other} was offline, or it was refused"
    else:
        what += f" from {other}"
    again = " (again)" if saved.again else ""
    output.say(output.style(str(saved.path), bold=True), f": {what}{again}")


@command.command(epilog=_ABOUT_PASSWORDS)
@_with_account
@json_option
def who(account: "Account", as_json: bool) -> None:
    """Show your user id, and who else is online."""
    from cobsmith.operations.warp import client

    online = client.who(account)
    if as_json:
        output.say_json({"you": _as_json(online.you), "online": list(map(_as_json, online.others))})
        return
    width = max(len(str(user.id)) for user in (online.you, *online.others))
    for user in (online.you, *online.others):
        mark = output.style(" (you)", dim=True) if user is online.you else ""
        output.say(f"{user.id!s:<{width}}  {user.nickname}", mark)
    if not online.others:
        output.tell("Nobody else is online, as far as the server tells.")


def _as_json(user: User) -> dict[str, str]:
    return {"id": str(user.id), "nickname": user.nickname}


def _named(user: User) -> str:
    return f"{user.nickname} ({user.id})"


def _titled(kind: str, title: str) -> str:
    shown = output.shortened(codepage.readable(title), _LONGEST_TITLE)
    return f'{kind} "{shown}"' if title else kind
