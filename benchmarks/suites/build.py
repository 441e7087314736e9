"""Building from ready sprite files, against a bare script that deflates them as the engine does."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import BASELINES, COBSMITH, PYTHON, Row, against, compare
from benchmarks.real_data import SPRITES, write_sprites

_MEGABYTES = 50
_SCRIPT = """\
new: simp 2 21 40000 "sprite000" 1 0 500
rscr
enum 2 21 40000
    kill targ
next
"""


def run(work: Path) -> Iterator[Row]:
    names = [path.name for path in write_sprites(work / "sprites", _MEGABYTES)]
    sources = _write_sources(work, names)
    bare, outputs = work / "bare.agents", [work / f"{n}.agents" for n in range(len(sources))]
    baseline, limit, *runs = compare(
        [PYTHON, BASELINES, "build_with_zlib", work / "sprites", bare],
        [PYTHON, BASELINES, "build_with_libdeflate", work / "sprites", work / "limit.agents"],
        *([COBSMITH, "build", s, "-o", o] for s, o in zip(sources.values(), outputs, strict=True)),
    )
    jobs = {
        f"`build` of {SPRITES} from {kind}": ours for kind, ours in zip(sources, runs, strict=True)
    }
    for job, ours in jobs.items():
        speed, detail = baseline.seconds / ours.seconds, against(ours, baseline)
        yield Row(f"{job}, against zlib 6", speed, "times as fast", at_least=3.5, detail=detail)
    job, time = "`build` from a project, against libdeflate alone", runs[0].seconds / limit.seconds
    yield Row(job, time, "times as long", at_most=1.2, detail=against(runs[0], limit))
    job = "The limit: libdeflate alone on two threads, against zlib 6"
    speed = baseline.seconds / limit.seconds
    yield Row(job, speed, "times as fast", detail=against(limit, baseline))
    size = max(output.stat().st_size for output in outputs) / bare.stat().st_size
    yield Row("`build`: output, against zlib 6", size, "times the size", at_most=1)
    yield Row("`build`: memory", max(ours.peak_mb for ours in runs), "MB", at_most=120)


def _write_sources(folder: Path, names: list[str]) -> dict[str, Path]:
    """One agent, with the same sprites, described in three ways."""
    pray = ['"en-GB"', 'group DSAG "Big"', '"Agent Type" 0', '"Script Count" 1']
    pray += ['"Script 1" @ "big.cos"', f'"Dependency Count" {len(names)}']
    for number, name in enumerate(names, 1):
        category = 6 if name.endswith(".blk") else 2
        pray += [f'"Dependency {number}" "{name}"', f'"Dependency Category {number}" {category}']
    pray += [f'inline FILE "{name}" "sprites/{name}"' for name in names]
    caos2pray = ['*# DS-Name "Big"', *(f"*# Attach sprites/{name}" for name in names), _SCRIPT]
    manifest = ["[[agent]]", 'name = "Big"', 'game = "ds"', 'scripts = ["big.cos"]']
    files = {"big.txt": pray, "big.cos": caos2pray, "cobsmith.toml": manifest}
    for name, lines in files.items():
        (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
    return {"a project": folder, "PRAY source": folder / "big.txt", "CAOS2Pray": folder / "big.cos"}
