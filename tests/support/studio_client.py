"""Using a studio as its pages do, without a browser."""

import html
import re

import httpx

from cobsmith.library.records import Query
from cobsmith.operations.library.query import browse


def words(markup):
    """What a person would read."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def page_of(client, file_name):
    """The address of a file's own page, whichever card it is under."""
    home = client.studio.home
    found = browse(Query(file_name=file_name, within=home.places), index=home.index).listings
    return next(f"/addons/{each.id}" for each in found if each.file_name == file_name)


class Client(httpx.Client):
    def __init__(self, server):
        super().__init__(base_url=server.address.partition("/?")[0], timeout=90, trust_env=False)
        self.address, self.studio = server.address, server.studio
        self.get(server.address).raise_for_status()

    def read(self, address, **query):
        return words(self.get(address, params=query).raise_for_status().text)

    def act(self, address, **values):
        reply = self.post(address, json=values).raise_for_status().json()
        assert "problem" not in reply, words(reply["problem"])
        self.studio.scanner.wait()
        return reply

    def refusal(self, address, **values):
        return words(self.post(address, json=values).raise_for_status().json()["problem"])

    def cards(self, **query):
        """The addresses of all that the gallery shows, through every page."""
        text, found = self.get("/", params=query).text, []
        while True:
            found += re.findall(r'class="card" href="([^"]+)"', text)
            if not (more := re.search(r'href="([^"]+)" data-more', text)):
                return found
            text = self.get(html.unescape(more[1])).text

    def card(self, text):
        (address,) = self.cards(q=text)
        return address

    def upload(self, files):
        key = self.act("/drops")["drop"]
        for name, content in files.items():
            assert self.put(f"/drops/{key}", params={"name": name}, content=content).json() == {}
        return key

    def drop(self, files):
        self.act(f"/drops/{self.upload(files)}/keep")

    def edit(self, addon):
        return self.act(f"{addon}/edit")["go"].partition("?")[0]

    def agree(self, offer, **values):
        """Carry out the plan in a dialog."""
        return self.act(re.search(r"/plans/\w+", offer["dialog"])[0], **values)
