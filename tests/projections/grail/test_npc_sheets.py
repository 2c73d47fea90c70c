"""A character that the GM plays."""

from tests.support.driver import War, blow, master, servant


def standing(war):
    return war.journal.present.state.teams_standing()


def test_the_teams_standing_leave_out_the_fallen_and_what_the_gm_alone_plays():
    war = War.at("night", servant("shade", npc=True), master("stray"), minjun={"npc": True})
    assert standing(war) == [
        ("seoyeon", "azure"),
        ("minjun", "crimson"),
        ("elise", "violet"),
        ("stray",),
    ]
    war.fight(blows=[blow("azure", "crimson", 80)])
    assert standing(war) == [("seoyeon", "azure"), ("elise", "violet"), ("stray",)]
