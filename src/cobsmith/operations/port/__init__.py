"""`port`: an add-on of one game, as a project for Docking Station or Creatures 3."""
