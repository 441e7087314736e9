"""The relay: accounts, presence, and a spool from which nothing confirmed is lost."""
