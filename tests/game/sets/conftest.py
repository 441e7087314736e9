from tests.support.live_fixtures import closed_port, engine, listen, no_real_game, over_tcp  # noqa: F401
