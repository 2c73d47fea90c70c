# Every action of Gensou Engi. names.toml fills in each $name.
name: $lake
rules: gensou-engi
actions:
  - {type: add_duelist, id: c_a, name: $a, secret: $secret, stats: {hit: 9, evade: 8, fate: 6, spirit: 7}, cards: [{name: $lantern, type: normal, hit: 5, hp: 5, beauty: 3}]}
  - {type: add_duelist, id: c_b, name: $b, stats: {hit: 7, evade: 10, fate: 5, spirit: 8}, cards: [{name: $maze, type: normal, hp: 5, beauty: 3}]}
  - {type: start_scene}
  - {type: add_card, actor: c_a, card: {name: $beacon, type: normal, hp: 1, beauty: 1}}
  - {type: strengthen_card, actor: c_a, card: {name: $beacon, type: normal, hp: 2, beauty: 1}}
  - {type: set_duel_terms, damage: 10, damage_by: {c_a: 30}}
  - {type: start_duel, sides: [{duelists: [c_a]}, {duelists: [c_b]}]}
  - {type: declare_cards, actor: c_a, count: 2, names: [$lantern]}
  - {type: declare_cards, actor: c_b, count: 1}
  - {type: roll_order, actor: c_a, roll: [5, 4]}
  - {type: roll_order, actor: c_b, roll: [1, 2]}
  - {type: take_turn, actor: c_a}
  - {type: activate_card, actor: c_a, card: $lantern}
  - {type: open_attack, actor: c_a, targets: [c_b]}
  - {type: roll_check, actor: c_a, roll: [1, 1]}
  - {type: settle_check, actor: c_a, boost: 1}
  - {type: state_damage, damage: 30}
  - {type: call_off_attack}
  - {type: attack, actor: c_a, roll: [4, 4], targets: [{target: c_b, roll: [1, 2], damage: 30}]}
  - {type: activate_card, actor: c_b, card: $maze, last_barrier: true}
  - {type: take_turn, actor: c_b}
  - {type: pass_turn, actor: c_b}
  - {type: take_turn, actor: c_a}
  - {type: attack, actor: c_a, roll: [6, 6], targets: [{target: c_b, roll: [1, 2], damage: 30}]}
  - {type: end_duel}
  - {type: end_session, success: true}
  - {type: raise_stat, actor: c_a, stat: spirit, points: 2}
  - {type: rebuild_card, actor: c_a, replaces: $beacon, leave: true, card: {name: $dawn, type: bug, hp: 1, beauty: 1}}
