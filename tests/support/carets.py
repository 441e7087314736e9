"""Scripts in which `|` marks the caret."""

from cobsmith.diagnostics import Location
from cobsmith.language.document import Document
from cobsmith.language.scope import Scope
from cobsmith.profiles.games import Variant
from cobsmith.rules.subjects import File


def at_caret(marked, variant=Variant.DS, file=None):
    """The document, and the caret's offset."""
    return Document(marked.replace("|", ""), variant, file), marked.index("|")


def scope_of(files, scripts=()):
    made = (File(name, Location(name), lambda d=data: d, ()) for name, data in files.items())
    return Scope(tuple(made), tuple(scripts))


def text_of(stretch):
    return stretch.source.text[stretch.start : stretch.end]
