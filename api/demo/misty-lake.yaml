# One session of Gensou Engi, with invented duelists.
name: 霧の湖の決闘
rules: gensou-engi
actions:
  - type: add_duelist
    id: akari
    name: 提灯の灯里
    stats: {hit: 9, evade: 8, fate: 6, spirit: 7}
    cards:
      - {name: 灯符「宵の提灯」, type: 通常, hit: ２０, evade: 8, hp: 12, beauty: 9}
      - {name: 光符「一条の篝火」, type: 一点集中, hit: 30, evade: 10, hp: 14, beauty: 6}
      - {name: 影符「ＮＩＧＨＴ　ＷＡＬＫ」, type: 使役, hit: 12, evade: 15, hp: 20, beauty: 5}
  - type: add_duelist
    id: shizuku
    name: 霧の雫
    npc: true
    stats: {hit: 7, evade: 10, fate: 5, spirit: 8}
    cards:
      - {name: 霧符「白い迷路」, type: 行動制限, hit: 14, evade: 8, hp: 8, beauty: 4, hit_penalty: 4, evade_penalty: 2}
      - {name: 雨符「水鏡の万華」, type: フラクタル, hit: 10, evade: 10, hp: 10, beauty: 21}

  - {type: start_scene}
  - {type: start_duel, sides: [{duelists: [akari]}, {duelists: [shizuku]}]}
  - {type: declare_cards, actor: akari, count: 2}
  - {type: declare_cards, actor: shizuku, count: 2}
  - {type: roll_order, actor: akari, roll: [3, 4]}
  - {type: roll_order, actor: shizuku, roll: [5, 4]}

  - {type: take_turn, actor: shizuku}
  - {type: activate_card, actor: shizuku, card: 霧符「白い迷路」}
  - {type: attack, ref: first-blow, actor: shizuku, roll: [3, 3], targets: [{target: akari, roll: [2, 5], damage: 21}]}
  - {type: take_turn, actor: akari}
  - {type: activate_card, actor: akari, card: 灯符「宵の提灯」}
  - {type: attack, actor: akari, roll: [4, 2], targets: [{target: shizuku, roll: [6, 1], damage: 10}]}

  - {type: take_turn, actor: shizuku}
  - {type: activate_card, actor: shizuku, card: 雨符「水鏡の万華」}
  - {type: attack, actor: shizuku, roll: [1, 2], reroll: true, second_roll: [5, 4], boost: 3, targets: [{target: akari, roll: [4, 4], damage: 12}]}
  - {type: take_turn, actor: akari}
  - {type: activate_card, actor: akari, card: 光符「一条の篝火」}
  - {type: attack, actor: akari, roll: [2, 2], targets: [{target: shizuku, roll: [6, 6], boost: 4, damage: 15}]}
  - {type: end_duel}
  - {type: end_session, success: true}
  - {type: raise_stat, actor: akari, stat: spirit, points: 2}
  - {type: publish}

  # The GM had read the first blow's damage wrongly.
  - {type: amend, target: first-blow, patch: {targets: [{target: akari, roll: [2, 5], damage: 12}]}, reason: ダメージの読み違い}
  - {type: publish}
