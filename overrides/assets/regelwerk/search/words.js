// What the search takes for a word, and for another form of the same word.
//
// A word is not cut down to one stem, as Snowball does. It has every base form that its ending allows, and two words
// are akin if they share one. So „Zauber“, „Zaubern“ and „gezaubert“ meet, and the ranking can tell how close they are.
(() => {
  "use strict";

  const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}\u00ad]*/gu;
  const SPELT_OUT = { ä: "ae", ö: "oe", ü: "ue", ß: "ss", æ: "ae", œ: "oe", ø: "oe" };
  const SHORTEST_BASE = 3;
  const PARTICLE = "(an|ab|auf|aus|bei|durch|ein|mit|nach|um|vor|weg|zu|zuruck)?";

  const endings = (listed) => listed.split(" ").map((ending) => [new RegExp(`${ending}$`), ""]);
  const GRAMMARS = {
    de: {
      declined: [...endings("e en er es em ern ens s"), [/(e[lr]?)n$/, "$1"], [/(nis)sen?$/, "$1"], [/(in)nen$/, "$1"]],
      conjugated: [
        ...endings("e?t e?st e?te[nt]? e?test e?nd(e[mnrs]?)? er(e[mnrs]?) e?ste[mnrs]?"),
        [new RegExp(`^${PARTICLE}ge(.{3,}?)(e?t|en)(e[mnrs]?)?$`), "$1$2"],
      ],
    },
    en: {
      declined: [
        [/([^s])s$/, "$1"],
        [/(s|x|z|ch|sh|o)es$/, "$1"],
        [/ies$/, "y"],
        [/ves$/, "f"],
        [/ves$/, "fe"],
        [/men$/, "man"],
        [/^(f|t|g)ee(t|th|se)$/, "$1oo$2"],
        [/^(m|l)ice$/, "$1ouse"],
        [/^dice$/, "die"],
        [/^(child)ren$/, "$1"],
      ],
      conjugated: [...endings("ed ing"), [/(ed|ing)$/, "e"], [/(.)\1(ed|ing)$/, "$1"], [/ied$/, "y"]],
    },
  };

  const unmarked = (word) => word.normalize("NFKD").replace(/[\u0300-\u036f\u00ad]/g, "");

  // „Größe“, „GRÖSSE“ and `groesse` are spelt alike.
  const spelt = (word) => unmarked(word.normalize().toLowerCase().replace(/[äöüßæœø]/g, (letter) => SPELT_OUT[letter]));

  // `grosse` is the same as these once the dots are gone, and „Würfe“ comes close to „Wurf“.
  function dotless(word, language) {
    if (language !== "de") return spelt(unmarked(word));
    return spelt(word).replace(/[aeq]ue|[aou]e/g, (letters) => (letters.length === 2 ? letters[0] : letters));
  }

  function bases(word, rules = []) {
    const found = rules.filter(([ending]) => ending.test(word)).map(([ending, base]) => word.replace(ending, base));
    return found.filter((base) => base.length >= SHORTEST_BASE);
  }

  // A German noun is not conjugated: „Schwert“ is no form of „schwer“.
  function forms(word, language, isCapitalised) {
    const [plain, grammar] = [dotless(word, language), GRAMMARS[language] ?? {}];
    const [dotlessly, declined] = [plain, spelt(word)].map((one) => [one, ...bases(one, grammar.declined)]);
    const conjugated = language === "de" && isCapitalised ? [] : bases(plain, grammar.conjugated);
    return { spelt: spelt(word), plain, declined, parts: [...dotlessly, ...declined], all: [...dotlessly, ...declined, ...conjugated] };
  }

  // A form that has other dots too counts as conjugated: „groß“ is further from „Größe“ than „Größen“ is.
  const KINSHIP = { same: 1, dotless: 0.9, declined: 0.8, conjugated: 0.6, start: 0.55, part: 0.3 };

  // How well a word of the book answers one that was typed, from 0 to 1.
  function kinship(typed, word) {
    if (typed.spelt === word.spelt) return KINSHIP.same;
    if (typed.plain === word.plain) return KINSHIP.dotless;
    if (typed.all.some((base) => word.all.includes(base))) {
      return typed.declined.some((base) => word.declined.includes(base)) ? KINSHIP.declined : KINSHIP.conjugated;
    }
    if (/\d$/.test(typed.plain)) return /^\D/.test(typed.plain) && word.plain.endsWith(typed.plain) ? KINSHIP.part : 0;
    if (word.plain.startsWith(typed.plain) || word.spelt.startsWith(typed.spelt)) return KINSHIP.start;
    const isTelling = (base) => base.length > SHORTEST_BASE || base >= "\u2e80"; // Chinese and Japanese have no blanks
    const isPart = (base) => (isTelling(base) ? word.plain.includes(base) : base === typed.plain && word.plain.endsWith(base));
    return typed.parts.some(isPart) ? KINSHIP.part : 0;
  }

  window.rwSearch = { WORD, KINSHIP, spelt, forms, kinship };
})();
