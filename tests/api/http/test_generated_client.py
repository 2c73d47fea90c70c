"""A client that `openapi-python-client` generates from the served document, against a server."""

import importlib
import io
import json
import subprocess
import sys

import jsonschema_rs
import pytest

from tests.support.server import ADMIN, ROOT, Server

PACKAGE = "generated_grail_client"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("client") / "grail.db") as running:
        yield running


class Generated:
    """The generated package. Each answer must fit the document, and its model must lose nothing."""

    def __init__(self, folder, server, document):
        self.url, self.components = server.url, document["components"]
        self.operations = {
            o["operationId"]: o for path in document["paths"].values() for o in path.values()
        }
        self.modules = {
            path.stem: f"{PACKAGE}.api.{path.parent.name}.{path.stem}"
            for path in folder.glob("api/*/[!_]*.py")
        }
        self.package = importlib.import_module(PACKAGE)
        self.models = importlib.import_module(f"{PACKAGE}.models")
        self.types = importlib.import_module(f"{PACKAGE}.types")
        self.validators = {}

    def call(self, token, operation, *path, status=None, **arguments):
        client = self.package.AuthenticatedClient(
            self.url, token, raise_on_unexpected_status=True, httpx_args={"trust_env": False}
        )
        with client:
            function = importlib.import_module(self.modules[operation]).sync_detailed
            response = function(*path, client=client, **arguments)
        assert response.status_code == status if status else response.status_code < 300, (
            response.content
        )
        if response.content and response.headers["content-type"].endswith(("/json", "+json")):
            sent = json.loads(response.content)
            self.validator(operation, response.status_code).validate(sent)
            assert response.parsed.to_dict() == sent
        return response.parsed

    def validator(self, operation, status):
        answers = self.operations[operation]["responses"]
        (content,) = answers.get(str(status.value), answers["4XX"])["content"].values()
        if (key := json.dumps(content)) not in self.validators:
            whole = content["schema"] | {"components": self.components}
            self.validators[key] = jsonschema_rs.Draft202012Validator(whole)
        return self.validators[key]

    def within(self, campaign, token):
        """Calls a campaign's operations with one token."""
        return lambda name, *path, **given: self.call(token, name, campaign, *path, **given)

    def upload(self, data):
        founded = self.call(ADMIN, "import_campaign", body=self.types.File(io.BytesIO(data)))
        return founded.id, self.within(founded.id, founded.gm_token)

    def seat(self, campaign, gm, *characters):
        wanted = self.models.NewPlayer(name=characters[0], characters=list(characters))
        return self.within(campaign, gm("add_player", body=wanted).token)


