"""The OpenAPI document: everything in it is described, and it says who may call what."""

import re

import pytest

from api.http import glossary, openapi
from api.http.routes import TOPICS

DOCUMENT = openapi.document(TOPICS)
SCHEMAS = DOCUMENT["components"]["schemas"]
OPERATIONS = {o["operationId"]: o for path in DOCUMENT["paths"].values() for o in path.values()}
FIELDS = [
    (name, field, held.get("description"))
    for name, schema in SCHEMAS.items()
    for field, held in schema.get("properties", {}).items()
]
PARAMETERS = [
    (name, parameter["name"], parameter.get("description"))
    for name, operation in OPERATIONS.items()
    for parameter in operation["parameters"]
]


def test_everything_is_described():
    assert [name for name, schema in SCHEMAS.items() if not schema.get("description")] == []
    assert [name for name, operation in OPERATIONS.items() if not operation["summary"]] == []
    assert [(owner, name) for owner, name, text in FIELDS + PARAMETERS if not text] == []


def test_every_entry_of_the_glossary_is_served():
    served = {*FIELDS, *PARAMETERS}
    served |= {("any", name, text) for _, name, text in FIELDS}
    served |= {("parameters", name, text) for _, name, text in PARAMETERS}
    written = {(t, *entry) for t, table in glossary.tables().items() for entry in table.items()}
    assert written - served == set()


def test_names_are_short_and_unique():
    assert [name for name in SCHEMAS if not re.fullmatch("[A-Z][A-Za-z]{1,23}", name)] == []
    assert len({name.lower() for name in SCHEMAS}) == len(SCHEMAS)
    assert len(OPERATIONS) == sum(len(topic.routes) for topic in TOPICS)


def test_what_an_answer_leaves_out_is_neither_null_nor_a_default():
    assert SCHEMAS["Region"]["properties"]["exposure"].keys() == {"type", "description"}
    assert SCHEMAS["Event"]["properties"]["seq"]["type"] == "integer"
    assert {"type": "null"} in SCHEMAS["Standing"]["properties"]["partner"]["anyOf"]


def test_only_requests_have_limits():
    assert SCHEMAS["Unit"]["properties"]["hp"]["maximum"] == 1_000
    assert SCHEMAS["KnownPhantasm"]["properties"]["units"]["items"]["$ref"].endswith("/KnownUnit")
    assert "maximum" not in SCHEMAS["KnownUnit"]["properties"]["hp"]
    assert "maxLength" not in SCHEMAS["Character"]["properties"]["true_name"]


@pytest.mark.parametrize(
    ("operation", "caller"),
    [
        ("check_sheet", "public"),
        ("me", "any"),
        ("declare", "member"),
        ("post_action", "gm"),
        ("get_backup", "operator"),
    ],
)
def test_an_operation_says_who_may_call_it(operation, caller):
    assert OPERATIONS[operation]["x-caller"] == caller
