"""Every posting, notice and view of the scenarios and of seeded wars stays as it was recorded.

This guards a change of shape. That the values are right is for the tests of the rules to say.
"""

import json
import lzma

import pytest

from tests.record.answers import answers
from tests.record.write import archives, record_of
from tests.support.server import Server


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("record") / "grail.db") as server:
        yield server


@pytest.mark.parametrize("archive", archives(), ids=lambda path: path.name.partition(".")[0])
def test_everyone_is_told_what_the_record_says(service, archive):
    recorded = json.loads(lzma.decompress(record_of(archive).read_bytes()))
    told = answers(service, lzma.decompress(archive.read_bytes()))
    assert told.keys() == recorded.keys()
    for viewer, requests in recorded.items():
        assert told[viewer].keys() == requests.keys(), viewer
        for request, answer in requests.items():
            assert told[viewer][request] == answer, (viewer, request)
