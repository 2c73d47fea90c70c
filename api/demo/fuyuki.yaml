# Four days of an invented war, typed as a GM would.
name: 후유키 제7차 성배전쟁
rules: grail-cards
actions:
  - {type: add_region, id: school, name: 학교, tags: [school]}
  - {type: add_region, id: market, name: 상점가, adjacent: [school]}
  - {type: add_region, id: bridge, name: 대교, adjacent: [market]}
  - {type: add_region, id: temple, name: 산사, adjacent: [school], exposure: secluded}
  - {type: add_region, id: forest, name: 교외의 숲, adjacent: [temple], exposure: none}

  - {type: add_master, id: seoyeon, name: 한서연, backgrounds: [student], stats: {combat: 2, magic: 4, luck: 3, conviction: 3}}
  - {type: add_master, id: minjun, name: 강민준, stats: {combat: 5, magic: 1, luck: 2, conviction: 4}, max_hp: 45}
  - {type: add_master, id: elise, name: Élise Moreau, groups: [association]}
  - {type: add_master, id: 도윤, name: 백도윤, backgrounds: [student]}
  - {type: add_npc, id: florist, name: 꽃집 주인}

  - type: add_servant
    id: azure
    name: 푸른 갑주의 기사
    class: saber
    master: seoyeon
    true_name: 롤랑
    aliases: [Roland, Orlando]
    keywords: [뿔피리, 협곡]
    stats: {strength: A, endurance: B, agility: D, mana: C, luck: E}
    skills: {magic_resistance: B, bravery: C, instinct: C}
    arms: {main: melee, secondary: armor}
    secret: 지원군을 부르지 않은 것을 후회한다
    max_mana: 120
    phantasms:
      - {id: sword, title: 부러지지 않는 검, true_name: 뒤랑달, form: attack, scale: anti_unit, rank: A, hp_damage: 10, mana_damage: 12}
      - {id: horn, title: 마지막 외침, true_name: 올리판트, form: attack, scale: anti_army, rank: B, hp_damage: 8, mana_damage: 16}
  - type: add_servant
    id: crimson
    name: 붉은 망토의 사수
    class: archer
    master: minjun
    true_name: 주몽
    aliases: [Jumong, 동명성왕]
    keywords: [알, 자라 다리]
    lineage: divine
    stats: {strength: C, endurance: D, agility: B, mana: D, luck: B}
    skills: {independent_action: B, clairvoyance: D, golden_rule: D, divinity: D}
    arms: {main: ranged}
    phantasms:
      - {id: bow, title: 백발백중의 활, true_name: 천손의 맥궁, form: attack, scale: anti_unit, rank: C, hp_damage: 6}
      - {id: host, title: 강을 건넌 벗들, true_name: 엄리대수의 맹세, form: army, rank: C, units: [{hp_damage: 2, hp: 1}]}
  - type: add_servant
    id: violet
    name: 보랏빛 마녀
    class: caster
    master: elise
    true_name: Circe
    aliases: [키르케, Kirke]
    keywords: [swine, island]
    stats: {strength: E, endurance: D, agility: C, mana: A, luck: B}
    skills: {territory_creation: A, item_construction: B}
    workshop: temple
    phantasms:
      - {id: isle, title: 돌아갈 수 없는 연회, true_name: Aeaea, form: field, rank: C, traits: [{trait: attack, rank: 3, kind: magic}]}
  - type: add_servant
    id: ashen
    name: 잿빛 그림자
    class: assassin
    master: 도윤
    true_name: 荊軻
    aliases: [형가, Jing Ke]
    keywords: [지도, 비수]
    stats: {strength: D, endurance: D, agility: A, mana: D, luck: B}
    skills: {presence_concealment: A, throwing: C, independent_action: D}
    arms: {main: melee}
    phantasms:
      - {id: dagger, title: 독을 먹인 칼날, true_name: 서부인의 비수, form: passive_attack, rank: D, kind: critical, amount: 2}

  # Day 1
  - {type: start_scene, phase: day}
  - {type: scout, actor: seoyeon, region: school, found: [도윤, ashen]}
  - {type: scout, actor: 도윤, region: school, found: [seoyeon]}
  - {type: daily_life, actor: minjun, activity: work, region: market}
  - {type: scout, actor: crimson, region: bridge, found: [azure], skill_uses: [{actor: crimson, skill: golden_rule, choice: intel}]}
  - {type: scout, actor: azure, region: bridge, found: [crimson]}
  - {type: start_scene, phase: night}
  - {type: feed, actor: violet, region: market, victims: 3, mana_gained: 15}
  - {type: scout, actor: seoyeon, region: bridge, found: [minjun, crimson]}
  - {type: scout, actor: minjun, region: bridge, found: [seoyeon, azure]}
  - type: battle
    ref: bridge-1
    region: bridge
    turns: 12
    sides: [{front: [azure], back: [seoyeon]}, {front: [crimson], back: [minjun]}]
    winner: azure
    support_spells: {seoyeon: 2}
    phantasms: [{actor: azure, phantasm: horn}]
    blows:
      - {from: azure, to: crimson, exchanges: 6, hp_damage: 38, mana_damage: 20}
      - {from: crimson, to: azure, exchanges: 3, hp_damage: 14}
      - {from: azure, to: minjun, exchanges: 3, hp_damage: 3}
    mana_spent: {azure: 23, crimson: 18}

  # Day 2
  - {type: start_scene, phase: day}
  - {type: daily_life, actor: seoyeon, activity: outing, companions: [azure], trust_change: 2, reward: rumor, subject: crimson}
  - {type: rest, actor: crimson}
  - {type: daily_life, actor: minjun, activity: romance, companions: [florist], trust_change: 1, restore: luck}
  - {type: scout, actor: elise, region: bridge, method: residue, found: [azure, crimson], note: 만난 적이 없어 소문은 오르지 않는다}
  - {type: scout, actor: ashen, region: temple, found: [violet]}
  - {type: daily_life, actor: 도윤, activity: study, region: school, reward: experience}
  - {type: guess_name, actor: minjun, subject: azure, guess: 샤를마뉴}
  - {type: start_scene, phase: night}
  - {type: guess_name, ref: the-guess, actor: crimson, subject: azure, guess: " ROLAND ", skill_uses: [{actor: crimson, skill: golden_rule, choice: merit}]}
  - {type: guess_keyword, actor: minjun, subject: azure, guess: 뿔 피리}
  - {type: feed, actor: violet, region: market, victims: 2, mana_gained: 10}
  - {type: command_spell, actor: seoyeon, kind: restore}
  - type: battle
    ref: bridge-2
    region: bridge
    turns: 10
    sides:
      - {front: [azure], back: [seoyeon]}
      - {front: [crimson, ashen], back: [minjun]}
    winner: azure
    phantasms: [{actor: crimson, phantasm: host, turns: 7, units: 6}, {actor: azure, phantasm: sword}, {actor: azure, phantasm: horn}, {actor: ashen, phantasm: dagger}]
    command_spells: [{actor: seoyeon, kind: empower}, {actor: 도윤, kind: retreat}]
    blows:
      - {from: azure, to: ashen, exchanges: 5, hp_damage: 74}
      - {from: azure, to: crimson, exchanges: 3, hp_damage: 24}
      - {from: crimson, to: azure, exchanges: 1, hp_damage: 12}
      - {from: ashen, to: azure, exchanges: 2, hp_damage: 11}

  # Day 3
  - {type: start_scene, phase: day}
  - {type: rest, actor: ashen}
  - {type: command_spell, actor: minjun, kind: bind, trust_to: max}
  - {type: daily_life, actor: minjun, activity: outing, companions: [crimson], trust_change: -2}
  - {type: daily_life, actor: seoyeon, activity: study, region: school, reward: lore, subject: ashen}
  - {type: spend_experience, actor: azure, upgrade: hp}
  - type: battle
    ref: noon
    region: market
    turns: 6
    sides: [{front: [azure]}, {front: [violet], back: [elise]}]
    magic: true
    phantasms: [{actor: violet, phantasm: isle, turns: 4}]
    blows:
      - {from: violet, to: azure, exchanges: 4, mana_damage: 12}
      - {from: azure, to: violet, exchanges: 1, hp_damage: 7}
  - {type: start_scene, phase: night}
  - {type: dissolve_contract, ref: the-parting, actor: 도윤, region: school}
  - {type: reveal_name, actor: violet, to: crimson}
  - type: battle
    ref: temple
    region: temple
    turns: 9
    sides: [{front: [minjun, crimson]}, {front: [elise, violet]}]
    winner: minjun
    magic: true
    support_spells: {violet: 3}
    blows:
      - {from: minjun, to: elise, exchanges: 5, hp_damage: 31}
      - {from: crimson, to: violet, exchanges: 4, hp_damage: 22}
      - {from: violet, to: crimson, exchanges: 2, hp_damage: 6, mana_damage: 8}
  - {type: buy_item, actor: minjun, item: giant_belt, funds: 1}
  - {type: buy_item, ref: tape, actor: minjun, item: box_tape, funds: 1}

  # Day 4
  - {type: start_scene, phase: day}
  - {type: form_contract, master: 도윤, servant: violet, region: temple}
  - {type: use_item, actor: minjun, item: box_tape}
  - {type: rest, actor: crimson}
  - {type: sell_item, actor: minjun, item: giant_belt}
  - {type: adjust, character: seoyeon, account: merit, amount: 1, reason: 교회의 의뢰를 완수}
  - {type: start_scene, phase: night}
