"""How large one message may be."""

from cobsmith.limits import MIB, Limits

MESSAGE_LIMITS = Limits(
    file_bytes=16 * MIB,
    block_bytes=16 * MIB,
    inflated_bytes=16 * MIB,
    blocks=1024,
    tag_bytes=2 * MIB,
    tags=16_384,
)
"""The 16 MiB are Natsue's. A real creature takes a small fraction of each limit."""
