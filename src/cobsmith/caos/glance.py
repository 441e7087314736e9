"""The classifiers that a text plainly creates, found without parsing it.

Listing an add-on must be quick however long its scripts are. Anything that acts on the answer
uses the script facts instead; a test keeps the two in agreement.
"""

import re

from cobsmith.caos.classifier import Classifier
from cobsmith.caos.variant import Variant

_THREE = r"[\s,]+([0-9]{1,10})" * 3 + r"(?![0-9.])"
_MODERN = r'(?i)"(?:\\.|[^"\\\n])*+"?|\*[^\n]*|new:\s+(?:simp|comp|vhcl)' + _THREE
_CLASSIC = r"(?i)\[[^\]]*\]?|setv[ ,](?:cls2" + _THREE + r"|clas[ ,]([0-9]{1,10}))"


def created_classifiers(text: str, variant: Variant) -> list[Classifier]:
    """In order, each once. `text` is as an add-on stores it."""
    created: dict[Classifier, None] = {}
    for found in re.finditer(_CLASSIC if variant.is_classic else _MODERN, text):
        numbers = [int(group) for group in found.groups() if group]
        if numbers:
            created[Classifier(*numbers) if numbers[1:] else Classifier.unpack(numbers[0])] = None
    return list(created)
