"""For each action, the checks that it must pass and the ledgers that it changes, in order."""

from collections.abc import Callable
from typing import Any

from domain.actions import Action, Adjust, Disclose, EndCampaign, Publish
from domain.grail import actions as act
from domain.grail.sheets import AddMaster, AddNpc, AddRegion, AddServant
from projections.game import Play, Rule, end_campaign
from projections.grail import (
    adjustments,
    command_spells,
    contracts,
    daily_life,
    experience,
    fight,
    funds,
    intel,
    items,
    lasting_skills,
    merit,
    names,
    roster,
    scenes,
    secrecy,
    skills,
    trust,
    upgrades,
    vitals,
)
from projections.grail.state import WarBook


def _on(field: str, rule: Callable[[WarBook, Any], None]) -> Rule:
    """A rule that wants the action itself, in a play that reads it into something else."""
    return lambda book, reading: rule(book, getattr(reading, field))


def _main_action(checks: tuple[Rule, ...], effects: tuple[Rule, ...]) -> Play:
    return Play(
        checks=(scenes.check_main_action, *checks), effects=(scenes.take_main_action, *effects)
    )


_END_OF_SCENE = (contracts.pay_upkeep, vitals.settle_surplus, contracts.end_retreats)
_GUESS_CHECKS = (names.check_guess, _on("action", skills.check_uses))
_GUESS_EFFECTS = (names.guess, experience.guess, _on("action", skills.count_uses))

PLAYS: dict[type[Action], Play] = {
    AddRegion: Play(checks=(roster.check_id,), effects=(roster.add_region,)),
    AddNpc: Play(checks=(roster.check_id,), effects=(roster.add_npc,)),
    AddMaster: Play(checks=(roster.check_id, roster.check_master), effects=(roster.add_master,)),
    AddServant: Play(
        checks=(roster.check_id, roster.check_servant, contracts.check_form),
        effects=(roster.add_servant, contracts.form, intel.pool),
    ),
    act.StartWarScene: Play(
        effects=(*_END_OF_SCENE, scenes.begin, vitals.run_reactors, funds.golden_days)
    ),
    act.Scout: _main_action(
        checks=(
            intel.check_scout,
            scenes.check_found,
            skills.check_uses,
            lasting_skills.check_shot,
        ),
        effects=(intel.scout, experience.scout, skills.count_uses, lasting_skills.shoot),
    ),
    act.Battle: Play(
        read=fight.read,
        checks=(
            scenes.check_fighters,
            command_spells.check_battle,
            vitals.check_phantasm_mana,
            merit.check_battle,
            lasting_skills.check_grafts,
            _on("battle", skills.check_uses),
        ),
        effects=(
            scenes.meet,
            command_spells.battle,
            vitals.battle,
            names.battle,
            intel.battle,
            experience.battle,
            merit.battle,
            secrecy.battle,
            _on("battle", skills.count_uses),
            lasting_skills.graft,
            contracts.battle,
        ),
    ),
    act.CommandSpell: Play(checks=(command_spells.check,), effects=(command_spells.cast,)),
    act.DailyLife: _main_action(
        checks=(daily_life.check,),
        effects=(
            secrecy.daily_life,
            funds.daily_life,
            experience.daily_life,
            intel.daily_life,
            trust.daily_life,
            items.chores,
            daily_life.restore,
        ),
    ),
    act.Rest: _main_action(checks=(), effects=(vitals.rest, items.rest)),
    act.Feed: _main_action(checks=(), effects=(secrecy.feed, vitals.feed)),
    act.DissolveContract: _main_action(
        checks=(contracts.check_dissolve,), effects=(contracts.dissolve,)
    ),
    act.FormContract: _main_action(
        checks=(contracts.check_form,), effects=(contracts.form, intel.pool)
    ),
    act.HearRumor: Play(effects=(intel.hear_rumor,)),
    act.GuessName: Play(
        read=names.judge_name,
        checks=(*_GUESS_CHECKS, names.check_name_guess),
        effects=(*_GUESS_EFFECTS, merit.true_name),
    ),
    act.GuessKeyword: Play(read=names.judge_keyword, checks=_GUESS_CHECKS, effects=_GUESS_EFFECTS),
    act.RevealName: Play(checks=(names.check_reveal,), effects=(names.reveal,)),
    act.UsePhantasm: Play(checks=(names.check_drama,), effects=(names.drama,)),
    act.SpendExperience: Play(
        read=upgrades.read, checks=(upgrades.check,), effects=(upgrades.buy,)
    ),
    act.SpendMerit: Play(checks=(merit.check_spend,), effects=(merit.spend,)),
    act.BuyItem: Play(checks=(items.check_buy,), effects=(items.buy,)),
    act.SellItem: Play(checks=(items.check_owned,), effects=(items.sell,)),
    act.UseItem: Play(checks=(items.check_owned, items.check_use), effects=(items.use,)),
    Adjust: Play(read=adjustments.read, checks=(adjustments.check,), effects=(adjustments.adjust,)),
    Disclose: Play(),
    Publish: Play(),
    EndCampaign: Play(effects=(*_END_OF_SCENE, end_campaign)),
}
