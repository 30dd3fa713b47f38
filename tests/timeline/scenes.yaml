# Each document is a scene that must pass with all proposals applied.
title: the scene of the manual
figures: {Söldner: 9, Brakk: 12}
steps:
  - {who: Söldner, does: attacke, target: Brakk, vz: 8, expect: {end: 17, ini: 17}}
  - {who: Brakk, does: parade, vz: 8, faster: 2, success: true, expect: {ini: 18}}
  - {who: Brakk, does: attacke, target: Söldner, vz: 8, expect: refused}
---
title: a refused step changes nothing
figures: {Söldner: 9, Brakk: 12}
steps:
  - {who: Söldner, does: attacke, target: Brakk, vz: 8}
  - {who: Brakk, does: parade, vz: 8, faster: 5, success: false, expect: {refused: untergrenze}}
  - {who: Brakk, does: parade, target: Söldner, vz: 8, expect: {ini: 20, red: 0}}
---
title: there is nothing to react to
figures: {Söldner: 9, Brakk: 12, Silja: 13}
steps:
  - {who: Brakk, does: parade, expect: refused}
  - {who: Söldner, does: attacke, target: Brakk, vz: 8}
  - {who: Silja, does: ausweichen, expect: refused}
  - {who: Brakk, does: parade, vz: 8}
  - {who: Söldner, does: parade, vz: 8, expect: refused}
---
title: a reaction needs no turn, and answers the latest open action unless it names another
figures: {Ghul: 0, Räuber: 1, Silja: 2, Brakk: 3}
steps:
  - {who: Ghul, does: attacke, target: Brakk, vz: 10}
  - {who: Räuber, does: attacke, target: Brakk, vz: 10}
  - {who: Brakk, does: parade, vz: 4, expect: {ini: 7, gap: -4}}
  - {who: Brakk, does: parade, vz: 4, target: Räuber, expect: {refused: reaktionen_je_handlung}}
  - {who: Brakk, does: parade, vz: 4, expect: {ini: 11, gap: 1}}
  - {who: Brakk, does: parade, vz: 4, expect: {refused: reaktionen_je_handlung}}
---
title: a quick action of one's own leaves time to react
figures: {Söldner: 9, Brakk: 12}
steps:
  - {who: Söldner, does: attacke, target: Brakk, vz: 8}
  - {who: Brakk, does: attacke, target: Söldner, vz: 5, expect: {ini: 17}}
  - {who: Söldner, does: parade, vz: 8, expect: {ini: 25}}
  - {who: Brakk, does: ausweichen, vz: 6, expect: {ini: 23}}
---
title: any own action at a tie costs the reaction, whoever declares first
figures: {Brakk: 5, Ghul: 5}
steps:
  - {who: Brakk, does: bewegen, expect: {ini: 11}}
  - {who: Ghul, does: attacke, target: Brakk, vz: 8}
  - {who: Brakk, does: ausweichen, expect: {refused: gleichzeitig}}
---
title: a tie also costs the attack of opportunity
figures: {Ghul: 5, Brakk: 5}
steps:
  - {who: Ghul, does: bewegen, leaves: Brakk}
  - {who: Brakk, does: attacke, vz: 4}
  - {who: Brakk, does: gelegenheitsangriff, vz: 4, expect: {refused: gleichzeitig}}
---
title: the mover may answer an attack of opportunity that begins with the move
figures: {Ghul: 5, Brakk: 5}
steps:
  - {who: Ghul, does: bewegen}
  - {who: Brakk, does: gelegenheitsangriff, vz: 8, expect: {start: 5}}
  - {who: Ghul, does: parade, vz: 5, expect: {ini: 16}}
---
title: each opponent has an opportunity, also after the mover has dodged the first
figures: {Ghul: 0, Brakk: 1, Silja: 2}
steps:
  - {who: Ghul, does: bewegen, leaves: [Brakk, Silja]}
  - {who: Brakk, does: gelegenheitsangriff, vz: 8}
  - {who: Ghul, does: ausweichen}
  - {who: Silja, does: gelegenheitsangriff, target: Ghul, vz: 4, expect: {end: 6}}
  - {who: Ghul, does: ausweichen, expect: {refused: darf_reagieren}}
---
title: a charge at one figure provokes another
figures: {Ghul: 0, Brakk: 1, Silja: 2}
steps:
  - {who: Ghul, does: attacke, target: Silja, vz: 8, meters: 2, passes: Brakk}
  - {who: Brakk, does: gelegenheitsangriff, vz: 8, faster: 4, expect: {ini: 5}}
