// The sections of the book, and which of them answer a query best.
(() => {
  "use strict";

  const { WORD, KINSHIP, spelt, forms, kinship } = window.rwSearch;
  const MOST_TERMS = 12;
  const EXCERPT = { before: 50, length: 180 };
  // What a word in each place is worth. In the text, many of them together approach 2.
  const WEIGHT = { title: 4, tags: 3, above: 0.7 };

  const wordsIn = (text) => text.match(WORD) ?? [];

  const characters = {};
  const character = (entity) => (characters[entity] ??= new DOMParser().parseFromString(entity, "text/html").body.textContent);

  // The engines keep a few tags, and escape the rest. A dot parts blocks that would otherwise read as one sentence.
  function textOf(html = "") {
    const parted = html.replace(/<\/?(?:code|su[bp])>/g, "").replace(/([\p{L}\p{N})])<\/(?:p|li)>/gu, "$1 · ");
    const text = parted.replace(/<[^>]*>/g, " ").replace(/&#?\w+;/g, character);
    return text.replace(/\s+/g, " ").trim().replace(/ ·$/, "");
  }

  function* sectionsOf(entries, { folders, proposals }) {
    let page;
    for (const entry of entries) {
      const [path, anchor = ""] = entry.location.split("#");
      const title = textOf(entry.title).replace(/\u200b/g, "");
      const section = { path, anchor, title, text: textOf(entry.text), tags: (entry.tags ?? []).join(" ") };
      if (page?.path !== path) {
        const steps = new URL(path, "http://book/").pathname.split("/").slice(1).map(unescaped);
        if (["", "index.html"].includes(steps.at(-1))) steps.pop();
        const trail = steps.slice(0, -1).map((_, depth) => folders[steps.slice(0, depth + 1).join("/")]);
        const boost = Number(entry.boost ?? (steps[0] === proposals ? 0.2 : 1));
        yield (page = { ...section, anchor: "", trail: trail.filter(Boolean), boost, isPage: true });
      } else if (title === page.title && ["", title].includes(page.text) && !page.next) {
        page.text = section.text; // The first heading only repeats the title.
      } else {
        page.next ??= section.text || undefined;
        yield { ...section, title: title || page.title, trail: [...page.trail, page.title], boost: page.boost, isPage: false };
      }
    }
  }

  function unescaped(step) {
    try {
      return decodeURIComponent(step);
    } catch {
      return step;
    }
  }

  class Index {
    // Pauses now and then, so that typing goes on while a large book is read.
    static async of(entries, book) {
      const index = new Index(book.language, [...sectionsOf(entries, book)]);
      let resumed = performance.now();
      for (const number of index.sections.keys()) {
        index.add(number);
        if (performance.now() - resumed < 40) continue;
        await new Promise((resume) => setTimeout(resume));
        resumed = performance.now();
      }
      for (const [written, word] of index.words) word.forms = forms(written, book.language, word.isCapitalised);
      return index;
    }

    constructor(language, sections) {
      Object.assign(this, { language, sections, words: new Map() });
      this.usualLength = sections.reduce((sum, { text }) => sum + text.length, 1) / sections.length;
    }

    add(number) {
      const { title, tags, trail, text } = this.sections[number];
      for (const [place, content] of Object.entries({ title, tags, above: trail.join(" "), text })) {
        for (const written of wordsIn(content)) {
          const lower = written.toLowerCase();
          let word = this.words.get(lower);
          if (!word) this.words.set(lower, (word = { isCapitalised: true, places: {} }));
          if (written === lower) word.isCapitalised = false;
          (word.places[place] ??= []).push(number);
        }
      }
    }

    // The words of the book that answer a typed one, and what they are worth in each section.
    term(typed) {
      const isCapitalised = this.words.get(typed.toLowerCase())?.isCapitalised ?? typed !== typed.toLowerCase();
      const wanted = forms(typed, this.language, isCapitalised);
      const [akin, found] = [new Map(), new Map()];
      for (const [written, word] of this.words) {
        const closeness = kinship(wanted, word.forms);
        if (!closeness) continue;
        akin.set(written, closeness);
        for (const [place, numbers] of Object.entries(word.places)) {
          for (const number of numbers) {
            if (!found.has(number)) found.set(number, { title: 0, tags: 0, above: 0, text: 0, count: 0 });
            const there = found.get(number);
            there[place] = Math.max(there[place], closeness);
            if (place === "text") there.count += closeness;
          }
        }
      }
      return { typed, akin, found, rarity: Math.log(1 + this.sections.length / (found.size || 1)) };
    }

    // Sections that hold all words. If there is none, those that hold some.
    search(query) {
      const typed = wordsIn(query).slice(0, MOST_TERMS);
      const terms = typed.map((word) => this.term(word));
      const numbers = new Set(terms.flatMap(({ found }) => [...found.keys()]));
      const hits = [...numbers].map((number) => this.hit(number, terms, query)).filter(Boolean);
      const whole = hits.filter(({ missing }) => !missing.length);
      return (whole.length ? whole : hits).sort((a, b) => b.rank - a.rank || b.score - a.score || a.number - b.number);
    }

    hit(number, terms, query) {
      const section = this.sections[number];
      const held = terms.filter(({ found }) => found.has(number));
      if (held.every(({ found }) => !(found.get(number).title + found.get(number).tags + found.get(number).text))) return null;
      const title = held.some(({ found }) => found.get(number).title) ? wordsIn(section.title) : [];
      const damping = 0.5 + (0.7 * section.text.length) / this.usualLength;
      let score = 0;
      for (const { found, rarity } of held) {
        const there = found.get(number);
        const inTitle = WEIGHT.title * there.title ** 2 * (0.5 + 0.5 * Math.min(1, terms.length / (title.length || 1)));
        const inText = (2 * there.text * there.count) / (there.count + damping);
        score += rarity * (inTitle + WEIGHT.tags * there.tags + WEIGHT.above * there.above + inText);
      }
      const missing = terms.filter((term) => !held.includes(term)).map(({ typed }) => typed);
      score *= section.boost * held.length * (section.isPage ? 1.2 : 1);
      return { number, section, terms, missing, score, rank: rank(section, title, terms, query) };
    }
  }

  // A title that is the query comes first: as typed, then in another form. A page comes before a heading,
  // and a rule before a proposal.
  function rank(section, title, terms, query) {
    if (Math.min(title.length, MOST_TERMS) !== terms.length) return 0;
    const closeness = Math.min(...terms.map(({ akin }, at) => akin.get(title[at].toLowerCase()) ?? 0));
    if (closeness < KINSHIP.conjugated) return 0;
    const isVerbatim = spelt(section.title) === spelt(query.trim());
    return closeness + 0.04 * (section.boost >= 1) + 0.02 * section.isPage + 0.01 * isVerbatim;
  }

  // The stretch of the text that holds most of the query, and the words with which its first find begins.
  function excerpt({ section, terms }) {
    const text = section.text || section.next || "";
    const words = [...text.matchAll(WORD)];
    const closeness = (term, word) => term.akin.get(word[0].toLowerCase()) ?? 0;
    const finds = words.filter((word) => terms.some((term) => closeness(term, word))).slice(0, 200);
    const worth = (first) => {
      const near = finds.filter(({ index }) => index >= first.index && index < first.index + EXCERPT.length / 2);
      return terms.reduce((sum, term) => sum + term.rarity * Math.max(...near.map((word) => closeness(term, word))), 0);
    };
    const isInTitle = terms.every(({ akin }) => wordsIn(section.title).some((word) => akin.has(word.toLowerCase())));
    const best = isInTitle ? undefined : finds.map((word) => [worth(word), word]).sort((a, b) => b[0] - a[0])[0]?.[1];
    const start = best?.index > EXCERPT.before ? words.find(({ index }) => index >= best.index - EXCERPT.before).index : 0;
    const end = words.find(({ index }) => index > start + EXCERPT.length)?.index;
    return {
      text: `${start ? "… " : ""}${text.slice(start, end).trim().replace(/ ·$/, "")}${end ? " …" : ""}`,
      passage: best ? words.slice(words.indexOf(best)).slice(0, 4).map(([word]) => word) : [],
    };
  }

  Object.assign(window.rwSearch, { Index, excerpt });
})();
