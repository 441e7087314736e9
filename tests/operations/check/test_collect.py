"""A mistake that stops a source from compiling must not hide the syntax errors in its scripts."""

import pickle

import pytest

from cobsmith.errors import SourceError
from cobsmith.operations.build.build import build
from cobsmith.operations.check.check import check
from tests.support.sources import put

CODE = 'new: simp 2 21 40000 "gone" 1 0 500\nvleo 1 1\n'
PRAY_SOURCE = """"en-GB"
inline FILE "gone.c16" "gone.c16"
group DSAG "A"
"Script Count" 1
"Script 1" @ "code.cos"
"""
MANIFEST = '[[agent]]\nname = "A"\ngame = "ds"\nscripts = ["code.cos", "gone.cos"]\n'
# The files, and the file and line of the syntax error.
BROKEN = {
    "missing attachment": ({"a.cos": f'*# DS-Name "A"\n*# Attach gone.c16\n{CODE}'}, "a.cos", 4),
    "bad directive": ({"a.cos": f'*# DS-Name "A"\n*# desc = “A”\n{CODE}'}, "a.cos", 4),
    "linked": (
        {"a.cos": '*# DS-Name "A"\n*# Attach gone.c16\n*# Link code.cos\n', "code.cos": CODE},
        "code.cos",
        2,
    ),
    "CAOS2Cob": ({"a.cos": '*# C2-Name "A"\n*# Attach gone.s16\niscr\nvleo\nendm\n'}, "a.cos", 4),
    "PRAY source": ({"a.txt": PRAY_SOURCE, "code.cos": CODE}, "code.cos", 2),
    "project": ({"cobsmith.toml": MANIFEST, "code.cos": CODE}, "code.cos", 2),
}
each_broken_source = pytest.mark.parametrize(("files", "file", "line"), BROKEN.values(), ids=BROKEN)


@each_broken_source
def test_build_reports_both_and_writes_nothing(tmp_path, files, file, line):
    with pytest.raises(SourceError) as caught:
        build(put(tmp_path, files))
    *mistakes, syntax = caught.value.diagnostics
    assert mistakes
    assert "vleo" in syntax.message
    assert (syntax.at.file, syntax.at.line) == (str(tmp_path / file), line)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(files)
    assert pickle.loads(pickle.dumps(caught.value)).diagnostics == caught.value.diagnostics


@each_broken_source
@pytest.mark.parametrize("whole_folder", [False, True])
def test_check_reports_both_once(tmp_path, files, file, line, whole_folder):
    main = put(tmp_path, files)
    findings = check(tmp_path if whole_folder else main).findings
    assert "source-mistake" in [finding.rule for finding in findings]
    (syntax,) = (finding for finding in findings if finding.rule == "caos-syntax")
    assert [(at.file, at.line) for at in syntax.locations] == [(str(tmp_path / file), line)]
