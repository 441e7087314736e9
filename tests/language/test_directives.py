import pytest

from cobsmith.formats.typed_text import TypedText
from cobsmith.language.directives import COB_DIRECTIVES, PRAY_DIRECTIVES
from cobsmith.sources.caos2cob.directives import read_cob_directives
from cobsmith.sources.caos2pray.directives import read_pray_directives


@pytest.mark.parametrize(
    ("directives", "read"),
    [
        (PRAY_DIRECTIVES, lambda source: read_pray_directives(source, len(source.text))),
        (COB_DIRECTIVES, read_cob_directives),
    ],
)
def test_the_compilers_know_every_directive_that_is_offered(directives, read):
    source = TypedText("\n".join(directive.usage for directive in directives), "a.cos")
    read(source)
    assert source.sorted_problems() == []
