"""What an operator relies on: backups, a bounded cache, rate limits, metrics and logs."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.driver import cast, side
from tests.support.hosting import SET_UP, WAR, assert_holds, marked, on
from tests.support.server import ADMIN, Server, grail

MELEE = {"arms": {"main": "melee"}}
ARMED = WAR | {"actions": [*cast(azure=MELEE, crimson=MELEE), WAR["actions"][-1]]}
OPENING = {"region": "bridge", "sides": [side("azure / seoyeon"), side("crimson / minjun")]}
SMASH = 3 + 2


def test_a_backup_made_while_serving_restores_into_either_database(database, cluster, tmp_path):
    backup = tmp_path / "backup.db"
    with Server(database) as server:
        gm, busy = server.create(ARMED), server.create(WAR)
        player = gm.seat("seoyeon", "azure")
        player.put("/scenes/1/declarations/seoyeon", {"text": "다리를 지킨다"})
        battle = f"/battles/{gm.post('/battles', OPENING)['id']}"
        normal = {"actor": "crimson", "card": "normal"}
        gm.post(battle + "/turns", {"plays": [{"actor": "azure", "card": "smash"}, normal]})
        player.put(battle + "/cards/azure", {"plays": [{"card": "smash"}]})
        paths = ("/state", "/events", "/scenes/1/declarations", battle)
        before = [client.get(path) for client in (gm, player) for path in paths]
        written = {"first": marked(busy, "first")}
        with ThreadPoolExecutor(1) as pool:
            copying = pool.submit(grail, "backup", "--db", database, "--out", backup)
            while not copying.done():
                key = f"key-{len(written)}"
                written[key] = marked(busy, key)
                time.sleep(0.01)
        assert copying.result().returncode == 0, copying.result().stderr

    for target in (tmp_path / "restored.db", cluster.new_database()):
        restored = grail("restore", backup, "--db", target)
        assert restored.returncode == 0, restored.stderr
        with Server(target) as server:
            gm, player, busy = (on(server, client) for client in (gm, player, busy))
            assert [client.get(path) for client in (gm, player) for path in paths] == before
            log = gm.post(battle + "/turns", {"plays": [normal]})  # against the sealed card
            assert log["fighters"]["crimson"]["hp"] == 80 - 2 * SMASH
            last = busy.state()["seq"]
            assert_holds(busy, {key: seq for key, seq in written.items() if seq <= last})
            assert last > SET_UP and marked(busy, "first") == SET_UP + 1


def test_restore_refuses_a_used_database(database, tmp_path):
    backup = tmp_path / "backup.db"
    with Server(database) as server:
        gm = server.create(WAR)
        assert grail("backup", "--db", database, "--out", backup).returncode == 0
        written = {"later": marked(gm, "later")}
        refused = grail("restore", backup, "--db", database, "--json")
        assert refused.returncode != 0
        assert "database_not_empty" in refused.stdout + refused.stderr
        assert_holds(gm, written)


def test_a_small_cache_keeps_answers_right(database):
    with Server(database, "--cached-campaigns", "2") as server:
        gms = [server.create(WAR) for _ in range(5)]
        keys = [f"key-{n}" for n in range(50)]
        with ThreadPoolExecutor(8) as pool:
            seqs = list(pool.map(marked, gms * 10, keys))
        assert list(map(marked, gms * 10, keys)) == seqs  # keys outlast the cache
        for n, gm in enumerate(gms):
            assert_holds(gm, dict(zip(keys[n::5], seqs[n::5], strict=True)))


def test_each_token_has_its_own_rate_limit(tmp_path):
    with Server(tmp_path / "grail.db", "--rate-limit", "1") as server:
        gm = server.create(WAR)
        player = gm.seat("seoyeon")
        answers = [player.send("GET", "") for _ in range(20)]
        assert [answer.status_code for answer in answers[:5]] == [200] * 5  # 5 seconds' worth
        refused = next(answer for answer in answers if answer.status_code == 429)
        assert refused.json()["code"] == "rate_limited"
        gm.state()
        time.sleep(int(refused.headers["retry-after"]))
        player.state()


def test_metrics_count_the_requests_of_every_worker(server, gm):
    def scrape(token):
        headers = {"Authorization": f"Bearer {token}", "Connection": "close"}
        return server.http.get("/metrics", headers=headers)

    def count():
        labels = {"method": "GET", "route": "/v1/campaigns/{id}/rules", "status": "200"}
        return sum(
            sample.value
            for family in text_string_to_metric_families(scrape(ADMIN).text)
            for sample in family.samples
            if sample.name == "grail_request_seconds_count" and sample.labels == labels
        )

    before = count()
    for _ in range(10):
        gm.get("/rules", headers={"Connection": "close"})
    assert count() == before + 10
    assert gm.id not in scrape(ADMIN).text
    assert (server.http.get("/metrics").status_code, scrape(gm.token).status_code) == (401, 403)


@pytest.mark.parametrize("logged", [True, False])
def test_the_access_log_is_json_and_holds_no_token(tmp_path, logged):
    with Server(tmp_path / "grail.db", *["--access-log"] * logged) as server:
        gm = server.create(WAR)
        player = gm.seat("seoyeon")
        player.state(token=player.token)
        gm.send("DELETE", f"/tokens/{player.token}")
        server.operator.get(f"/campaigns/{gm.token}", 404)
    after_greeting = server.output.partition(server.url)[2].splitlines()[1:]
    lines = [json.loads(line) for line in after_greeting]
    seen = [(line["route"], line["status"], line["campaign"]) for line in lines]
    assert (("/v1/campaigns/{id}/state", 200, gm.id) in seen) == logged
    assert not any(token in server.output for token in (ADMIN, gm.token, player.token))
