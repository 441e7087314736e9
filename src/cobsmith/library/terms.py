"""The terms under which an entry is found, and typed text as a query for them.

Words, filters and folders are all terms of one full-text table, told apart by a first letter.
Any search is then one intersection, which FTS5 walks in order and drops when the page is full.
Its prefix queries would gather every match first, so the beginnings of a word are terms as well.
Typed text reaches FTS5 only as quoted runs of letters, digits and dots, so it is never syntax.
"""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path

from cobsmith.caos.classifier import Classifier
from cobsmith.files.names import split_suffix
from cobsmith.library.records import Listing, ListingKind, Query, fingerprint
from cobsmith.profiles.games import Variant


class _Term(StrEnum):
    """The first letter of a term, which says what the rest of it is."""

    WORD = "w"
    TITLE = "t"
    AUTHOR = "a"
    CLASSIFIER = "c"
    FILE_NAME = "f"
    GAME = "g"
    KIND = "k"
    NEED = "n"
    PLACE = "p"


_ADDON = f"{_Term.KIND}addon"
_NOT_ADDON = f"{_Term.KIND}file OR {_Term.KIND}unreadable"

_EXTENSIONS = "agents?|att|blk|c16|catalogue|cob|cos|gen|gno|mng|rcb|s16|spr|wav|zip"
_WORD = re.compile(r"[^\W_]+")
# In a query `ball.c16` is one word, so that it does not find `ball.wav` beside `cup.c16`.
_WORD_OR_FILE = re.compile(rf"[^\W_]+(?:\.(?:{_EXTENSIONS})\b)?")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[0-9])(?=[A-Za-z])")
# Few agents have an author's tag. Most say "by Somebody" in their description.
_CREDIT = re.compile(r"\b(?:by|authors?)[:\s]+((?:[\w&'-]+[ ,]*){1,4})", re.IGNORECASE)
_NUMBER, _GAP = "([0-9]{1,10})", r"(?:\s*,\s*|\s+)"
_CLASSIFIER = re.compile(
    rf"(?<![\w.]){_NUMBER}{_GAP}{_NUMBER}{_GAP}{_NUMBER}(?:{_GAP}[0-9]{{1,5}})?(?![\w.])"
)
_PART_OF_CLASSIFIER = re.compile(rf"\s*(?:{_NUMBER}{_GAP})?{_NUMBER}[\s,]*")
_UNDECOMPOSED = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ð": "d", "ł": "l", "þ": "th"})
_MOST_WORDS = 64
_LONGEST_BEGINNING = 12


def fold(text: str) -> str:
    """Without capitals or accents."""
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text).casefold().translate(_UNDECOMPOSED)
    return "".join(part for part in parts if not unicodedata.combining(part))


def terms_of(
    listing: Listing,
    file: Path,
    *,
    kinds: Iterable[ListingKind],
    authors: Iterable[str],
    descriptions: Iterable[str],
    mentions: Iterable[Classifier],
    aliases: Iterable[str],
) -> str:
    """The terms of an entry that is, or lies in, `file`. The keywords cover all its items.

    `aliases` are further names, such as a creature's moniker or the slot of a breed.
    """
    names = (listing.file_name, *listing.files)
    titles = _words(listing.title, *listing.names, listing.file_name)
    described = "\n".join(descriptions)
    makers = _words(*authors, *_CREDIT.findall(described))
    rest = _words(described, listing.public_path.split("/", 1)[-1], *names, *aliases)
    terms = {
        *(_Term.TITLE + word for word in titles),
        *(_Term.AUTHOR + word for word in makers),
        *(_Term.WORD + word for word in titles | makers | rest),
        *(term for name in names for term in _name_terms(_Term.FILE_NAME, name)),
        *(term for need in listing.needs for term in _name_terms(_Term.NEED, need.name)),
        *map(_classifier_term, _with_wildcards((*listing.classifiers, *mentions))),
        *(_Term.GAME + game for game in listing.games),
        *(_Term.KIND + kind for kind in (listing.kind, *kinds)),
        *(_place_term(place) for place in (file, *file.parents)),
        *([_ADDON] if listing.kind.is_addon else []),
    }
    return " ".join(sorted(terms))


