from cobsmith.game.detect.find import open_installation
from cobsmith.game.ledger.records import Journal
from cobsmith.game.ledger.store import Store
from cobsmith.game.state.open_game import OpenGame, open_game
from cobsmith.limits import DEFAULT_LIMITS
from cobsmith.progress import no_progress


def test_opening_a_game_recovers_but_the_constructor_only_reads(player):
    installation = open_installation(player.root)
    store = Store(installation)
    with store.locked():
        store.begin_journal(Journal("1f", (), ()))

    assert not OpenGame(installation, DEFAULT_LIMITS, no_progress).warnings
    assert store.journal_file is not None

    [note] = open_game(installation).plan("install").warnings
    assert "cut short" in note.message
    assert store.journal_file is None
