"""The studio's drafts: any edits, and any damage to the file that keeps them."""

import json
import sqlite3
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import get_args, get_type_hints

from cobsmith.addon.load.open import parse_addon
from cobsmith.editor.draft import Draft
from cobsmith.editor.edit import Edit, make
from cobsmith.editor.session import EditSession, session_of
from cobsmith.editor.state import Standing, State, session_from, standing_of, state_of
from cobsmith.editor.store import Deed, DraftStore, Head
from cobsmith.editor.workbench import Workbench
from fuzz.choices import Choices
from fuzz.harness import LIMITS, folder_of, no_refusal, refusal_allowed, showing
from tests.support import containers

_FILES = {
    "top.agents": containers.PRAY_FILE,
    "c1.cob": containers.COB1_FILE,
    "c2.cob": containers.COB2_FILE,
}
_KINDS = get_args(get_type_hints(Edit)["what"])
_TAGS = ("Agent Type", "Script 1", "Script Count", "Dependency 1", "Remove script", "New", " ", "é")
_TEXTS = (
    *("", " ", "\n", "\r", "\0", "0", "-1", "007", "65536", "4294967296", "2030-12-31", "x" * 300),
    *(
        "Top",
        "top.c16",
        "top.spr",
        "a.wav",
        "a.catalogue",
        "a/b",
        ".",
        "é",
        "Ã©",
        "\u2603",
        "\ud800",
    ),
    *("inst\n", "endm\n", "rscr\n", "iscr\n", "* note\n", "scrp 2 6 210 1\n", "snde drop\n", ","),
    *('sndc "top"\n', 'new: simp 2 6 210 "top" 1 0 0\n', "new: simp tops 1 0 0 0\n", '"', "["),
)
_KEY = "sample"


class _StoreInMemory(DraftStore):
    """Far quicker than a file, which `stored` tries."""

    def __init__(self) -> None:
        super().__init__(Path(_KEY))
        self._steps: list[tuple[Deed, State]] = []

    def deed(self, step: int) -> Deed | None:
        return self._steps[step][0] if 0 <= step < len(self._steps) else None

    def state(self, step: int) -> State:
        form, contents = self._steps[step][1]
        return State(json.loads(json.dumps(form)), contents)

    def write(
        self, revision: int, step: int, standing: Standing, new: tuple[Deed, State] | None = None
    ) -> Head:
        if new:
            self._steps[step:] = [new]
        return Head(revision + 1, step, 0, standing)


def edits(data: bytes) -> None:
    """After any edits, refused or not, the draft opens again as it stands. Undo leads back."""
    choices, store = Choices(data), _StoreInMemory()
    name = choices.pick(list(_FILES))
    standing, first = _opened(name)
    draft = Draft(store, store.write(0, 0, standing, (Deed("opening"), first)), LIMITS)
    made: list[Edit] = []
    with showing(name, made):
        while choices:
            made.append(_edit(choices, draft.session))
            with refusal_allowed():
                make(draft, made[-1])
        with no_refusal():
            again = session_from(store.state(draft.head.step), draft.head.standing, LIMITS)
            assert state_of(again) == state_of(draft.session)
            assert _boxes(again) == _boxes(draft.session)
            if draft.head.step == 1:
                draft.undo()
                assert draft.addon.to_bytes() == _FILES[name]


def _edit(choices: Choices, session: EditSession) -> Edit:
    what, place = choices.pick(_KINDS), choices.pick(range(8))
    tag = choices.pick([*(field.tag for field in session.forms[0].fields), *_TAGS])
    text = choices.pick(_TEXTS) + choices.pick(("",) * len(_TEXTS) + _TEXTS)
    agent = -(place // 4) % len(session.forms)
    return Edit(what, agent, tag, place // 2 % 2, text=text, on=place % 2 == 0)


def _boxes(session: EditSession) -> object:
    return [
        (form.name, form.fields, form.dependencies, [box.texts for box in form.script_fields])
        for form in session.forms
    ]


@cache
def _opened(name: str) -> tuple[Standing, State]:
    session = session_of(parse_addon(_FILES[name], name, LIMITS))
    return standing_of(session), state_of(session)


def stored(data: bytes) -> None:
    """It is listed or reported, and then it can be shown and undone, or is refused."""
    with folder_of({f"{_KEY}.sqlite3": data}) as folder:
        bench = Workbench(folder, LIMITS)
        with no_refusal():
            listed = bench.listed()
            for head in listed.heads.values():
                assert head.changed
                assert set(head.standing.listed_games) <= set(head.standing.games)
        draft = bench.get(_KEY)
        _boxes(draft.session)
        draft.undo()


def stored_seeds() -> list[bytes]:
    return list(map(_stored_draft, _FILES))


def _stored_draft(name: str) -> bytes:
    with folder_of({}) as folder:
        bench = Workbench(folder, LIMITS)
        bench.add(session_of(parse_addon(_FILES[name], name, LIMITS)), _KEY)
        make(bench.get(_KEY), Edit("name", text="Other"))
        # In pages of the usual size, most changes would fall on empty space.
        with closing(sqlite3.connect(file := folder / f"{_KEY}.sqlite3")) as database:
            database.executescript("PRAGMA journal_mode = DELETE; PRAGMA page_size = 512; VACUUM")
        return file.read_bytes()
