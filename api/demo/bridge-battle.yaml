# A whole battle, card by card, with an army, a field and a command spell: `grail fight` plays it.
name: 대교의 결전
rules: grail-cards
actions:
  - {type: add_region, id: bridge, name: 대교}
  - {type: add_master, id: minjun, name: 강민준}
  - {type: add_master, id: elise, name: Élise Moreau}
  - type: add_servant
    id: crimson
    name: 붉은 망토의 사수
    class: archer
    master: minjun
    true_name: 주몽
    stats: {strength: C, endurance: D, agility: B, mana: D, luck: B}
    skills: {military_tactics: E, instinct: D}
    arms: {main: ranged}
    max_mana: 90
    phantasms:
      - {id: bow, title: 백발백중의 활, true_name: 천손의 맥궁, form: attack, scale: anti_army, rank: B, hp_damage: 8}
      - {id: host, title: 강을 건넌 벗들, true_name: 엄리대수의 맹세, form: army, rank: C, units: [{hp_damage: 2, hp: 1}]}
  - type: add_servant
    id: violet
    name: 보랏빛 마녀
    class: caster
    master: elise
    true_name: Circe
    stats: {strength: E, endurance: D, agility: C, mana: A, luck: B}
    skills: {vitrification: D}
    max_hp: 60
    phantasms:
      - {id: isle, title: 돌아갈 수 없는 연회, true_name: Aeaea, form: field, rank: C, traits: [{trait: attack, rank: 3, kind: magic}]}
  - {type: start_scene, phase: night}

battle:
  opening:
    region: bridge
    sides: [{front: [crimson], back: [minjun]}, {front: [violet], back: [elise]}]
  turns:
    - plays:
        - {actor: crimson, card: normal, army: {phantasm: host}}
        - {actor: violet, phantasm: isle}
    - plays:
        - {actor: crimson, card: onslaught}
        - {actor: violet, card: magic}
    - plays:
        - {actor: crimson, card: smash}
        - {actor: violet, card: critical}
    - plays:
        - {actor: minjun, spells: [empower]}
        - {actor: crimson, phantasm: bow}
        - {actor: violet, card: magic}
    - plays: [{actor: violet, card: magic}]
    - plays: [{actor: violet, card: critical}]
  closing: {winner: crimson, ref: the-bridge}
