"""Telling a clash."""

from cobsmith.diagnostics import Severity
from cobsmith.rules.findings import Finding


def is_clash(finding: Finding) -> bool:
    """Whether it is between two files, and not a fault of one or a mere remark."""
    between_files = len({at.file for at in finding.locations}) > 1
    contested = finding.rule.endswith(("-clash", "-overlap")) or finding.rule == "hidden-by-name"
    return contested and between_files and finding.severity is not Severity.NOTE
