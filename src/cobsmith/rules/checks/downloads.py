"""Rules about downloads that cobsmith cannot see into, or can only partly."""

from cobsmith.diagnostics import Severity
from cobsmith.rules.registry import declare

PASSED_OVER = declare(
    "passed-over",
    Severity.WARNING,
    effect="nothing, unless it holds an add-on whose faults went unseen",
    explanation="""A file that may hold add-ons or creatures was not read, and so not checked.

    It is an archive other than a zip, a zip with a password or a rare compression method, a
    program, a creature of Creatures 1 or 2, a link that was not followed, or something else under
    an archive's name, such as a site's error page.
    """,
)
ZIP_ENCODING = declare(
    "zip-encoding",
    Severity.WARNING,
    effect="a script cannot find a sprite or a sound that was unzipped under a garbled name",
    explanation="""A zip has file names that are not UTF-8, and does not say what they are.

    Windows zips names in the code page of its country. They were read as code page 437, which is
    right for most Western European letters. Name another encoding, such as cp932 for Japanese,
    with `--encoding`.
    """,
)