---
title: negative INI
figures: {Ghul: -9, Jörg: −1}
steps:
  - {who: ghul, does: Attacke, target: joerg, vz: 8, expect: {end: -1}}
  - {who: Jörg, does: ausweichen, faster: 3, expect: {ini: 2}}
---
title: the same does continues, with or without what the first step said
figures: {Brakk: 10}
steps:
  - {who: Brakk, does: laden, vz: 20, faster: 5, expect: {ini: 16, end: 16, progress: 6, finish: 25}}
  - {who: Brakk, does: laden, vz: 20, faster: 5, success: true, expect: {ini: 22, progress: 12}}
  - {who: Brakk, does: laden, success: false, expect: {refused: wird_geteilt}}
  - {who: Brakk, does: laden, expect: {ini: 25, progress: 15, done: true}}
  - {who: Brakk, does: laden, vz: 7, expect: {ini: 31, progress: 6, done: false}}
---
title: what is just one section long, and what is never split
figures: {Brakk: 0, Ghul: 100}
steps:
  - {who: Brakk, does: laden, vz: 6, expect: {ini: 6, progress: 6, done: true}}
  - {who: Brakk, does: laden, vz: 8, faster: 2, expect: {ini: 12, done: true}}
  - {who: Brakk, does: bewegen, vz: 12, expect: {ini: 24}}
  - {who: Brakk, does: schuss, vz: 80, expect: {ini: 104}}
  - {who: Ghul, does: attacke, vz: 9}
  - {who: Brakk, does: abwehr, vz: 9, expect: {ini: 113}}
---
title: two long actions keep their own progress
figures: {Brakk: 0}
steps:
  - {who: Brakk, does: laden, vz: 20}
  - {who: Brakk, does: probe, vz: 8, expect: {progress: 6}}
  - {who: Brakk, does: laden, expect: {progress: 12}}
  - {who: Brakk, does: probe, expect: {ini: 20, progress: 8, done: true}}
---
title: continuing at a tie begins no action
figures: {Brakk: 0, Ghul: 6}
steps:
  - {who: Brakk, does: laden, vz: 20}
  - {who: Ghul, does: attacke, vz: 8}
  - {who: Brakk, does: laden, expect: {ini: 12}}
  - {who: Brakk, does: ausweichen, expect: {ini: 18, progress: 12}}
---
title: a failed check splits the full VZ, and its red dice wait through the sections
figures: {Brakk: 0, Ghul: 20}
steps:
  - {who: Brakk, does: laden, vz: 8, faster: 2, success: false, expect: {ini: 6, red: 2}}
  - {who: Brakk, does: laden, expect: {ini: 8, red: 2}}
  - {who: Brakk, does: attacke, vz: 8, faster: 1, success: false, expect: {modifier: -3, red: 1}}
---
title: a long spell can be answered until its end, but not once it is lost
figures: {Silja: 0, Ghul: 9, Räuber: 20}
steps:
  - {who: Silja, does: zaubern, target: Ghul, vz: 10}
  - {who: Ghul, does: abwehr, vz: 3, expect: {ini: 12}}
  - {who: Silja, does: zielen, vz: 2, expect: {progress: 0}}
  - {who: Silja, does: zaubern, target: Räuber, vz: 14, expect: {progress: 6, finish: 22}}
  - {who: Silja, event: drops}
  - {who: Räuber, does: ausweichen, expect: refused}
---
title: no attack is quicker than the floor
figures: {Brakk: 0, Ghul: 50}
steps:
  - {who: Brakk, does: attacke, vz: 3, faster: 1, expect: refused}
  - {who: Brakk, does: attacke, vz: 2, expect: {ini: 3}}
  - {who: Brakk, does: zielen, vz: 2, faster: 1, expect: {ini: 4}}
  - {who: Brakk, does: zielen, vz: 1, faster: 1, expect: refused}
  - {who: Brakk, does: zielen, vz: 1, with: bewegen, expect: {refused: ist_augenblicklich}}
---
title: a slow orientation is a long action, and lasts to its end
figures: {Brakk: 0, Ghul: 7}
steps:
  - {who: Brakk, event: joins}
  - {who: Brakk, does: orientieren, mg: II, expect: {ini: 6, disoriented: true}}
  - {who: Brakk, does: orientieren, expect: {ini: 8, disoriented: false}}