def expressions(query: Query) -> list[str]:
    """An FTS5 query for each tier of matches, best first: title, other text, loose files."""
    words, sought = _sought(query)
    if query.within == () or (not sought and (query.text + query.author).strip()):
        return []
    filters = [
        _any_of(_Term.GAME + game for game in query.games),
        _any_of(_Term.KIND + kind for kind in query.kinds),
        places_expression(query.within or ()),
    ]
    addons = _all_of([*sought, *filters, _ADDON])
    in_title = _all_of(_prefix(_Term.TITLE, word) for word in words)
    tiers = [f"({addons}) AND ({in_title})", f"({addons}) NOT ({in_title})"] if words else [addons]
    if any(not kind.is_addon for kind in query.kinds) or (sought and not query.kinds):
        tiers.append(_all_of([*sought, *filters, f"({_NOT_ADDON})"]))
    return tiers


def finds_other_files(tier: str) -> bool:
    """Whether one of the `expressions` is the tier of loose and unreadable files."""
    return tier.endswith(f"({_NOT_ADDON})")


def places_expression(within: Iterable[Path]) -> str:
    """An FTS5 query for everything in these folders or files, or "" if no place is given."""
    return _any_of(_place_term(place.resolve()) for place in within)


def _sought(query: Query) -> tuple[list[str], list[str]]:
    """The typed words, and the conditions that all the typed parts of `query` make."""
    classifiers = [Classifier(*map(int, found)) for found in _CLASSIFIER.findall(query.text)]
    if query.classifier is not None:
        classifiers.append(query.classifier)
    words = _typed_words(_CLASSIFIER.sub(" ", query.text))
    in_text = _all_of(_prefix(_Term.WORD, word) for word in words)
    whole_names = {_Term.FILE_NAME: query.file_name.strip(), _Term.NEED: query.needs.strip()}
    return words, [
        *([_any_of([f"({in_text})", *_partial_classifiers(query.text)])] if words else []),
        *(_prefix(_Term.AUTHOR, word) for word in _typed_words(query.author)),
        *(f'"{_classifier_term(each.wrapped(Variant.DS))}"' for each in classifiers[:_MOST_WORDS]),
        *(_name_term(term, name) for term, name in whole_names.items() if name),
    ]


def _partial_classifiers(text: str) -> Iterator[str]:
    """`1102` may be a species, and `2 21` or `21 1102` two thirds of a classifier."""
    if found := _PART_OF_CLASSIFIER.fullmatch(text):
        first, last = int(found[1] or 0), int(found[2])
        yield f'"{_classifier_term(Classifier(0, first, last))}"'
        yield f'"{_classifier_term(Classifier(first, last, 0))}"'


def _words(*texts: str) -> set[str]:
    """`RubberBall.c16` is found by rubberball, rubber, ball, ball.c16 and their beginnings."""
    text = " ".join(texts)
    both = fold(f"{text} {_HUMP.sub(' ', text)}")
    words = {*_WORD.findall(both), *_WORD_OR_FILE.findall(both)}
    lengths = range(1, _LONGEST_BEGINNING + 1)
    return words | {word[:length] for word in words for length in lengths[: len(word)]}


def _typed_words(text: str) -> list[str]:
    return list(dict.fromkeys(_WORD_OR_FILE.findall(fold(text))))[:_MOST_WORDS]


def _prefix(term: _Term, word: str) -> str:
    return f'"{term}{word}"' + ("*" if len(word) > _LONGEST_BEGINNING else "")


def _classifier_term(classifier: Classifier) -> str:
    return _Term.CLASSIFIER + ".".join(map(str, classifier)).replace("-", "m")


def _with_wildcards(classifiers: Iterable[Classifier]) -> Iterator[Classifier]:
    for each in classifiers:
        yield from (each, each._replace(species=0), Classifier(each.family, 0, 0))
        yield from (each._replace(family=0), Classifier(0, 0, each.species))


def _name_terms(term: _Term, name: str) -> tuple[str, str]:
    return _name_term(term, name), _name_term(term, split_suffix(name)[0])


def _name_term(term: _Term, name: str) -> str:
    return term + fingerprint(fold(name))


def _place_term(path: Path) -> str:
    return _Term.PLACE + fingerprint(os.path.normcase(path))


def _all_of(conditions: Iterable[str]) -> str:
    return " AND ".join(filter(None, conditions))


def _any_of(terms: Iterable[str]) -> str:
    either = " OR ".join(terms)
    return f"({either})" if either else ""
