"""A stand-in for the OLE server of Creatures 1 and 2."""

import threading
from types import SimpleNamespace


class ComError(Exception):
    strerror = "The RPC server is unavailable"


class Ole:
    def __init__(self):
        self.programs = {"Creatures.exe": "SFC.OLE", "Creatures2.exe": "SFC2.OLE"}
        self.scheduled, self.classes = [], []
        self.norn = "7"
        self.on_fire = lambda: None
        self.apartment = threading.local()

    def query(self, text):
        return [name for name in self.programs if f"'{name}'" in text]

    def dispatch(self, name):
        assert self.apartment.open
        self.classes.append(name)
        if name not in self.programs.values():
            raise ComError
        server = SimpleNamespace()
        server._FlagAsMethod = lambda method: setattr(server, method, self.fire)
        return server

    def fire(self, mode, code, reply):
        self.on_fire()
        assert reply.kind == 0x4008
        if mode == 0:
            self.scheduled.append(code)
        else:
            reply.value = f"{self.norn if 'norn' in code else 1}|\0"