---
title: the surprised tie with the fastest attacker, or keep a worse roll
figures: {Räuber: 5, Ghul: 9, Brakk: -2, Silja: 7, Thorgam: 0}
surprised: [Brakk, Silja]
attackers: [Räuber, Ghul]
steps:
  - {who: Thorgam, does: bewegen, vz: 20}
  - {who: Brakk, does: bewegen, expect: {start: 5}}
  - {who: Räuber, does: bewegen, expect: {start: 5}}
  - {who: Silja, does: bewegen, expect: {start: 7}}
---
title: after the first strike the victim reacts as usual
figures: {Räuber: -5, Brakk: 3}
unaware: Brakk
steps:
  - {who: Räuber, does: attacke, vz: 7, expect: {ini: 2, first_strike: true}}
  - {who: Räuber, does: attacke, vz: 7, expect: {start: 2, first_strike: false}}
  - {who: Brakk, does: parade, vz: 8, expect: {ini: 11}}
---
title: a trigger cannot overtake those who have yet to act
figures: {Silja: 0, Ghul: 10, Brakk: 12}
steps:
  - {who: Silja, does: schuss, target: Ghul, vz: 4, trigger: {}, expect: refused}
  - {who: Silja, does: bereithalten, holds: schuss, weapon: ungespannter Bogen}
  - {who: Silja, does: bereithalten, expect: refused}
  - {who: Ghul, does: bewegen}
  - {who: Silja, does: schuss, target: Ghul, vz: 4, trigger: {at: 13}, expect: {refused: ist_am_zug}}
  - {who: Silja, does: attacke, target: Ghul, vz: 4, trigger: {at: 12}, expect: {refused: bereithalten}}
  - {who: Silja, does: schuss, target: Ghul, vz: 4, trigger: {at: 12, eg: V}, expect: {reaction_time: 3, ini: 19}}
  - {who: Silja, event: gives_up, expect: refused}
---
title: a held action cannot begin behind the pointer
figures: {Silja: 0, Ghul: 10, Brakk: 14}
steps:
  - {who: Silja, does: bereithalten}
  - {who: Ghul, does: bewegen}
  - {who: Brakk, does: bewegen}
  - {who: Silja, does: schuss, target: Ghul, vz: 4, trigger: {at: 3}, expect: {refused: ist_am_zug}}
  - {who: Silja, does: schuss, target: Ghul, vz: 4, trigger: {by: Ghul, eg: I}, expect: {refused: ist_am_zug}}
  - {who: Silja, does: schuss, target: Ghul, vz: 4, trigger: {by: Ghul}, expect: {start: 14}}
---
title: giving up where the pointer stops next
figures: {Silja: 0, Ghul: 10}
steps:
  - {who: Silja, does: bereithalten}
  - {who: Silja, event: gives_up, at: 10, expect: {ini: 14, holding: false}}
---
title: windows are not rounded
figures: {Silja: 0, Ghul: 10}
steps:
  - {who: Silja, does: bereithalten}
  - {who: Silja, does: schuss, vz: 4, trigger: {at: 5, eg: II, meters: 3, gait: rennen}, expect: refused}
  - {who: Silja, does: schuss, vz: 4, trigger: {at: 5, eg: III, meters: 3, gait: rennen}, expect: {window: 1½, size: 0}}
---
title: dodging a push prevents the stagger
figures: {Brakk: 10, Söldner: 14}
steps:
  - {who: Brakk, does: gegner_umstoßen, eg: V, expect: {target_ini: 19}}
  - {who: Söldner, does: ausweichen, expect: {start: 14, ini: 20}}
  - {who: Brakk, does: gegner_umstoßen, eg: II, expect: {target_ini: 22}}
  - {who: Söldner, does: ausweichen, success: false, expect: {start: 20, ini: 28}}
---
title: a figure that was knocked down first has no attack left to parry
figures: {Thorgam: 8, Söldner: 10, Silja: 15}
steps:
  - {who: Thorgam, does: bereithalten}
  - {who: Söldner, does: attacke, target: Silja, vz: 8}
  - {who: Thorgam, does: gegner_umstoßen, target: Söldner, falls: true, trigger: {by: Söldner}, expect: {cancels: true}}
  - {who: Silja, does: ausweichen, expect: refused}
---
title: a failed feint gives no red dice
figures: {Brakk: 0, Söldner: 2}
steps:
  - {who: Brakk, does: attacke, vz: 8, feint: 2, success: false}
  - {who: Söldner, does: parade, vz: 8, feint: 1, success: false, expect: {modifier: -1}}
  - {who: Brakk, does: bewegen, expect: {red: 0}}
