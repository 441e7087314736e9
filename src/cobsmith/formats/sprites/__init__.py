"""Sprite files: SPR, S16, C16 and BLK, and the read-only M16, N16 and S32."""
