"""What must hold for any input. Each property takes bytes, and raises if it does not hold.

A `CobsmithError` that leaves a property is a refusal, which is always allowed. Where an earlier
step has accepted the input, so that a later one has no right to refuse, `no_refusal` says so.
"""