---
title: a figure that is pushed in a tie acts all the same
figures: {Brakk: 10, Söldner: 10}
steps:
  - {who: Brakk, does: gegner_umstoßen, eg: III}
  - {who: Söldner, does: attacke, vz: 8, expect: {start: 10, end: 18, ini: 21}}
---
title: nobody acts before the first strike, not even while an attacker lies in wait
figures: {Räuber: 5, Brakk: 1, Silja: 0, Jörg: -3}
unaware: Brakk
surprised: Silja
attackers: Räuber
steps:
  - {who: Brakk, does: attacke, target: Räuber, vz: 7, expect: {refused: ini_des_erstschlags}}
  - {who: Silja, does: bereithalten, expect: {refused: ini_des_erstschlags}}
  - {who: Jörg, does: bewegen, expect: {refused: ini_des_erstschlags}}
  - {who: Räuber, does: bereithalten}
  - {who: Jörg, does: bewegen, expect: {refused: ini_des_erstschlags}}
  - {who: Räuber, event: gives_up, expect: {refused: ini_des_erstschlags}}
  - {who: Räuber, does: attacke, target: Brakk, vz: 7, trigger: {}, expect: {first_strike: true, ini: 12}}
  - {who: Jörg, does: bewegen, expect: {start: -3}}
---
title: a first strike gives no opportunity, before the call or after it
figures: {Räuber: 0, Brakk: 1, Jörg: -9}
unaware: [Brakk, Jörg]
steps:
  - {who: Räuber, does: bewegen, meters: 6, passes: Brakk}
  - {who: Brakk, does: gelegenheitsangriff, vz: 8, expect: {refused: kann_reagieren}}
  - {who: Jörg, does: bewegen, vz: 20}
  - {who: Brakk, does: gelegenheitsangriff, target: Räuber, vz: 8, expect: {refused: ini_des_erstschlags}}
---
title: a first strike is no tie with an action at INI 0
figures: {Räuber: -5, Brakk: 0}
unaware: Brakk
steps:
  - {who: Räuber, does: attacke, vz: 7}
  - {who: Brakk, does: attacke, vz: 8, expect: {start: 0}}
  - {who: Räuber, does: parade, vz: 7, expect: {start: 2}}
---
title: nor is a push as first strike, and its field is not contested afterwards
figures: {Räuber: 5, Jörg: 0, Brakk: 0}
unaware: [Jörg, Brakk]
steps:
  - {who: Räuber, does: gegner_umstoßen, target: Brakk, eg: III, field: Tür}
  - {who: Brakk, does: bewegen, expect: {refused: ist_am_zug}}
  - {who: Jörg, does: bewegen, field: Tür, expect: {end: 6}}
---
title: a long first strike is over before initiative is called
figures: {Hexe: 1, Brakk: 3}
unaware: Brakk
steps:
  - {who: Hexe, does: zaubern, target: Brakk, vz: 10, expect: {done: true, ini: 11}}
---
title: a lurker who has not struck goes on holding, also below INI 0
figures: {Räuber: 0, Silja: -9, Brakk: -4}
unaware: Brakk
steps:
  - {who: Silja, does: bereithalten, weapon: Armbrust}
  - {who: Räuber, does: attacke, target: Brakk, vz: 7}
  - {who: Brakk, does: bewegen, expect: {start: -4}}
  - {who: Silja, does: schuss, target: Brakk, vz: 4, trigger: {by: Brakk}, expect: {start: 0, first_strike: false, exhaustion: 0}}
---
title: a reaction passes over later actions that it cannot answer
figures: {Ghul: 0, Räuber: 1, Söldner: 2, Brakk: 6}
steps:
  - {who: Ghul, does: attacke, target: Brakk, vz: 12}
  - {who: Räuber, does: attacke, target: Brakk, vz: 4}
  - {who: Söldner, does: attacke, target: Brakk, vz: 9, unseen: true}
  - {who: Brakk, does: parade, target: Räuber, vz: 4, expect: {refused: darf_reagieren}}
  - {who: Brakk, does: parade, vz: 4, expect: {ini: 10, gap: -2}}
  - {who: Brakk, does: parade, vz: 4, expect: {refused: kann_reagieren}}
