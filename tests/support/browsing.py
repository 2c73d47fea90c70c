"""The console without a browser: a signed-in client, and forms posted as a browser would."""

from collections import defaultdict
from contextlib import contextmanager
from html.parser import HTMLParser

from tests.support.server import http_client


@contextmanager
def console(server, token):
    with http_client(server.url) as client:
        assert client.post("/join", data={"token": token}).status_code == 303
        yield client


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.open = [], None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        is_sent = given.get("type") != "checkbox" or "checked" in given
        if tag == "form":
            self.forms.append(defaultdict(list))
        elif tag in ("select", "textarea") and self.forms:
            self.open = (tag, given["name"])
            self.forms[-1][given["name"]].append("")
        elif tag == "option" and "selected" in given:
            self.forms[-1][self.open[1]][-1] = given.get("value", "")
        elif tag == "input" and "name" in given and is_sent:
            self.forms[-1][given["name"]].append(given.get("value") or "")

    def handle_data(self, data):
        if self.open and self.open[0] == "textarea":
            self.forms[-1][self.open[1]][-1] = data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self.open = None


def forms_of(html):
    """What each of a page's forms would post, by the form's name."""
    (parser := _Forms()).feed(html)
    return {form["_form"][0]: dict(form) for form in parser.forms if "_form" in form}
