"""A sound catalogue with every kind of entry and comment."""

GOOD = """# Help for the kite
TAG "Agent Help 2 21 40000"
"Kite"
"It flies.\\nSay \\"up\\"." * and falls

ARRAY "kite colours" 2
"red" "café"
TAG OVERRIDE "nothing"
"""