---
title: two who run past give two opportunities, whoever charges in between
figures: {Ghul: 0, Räuber: 1, Söldner: 2, Brakk: 3}
steps:
  - {who: Ghul, does: bewegen, passes: Brakk}
  - {who: Räuber, does: bewegen, passes: Brakk}
  - {who: Söldner, does: attacke, target: Brakk, vz: 8, meters: 3}
  - {who: Brakk, does: gelegenheitsangriff, vz: 3, expect: {ini: 6, gap: -1}}
  - {who: Brakk, does: gelegenheitsangriff, vz: 3, expect: {ini: 9, gap: 3}}
  - {who: Brakk, does: gelegenheitsangriff, vz: 3, expect: refused}
---
title: standing still gives no opportunity, nor does the free metre after an attack of opportunity
figures: {Jörg: 0, Ghul: 1, Brakk: 2, Räuber: 3}
steps:
  - {who: Jörg, does: bewegen, meters: 0}
  - {who: Brakk, does: gelegenheitsangriff, vz: 8, expect: {refused: ist_auslöser}}
  - {who: Ghul, does: bewegen, leaves: Brakk}
  - {who: Brakk, does: gelegenheitsangriff, vz: 8, meters: 1, leaves: Räuber}
  - {who: Räuber, does: gelegenheitsangriff, vz: 8, expect: {refused: ist_ausnahme}}
---
title: a reaction is the trigger once the action before it is over
figures: {Silja: 0, Ghul: 1, Brakk: 8}
steps:
  - {who: Silja, does: bereithalten}
  - {who: Ghul, does: bewegen, enters: Brakk, vz: 7}
  - {who: Brakk, does: attacke, target: Ghul, vz: 8}
  - {who: Ghul, does: ausweichen}
  - {who: Silja, does: schuss, target: Ghul, vz: 4, trigger: {by: Ghul}, expect: {trigger: 8, priority: true}}
---
title: a held action with priority comes before a push at the holder
figures: {Thorgam: 8, Söldner: 10}
steps:
  - {who: Thorgam, does: bereithalten}
  - {who: Söldner, does: gegner_umstoßen, eg: III}
  - {who: Thorgam, does: attacke, vz: 7, trigger: {by: Söldner, mg: II}, expect: {refused: hat_vorrang}}
  - {who: Thorgam, does: attacke, vz: 7, trigger: {by: Söldner, eg: II}, expect: {start: 12, end: 19, ini: 22}}
---
title: a push that is cancelled staggers nobody
figures: {Thorgam: 8, Brakk: 9, Söldner: 10, Räuber: 11, Silja: 30}
steps:
  - {who: Thorgam, does: bereithalten}
  - {who: Brakk, does: bereithalten}
  - {who: Söldner, does: gegner_umstoßen, target: Thorgam, eg: III}
  - {who: Thorgam, does: gegner_umstoßen, target: Söldner, falls: true, trigger: {by: Söldner}, expect: {ini: 20}}
  - {who: Räuber, does: gegner_umstoßen, target: Silja, eg: III, expect: {target_ini: 33}}
  - {who: Brakk, does: gegner_umstoßen, target: Räuber, falls: true, trigger: {by: Räuber}, expect: {cancels: true}}
  - {who: Silja, event: wounded, expect: {ini: 30}}
---
title: a long action that is cancelled cannot be continued
figures: {Thorgam: 0, Hexe: 1}
steps:
  - {who: Thorgam, does: bereithalten}
  - {who: Hexe, does: zaubern, target: Thorgam, vz: 14}
  - {who: Thorgam, does: gegner_umstoßen, falls: true, trigger: {by: Hexe}, expect: {cancels: true}}
  - {who: Hexe, does: zaubern, target: Thorgam, vz: 14, expect: {progress: 6}}
---
title: an earlier attack can be answered while the pointer stands at its end
figures: {Ghul: 0, Räuber: 6, Brakk: 6}
steps:
  - {who: Ghul, does: attacke, target: Brakk, vz: 6, expect: {end: 6}}
  - {who: Räuber, does: attacke, target: Brakk, vz: 8, unseen: true, expect: {start: 6}}
  - {who: Brakk, does: parade, vz: 4, target: Räuber, expect: {refused: kann_reagieren}}
  - {who: Brakk, does: parade, vz: 4, expect: {ini: 10, gap: 4}}
---
title: the last reaction that the rules allow is the limit
figures: {Ghul: 0, Brakk: 1}
steps:
  - {who: Ghul, does: attacke, target: Brakk, vz: 12}
  - {who: Brakk, does: parade, vz: 4, expect: {ini: 5}}
  - {who: Brakk, does: parade, vz: 4, expect: {refused: reaktionen_je_handlung}}
