"""`cobsmith build`"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from cobsmith.cli import output
from cobsmith.cli.built import show_built, show_report
from cobsmith.cli.live import address_options, show_injected
from cobsmith.cli.options import PATH, exclude_option, force_option, limits_option, search_option
from cobsmith.errors import CobsmithError
from cobsmith.formats.compression import Compression
from cobsmith.game.live.address import GameAddress
from cobsmith.limits import Limits
from cobsmith.operations.build.build import Built, StrictBuildError, build


@click.command("build")
@click.argument("source", type=PATH)
@click.option("-o", "--output", "target", metavar="FILE", help="The file, or a folder, to write.")
@click.option(
    "--compress",
    type=click.Choice([level.value for level in Compression]),
    help="How hard to compress the blocks of a PRAY file.",
)
@click.option("--all", "everything", is_flag=True, help="Build every add-on below the folder.")
@exclude_option
@search_option
@click.option("--strict/--no-strict", default=None, help="Write nothing if there is an error.")
@click.option("--watch", is_flag=True, help="Build again after each change, until Ctrl+C.")
@click.option("--zip", "release", is_flag=True, help="Also pack a zip for players, with a readme.")
@click.option(
    "--inject", is_flag=True, help="Put each build in the running world, in place of the last."
)
@address_options
@force_option
@limits_option
def command(
    source: Path,
    target: str | None,
    compress: str | None,
    everything: bool,
    exclude: tuple[str, ...],
    search: tuple[Path, ...],
    strict: bool | None,
    watch: bool,
    release: bool,
    inject: bool,
    address: GameAddress,
    force: bool,
    limits: Limits,
) -> None:
    """Build an add-on from a project folder or a source file.

    SOURCE is a project folder, PRAY source, or a .cos file with CAOS2Pray or CAOS2Cob directives.
    A project builds into its build folder, and a source file beside itself. With --all, SOURCE is
    a folder of any number of these, and a failure does not stop the rest.
    """
    if address != GameAddress() and not inject:
        raise click.UsageError("the options that name a running game need --inject")
    if exclude and not everything:
        raise click.UsageError("--exclude goes with --all")
    if everything:
        if watch or inject:
            raise click.UsageError("--watch and --inject take one add-on, so not --all")
        from cobsmith.operations.build.everything import build_all  # Would slow every plain build.

        with output.progress_bar("Building") as progress:
            report = build_all(
                source,
                Path(target) if target else None,
                compression=Compression(compress) if compress else None,
                release=release,
                search=search,
                exclude=exclude,
                strict=strict,
                force=force,
                limits=limits,
                progress=progress,
            )
        raise click.exceptions.Exit(show_report(report, release=release))

    def build_once() -> Built:
        with output.progress_bar("Building") as progress:
            return build(
                source,
                target,
                compress=compress,
                release=release,
                search=search,
                strict=strict,
                force=force,
                limits=limits,
                progress=progress,
            )

    show = partial(show_built, release=release)
    after_build = _reloading(show, address, limits) if inject else show
    if watch:
        _keep_building(source, build_once, after_build)
        return
    try:
        built = build_once()
    except StrictBuildError as error:
        output.report(error.diagnostics)
        raise click.exceptions.Exit(output.ANSWER_IS_NO) from None
    after_build(built)


def _reloading(
    show: Callable[[Built], None], address: GameAddress, limits: Limits
) -> Callable[[Built], None]:
    from cobsmith.operations.inject import Reloader  # Would slow every plain build.

    reloader = Reloader(address, limits)

    def show_and_reload(built: Built) -> None:
        show(built)
        show_injected(reloader.reload(built.addon))

    return show_and_reload


def _keep_building(
    source: Path, build_once: Callable[[], Built], after_build: Callable[[Built], None]
) -> None:
    from cobsmith.operations.build.watch import watch

    with suppress(KeyboardInterrupt):
        for outcome in watch(source, build_once):
            if isinstance(outcome, Built):
                _despite_failure(after_build, outcome)
            else:
                output.report(outcome.diagnostics)
            output.tell(output.style("Watching for changes. Press Ctrl+C to stop.", dim=True))


def _despite_failure(after_build: Callable[[Built], None], built: Built) -> None:
    """A game that is absent, or that refuses this build, may take the next."""
    try:
        after_build(built)
    except CobsmithError as error:
        output.report(error.diagnostics)
    except click.exceptions.Exit:
        pass  # The reasons have been shown.
