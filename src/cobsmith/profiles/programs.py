"""What the games' programs are called on Windows."""

from cobsmith.profiles.games import Game

ENGINE = "engine.exe"
"""Creatures 3 and Docking Station share this name."""

PROGRAMS = {
    Game.C1: ("Creatures.exe", "Creatures1.exe"),
    Game.C2: ("Creatures2.exe", "Creatures 2.exe"),
    Game.C3: (ENGINE, "Creatures 3.exe", "Creatures3.exe"),
    Game.DS: (ENGINE, "Docking Station.exe", "DockingStation.exe"),
}
"""First the program that runs the game, and then its launchers and other spellings."""
