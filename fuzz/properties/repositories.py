"""What a repository keeps beside its add-ons: its settings and its baseline."""

from collections.abc import Mapping

from cobsmith.operations.check.baseline import read_baseline, write_baseline
from cobsmith.operations.check.check import check
from cobsmith.operations.exclusion import Exclusion
from cobsmith.project.repository import SETTINGS, repository_of
from fuzz.harness import LIMITS, folder_of, is_sampled, no_refusal

_FILES: Mapping[str, bytes] = {"shared/Images/top.c16": b"", "toys/box.cos": b"divv va00 0\n"}


def settings(data: bytes) -> None:
    """Its patterns can be matched, and it has nothing written outside the repository."""
    if b".." in data.replace(b"\0", b""):
        return  # A fuzzer has no business with the user's folders.
    with folder_of({**_FILES, SETTINGS: data}) as folder:
        repository = repository_of(folder, LIMITS)
        with no_refusal():
            repository.search_path()
            Exclusion([folder], (), LIMITS).allows(folder / "toys" / "box.cos")
        for place in filter(None, (repository.output, repository.baseline)):
            assert place.resolve().is_relative_to(folder.resolve())


def baseline(data: bytes) -> None:
    """It survives writing, and once it is renewed no finding is new."""
    with folder_of({**_FILES, "known.json": data}) as folder:
        file, toys = folder / "known.json", folder / "toys"
        entries = read_baseline(file, LIMITS)
        with no_refusal():
            write_baseline(file, entries)
            assert read_baseline(file, LIMITS) == sorted(entries)
            if is_sampled(data):
                check(toys, game="ds", baseline=file, update_baseline=True)
                assert not check(toys, game="ds", baseline=file).findings
