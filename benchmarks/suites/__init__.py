"""One module a suite, defining `run(work: Path) -> Iterator[Row]`."""
