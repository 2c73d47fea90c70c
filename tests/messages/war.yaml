# Every action of the war, and every reason for gaining nothing. names.toml fills in each $name.
name: $war
time_zone: Asia/Seoul
rules:
  extends: grail-cards
  marks: {ward: {name: $ward, region: true}}
  activities: {pray: {name: $pray, main: false, asks: [region], do: [{pay: mana, amount: 2}]}}
actions:
  - {type: add_region, id: r_school, name: $school, notes: $notes}
  - {type: add_region, id: r_bridge, name: $bridge, adjacent: [r_school]}
  - {type: add_region, id: r_temple, name: $temple, adjacent: [r_bridge], exposure: none}
  - {type: add_npc, id: c_florist, name: $florist}
  - {type: add_master, id: c_a, name: $a, backgrounds: [student], groups: [club], secret: $secret}
  - {type: add_master, id: c_b, name: $b, stats: {combat: 4, magic: 2}}
  - {type: add_master, id: c_c, name: $c}
  - type: add_servant
    id: c_knight
    name: $knight
    class: saber
    master: c_a
    true_name: $roland
    stats: {strength: A, endurance: B, agility: D, mana: C, luck: E}
    skills: {golden_rule: E}
    arms: {main: melee}
    phantasms:
      - {id: p_horn, title: $horn, true_name: $olifant, effect: $effect, form: attack, scale: anti_unit, rank: E, hp_damage: 2}
  - type: add_servant
    id: c_witch
    name: $witch
    class: caster
    master: c_b
    true_name: $circe
    keywords: [$swine, $island]
    appearance: $looks
    alignment: lawful_good
    lineage: divine
    workshop: r_temple
    dossier: {encounter: [$clue], rumor: [$rumor]}
    stats: {strength: E, endurance: D, agility: C, mana: A, luck: B}
    skills: {territory_creation: A, clairvoyance: D}
    phantasms:
      - {id: p_isle, title: $feast, true_name: $aeaea, form: attack, scale: anti_unit, rank: E, hp_damage: 2}
  - {type: add_servant, id: c_shade, name: $shade, class: assassin, master: c_c, true_name: $jing, stats: {strength: C, endurance: C, agility: C, mana: C, luck: C}}

  - {type: start_scene, phase: night, deadline: 2026-12-26 21:00}
  - {type: scout, actor: c_a, region: r_school, found: [c_witch, c_b]}
  - {type: scout, actor: c_knight, region: r_temple, sensed: [{character: c_c, region: r_bridge}, {character: c_shade, region: r_bridge}]}
  - {type: scout, actor: c_witch, region: r_school, method: clairvoyance, found: [c_a], skill_uses: [{actor: c_witch, skill: clairvoyance, target: c_a}]}
  - {type: scout, actor: c_b, region: r_school, method: residue, found: [c_knight]}
  - {type: hear_rumor, actor: c_a, subject: c_witch, source: $florist}
  - {type: guess_keyword, actor: c_a, subject: c_witch, guess: $swine}
  - {type: refuse_order, character: c_a, order: {type: buy_item, actor: c_a, item: crystal_ball}, causes: [{code: not_enough, params: {character: c_a, account: merit, needs: 5, has: 0}}]}
  - {type: refuse_order, character: c_knight, order: {type: reveal_name, actor: c_knight, to: c_witch}}
  - {type: refuse_order, character: c_b, text: $reason}
  - {type: disclose, to: [c_a], subject: c_c, text: $whisper}
  - {type: publish, public_note: $prose}

  - {type: start_scene, phase: day, deadline: 2026.12.27 21:00}
  - {type: daily_life, actor: c_a, activity: outing, region: r_bridge, companions: [c_knight], trust_change: -2, subject: c_witch}
  - {type: daily_life, actor: c_b, activity: chores, reward: item}
  - {type: feed, actor: c_witch, region: r_bridge, victims: 3, mana_gained: 5}
  - {type: dissolve_contract, actor: c_c}
  - {type: adjust, character: c_a, account: merit, amount: 12, reason: r}
  - {type: adjust, character: c_knight, account: experience, amount: 20, reason: r}
  - {type: buy_item, actor: c_a, item: box_tape}
  - {type: buy_item, actor: c_a, item: guard_charm}
  - {type: sell_item, actor: c_a, item: guard_charm}
  - {type: give, actor: c_a, to: c_b, account: funds, amount: 1}
  - {type: give, actor: c_b, to: c_a, account: items, item: box_tape, amount: 1}
  - {type: spend_experience, actor: c_knight, upgrade: stat_rank, target: agility}
  - {type: perform, actor: c_a, activity: pray, region: r_bridge}
  - {type: mark, character: c_a, mark: ward, region: r_school}
  - {type: use_phantasm, actor: c_knight, phantasm: p_horn}
  - {type: adjust, character: c_b, account: funds, amount: 5, reason: r, ref: slip}

  - {type: start_scene, phase: night}
  - {type: void, target: slip, reason: r, public_note: $sorry}
  - {type: command_spell, actor: c_a, kind: assault}
  - {type: command_spell, actor: c_b, kind: bind, trust_to: max}
  - {type: daily_life, actor: c_a, activity: study, region: r_school, reward: lore, subject: c_b}
  - {type: scout, actor: c_b, region: r_bridge, method: search}
  - type: battle
    region: r_temple
    turns: 8
    sides: [{front: [c_knight], back: [c_a]}, {front: [c_witch, c_shade], back: [c_b]}]
    winner: c_knight
    joined: {c_shade: 3}
    phantasms: [{actor: c_witch, phantasm: p_isle}]
    command_spells: [{actor: c_a, kind: guard}]
    blows:
      - {from: c_knight, to: c_witch, exchanges: 5, hp_damage: 20}
      - {from: c_witch, to: c_knight, exchanges: 2, hp_damage: 40, mana_damage: 9}
      - {from: c_knight, to: c_shade, exchanges: 2, hp_damage: 80}
  - {type: use_item, actor: c_a, item: box_tape}
  - {type: adjust, character: c_a, account: luck, amount: -1, reason: r}
  - {type: spend_merit, actor: c_a, use: restore_luck}
  - {type: guess_name, actor: c_a, subject: c_witch, guess: $medea}

  - {type: start_scene, phase: day}
  - {type: adjust, character: c_a, account: intel, subject: c_witch, track: encounter, amount: 3, reason: r}
  - {type: adjust, character: c_a, account: intel, subject: c_b, track: encounter, amount: 3, reason: r}
  - {type: guess_name, actor: c_knight, subject: c_witch, guess: $circe}
  - {type: reveal_name, actor: c_knight, to: c_witch}
  - {type: daily_life, actor: c_a, activity: mission, award: {experience: 2, funds: 3}}
  - {type: daily_life, actor: c_b, activity: romance, companions: [c_witch, c_florist], trust_change: 1}
  - {type: rest, actor: c_knight, region: r_school}
  - {type: rename, region: r_bridge, name: $ruins}
  - {type: revise_sheet, character: c_knight, patch: {max_hp: 99, appearance: $scar}, reason: r}
  - {type: retire, character: c_b, reason: r}

  - {type: start_scene, phase: night}
  - {type: form_contract, master: c_c, servant: c_witch}
  - {type: daily_life, actor: c_a, activity: work}
  - {type: scout, actor: c_knight, region: r_school, method: pursuit, found: [c_c]}