@pytest.fixture(scope="module")
def api(server, tmp_path_factory):
    folder, document = tmp_path_factory.mktemp("generated"), server.http.get("/schema/openapi.json")
    (folder / "openapi.json").write_bytes(document.content)
    (folder / "config.json").write_text('{"post_hooks": []}')  # they only format the code
    options = f"--path openapi.json --config config.json --meta none --output-path {PACKAGE}"
    command = [sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning"]
    run = subprocess.run(
        [*command, *options.split()], cwd=folder, capture_output=True, encoding="utf-8", timeout=120
    )
    assert run.returncode == 0, run.stdout + run.stderr
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield Generated(folder / PACKAGE, server, document.json())


def test_it_has_a_function_for_every_operation(api):
    assert api.modules.keys() == api.operations.keys()
    for module in api.modules.values():
        assert callable(importlib.import_module(module).sync_detailed)


def test_a_scene_is_played_through_it(api):
    m = api.models
    stats = m.Stats(strength="A", endurance="B", agility="D", mana="C", luck="E")
    setup = [
        m.AddRegion(id="market"),
        m.AddMaster(id="seoyeon"),
        m.AddMaster(id="minjun", secret="In debt"),
        m.AddServant(id="azure", class_="saber", true_name="Roland", stats=stats, master="seoyeon"),
        m.StartWarScene(phase=m.StartWarScenePhase.DAY),
    ]
    war = m.CampaignFile(name="Fuyuki", rules="grail-cards", actions=setup)
    founded = api.call(ADMIN, "create_campaign", body=war, status=201)
    gm = api.within(founded.id, founded.gm_token)
    seoyeon, minjun = api.seat(founded.id, gm, "seoyeon"), api.seat(founded.id, gm, "minjun")

    scout = m.Scout(actor="seoyeon", region="market")
    work = m.DailyLife(actor="minjun", activity=m.DailyLifeActivity.WORK, region="market")
    seoyeon("declare", 1, "seoyeon", body=m.Declaration(text="I look around.", actions=[scout]))
    minjun("declare", 1, "minjun", body=m.Declaration(actions=[work]))
    assert [each.character for each in minjun("list_declarations", 1).declarations] == ["minjun"]
    assert gm("close_scene", 1).missing == ["azure"]
    assert minjun("withdraw", 1, "minjun", status=409).code == "scene_closed"

    draft = gm("draft_scene", 1)
    assert [action.type_ for action in draft.actions] == ["daily_life", "scout"]
    batch = m.Batch.from_dict(draft.to_dict())
    assert batch.actions[1].found == ["minjun"]
    worked, scouted = gm("post_batch", body=batch, if_match='"5"', status=201).results
    assert [(p.account, p.amount) for p in worked.postings if p.amount] == [("funds", 1)]
    assert seoyeon("get_state").characters["seoyeon"].experience == 0
    assert gm("post_action", body=m.Publish(), idempotency_key="scene 1").seq == 8

    # Work gives 1 fund. Direct scouting gives 1 encounter, which earns 1 experience.
    whole, hers = gm("get_state"), seoyeon("get_state")
    assert (whole.seq, whole.scene.day, whole.characters["minjun"].funds) == (8, 1, 1)
    assert hers.characters["seoyeon"].intel["minjun"]["encounter"] == 1
    assert hers.characters["azure"].max_hp == 50 + 10 * 4
    assert hers.seq is hers.characters["minjun"].funds is api.types.UNSET
    assert gm("get_state", if_none_match='"8"', status=304) is None
    assert gm("get_character", "minjun").secret == "In debt"
    assert seoyeon("get_character", "azure").true_name == "Roland"
    assert minjun("get_character", "azure").true_name is api.types.UNSET
    for reader in (gm, seoyeon):
        explained = reader("explain_account", "seoyeon", "experience")
        (posting,) = explained.postings
        assert (explained.balance, posting.rule) == (1, "experience.scout")
        assert posting.action["region"] == "market"
    assert [event.seq for event in gm("get_events", after="5").events] == [6, 7, 8]
    seen = [event.action.type_ for event in minjun("get_events").events if event.action]
    assert "daily_life" in seen and "scout" not in seen

    receipt = gm("post_action", body=m.Void(target=scouted.seq, reason="Declared too late"))
    changes = {(c.character, c.account): (c.before, c.after) for c in receipt.changes}
    assert changes["seoyeon", "experience"] == (1, 0)
    assert gm("get_events", after="6").events[0].voided_by.seq == receipt.seq == 9

    problem = gm("post_action", body=m.BuyItem(actor="minjun", item="crystal_ball"), status=422)
    assert (problem.code, problem.params["needs"], problem.params["has"]) == ("not_enough", 5, 0)


@pytest.mark.parametrize(
    ("demo", "character"), [("fuyuki.yaml", "violet"), ("misty-lake.yaml", "akari")]
)
def test_it_reads_all_that_is_told_of_a_campaign(api, demo, character):
    campaign, gm = api.upload((ROOT / "api/demo" / demo).read_bytes())
    claim = api.models.Claim(claim="Too little", character=character, account="experience")
    player = api.seat(campaign, gm, character)
    dispute = player("open_dispute", body=claim).id
    gm("close_dispute", dispute, body=api.models.Ruling(ruling="It stands"))
    assert gm("get_difference", from_=1).changes
    for reader in (gm, player):
        for key in reader("get_state").characters.additional_keys:
            assert reader("get_character", key).id == key
        assert reader("get_campaign").id == campaign
        assert reader("get_events", limit=1_000).events
        assert reader("get_rules", lang=api.models.Language.KO).rules
        assert reader("explain_account", character, "hp").postings
        assert reader("get_dispute", dispute).ruling == "It stands"
        assert "It stands" in reader("get_dispute_page", dispute)
        assert reader("get_report", 1).public and reader("get_chronicle").parts


def test_a_battle_is_played_through_it(api):
    m = api.models
    campaign, gm = api.upload((ROOT / "api/demo/fuyuki.yaml").read_bytes())
    player = api.seat(campaign, gm, "azure")
    sides = [m.Side(front=["azure"]), m.Side(front=["violet"])]
    battle = gm("open_battle", body=m.Opening(region="forest", sides=sides)).id
    assert "normal" in [option.card for option in player("get_options", battle, "azure").cards]
    player("hand_in_cards", battle, "azure", body=m.Hand.from_dict({"plays": [{"card": "normal"}]}))
    gm("play_turn", battle, body=m.Turn(plays=[m.Play(actor="violet", card="magic")]))
    (turn,) = player("get_battle", battle).log
    assert [(hit.from_, hit.to) for hit in turn.hits] == [("azure", "violet")]  # normal beats magic
    assert turn.fighters["violet"].hp is api.types.UNSET
    receipt = gm("end_battle", battle, body=m.Closing(winner="azure"))
    assert gm("get_recorded_battle", receipt.seq).turn == 1


def test_files_go_both_ways(api):
    _, gm = api.upload((ROOT / "api/demo/misty-lake.yaml").read_bytes())
    _, copy = api.upload(gm("get_archive").payload.read())
    assert copy("get_state").head == gm("get_state").head
    assert "akari" in gm("get_standings_csv") and "akari" in gm("get_postings_csv")
    assert api.call(ADMIN, "get_backup").payload.read(15) == b"SQLite format 3"
    assert "# HELP" in api.call(ADMIN, "metrics")
