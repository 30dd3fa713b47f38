// Bringing a hit into view. Its address names the words to mark (`h`), and those with which the passage begins (`at`).
(() => {
  "use strict";

  const { WORD } = window.rwSearch;

  // A word may run through several nodes, as when a part of it is bold.
  function wordsOn(article) {
    const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
    const pieces = [];
    let text = "";
    while (walker.nextNode()) {
      const node = walker.currentNode;
      if (node.parentElement.closest("svg, script, style")) continue;
      if (node.previousSibling?.nodeName === "BR" || (!node.previousSibling && node.parentElement.matches("td, th, li, p"))) text += " ";
      pieces.push({ node, start: text.length });
      text += node.data;
    }
    let at = 0;
    const place = (offset) => {
      while (pieces[at].start + pieces[at].node.length <= offset) at++;
      return { node: pieces[at].node, offset: offset - pieces[at].start };
    };
    return [...text.matchAll(WORD)].map(({ 0: word, index }) => ({
      word: word.toLowerCase(),
      first: place(index),
      last: place(index + word.length - 1),
    }));
  }

  function rangeOf({ first, last }) {
    const range = new Range();
    range.setStart(first.node, first.offset);
    range.setEnd(last.node, last.offset + 1);
    return range;
  }

  function passageAfter(heading, words, passage) {
    const follows = ({ first }) => !heading || heading.compareDocumentPosition(first.node) & Node.DOCUMENT_POSITION_FOLLOWING;
    for (let length = passage.length; length; length--) {
      const begins = (_, at) => passage.slice(0, length).every((word, step) => words[at + step]?.word === word);
      const found = words.filter(begins).find(follows);
      if (found) return rangeOf(found);
    }
    return null;
  }

  function unfold(element) {
    for (let inner = element; inner; inner = inner.parentElement) {
      if (inner.matches("details > :not(summary)")) inner.parentElement.open = true;
      if (inner.matches("details") && inner === element) inner.open = true;
      if (inner.matches(".tabbed-block")) {
        const number = [...inner.parentElement.children].indexOf(inner);
        inner.closest(".tabbed-set").querySelectorAll(":scope > input")[number].click();
      }
      const filter = inner.matches(".rw-list") && inner.querySelector(".rw-list-filter input");
      if (filter?.value) Object.assign(filter, { value: "" }).dispatchEvent(new Event("input"));
    }
  }

  // The heading stays at the top if the passage is then in view too.
  function bringIntoView(heading, range) {
    const covered = document.querySelector("header")?.offsetHeight ?? 0;
    scrollBy({ top: heading ? heading.getBoundingClientRect().top - covered - 16 : -scrollY, behavior: "instant" });
    if (!range) return;
    for (let holder = range.startContainer.parentElement; holder !== document.body; holder = holder.parentElement) {
      holder.scrollLeft = 0; // Else a table's first column, which stays in place, may cover the word.
      const [word, frame] = [range.getBoundingClientRect(), holder.getBoundingClientRect()];
      if (word.right > frame.right || word.left < frame.left) holder.scrollLeft += word.right - frame.right + 16;
      if (word.bottom > frame.bottom || word.top < frame.top) holder.scrollTop += word.top - frame.top - frame.height / 2;
    }
    const { top, bottom } = range.getBoundingClientRect();
    if (top < covered || bottom > innerHeight * 0.8) scrollBy({ top: top - innerHeight / 3, behavior: "instant" });
  }

  function anchored() {
    try {
      return document.getElementById(decodeURIComponent(location.hash.slice(1)));
    } catch {
      return null;
    }
  }

  function showHit({ moving = true } = {}) {
    const asked = new URLSearchParams(location.search);
    const [marked, passage] = ["h", "at"].map((name) => asked.get(name)?.toLowerCase().match(WORD) ?? []);
    const article = document.querySelector("article");
    window.CSS.highlights?.delete("rw-found");
    if (!article || !asked.has("h")) return;
    const [heading, words] = [anchored(), wordsOn(article)];
    if (window.Highlight) {
      const highlight = new Highlight();
      for (const one of words) if (marked.includes(one.word)) highlight.add(rangeOf(one));
      CSS.highlights.set("rw-found", highlight);
    }
    const range = passageAfter(heading, words, passage);
    const target = range?.startContainer.parentElement ?? heading;
    for (const element of [heading, target]) unfold(element);
    document.dispatchEvent(new Event("rw-unfolded"));
    if (!moving) return;
    if (target && target.tabIndex < 0) Object.assign(target, { tabIndex: -1 }).style.outline = "none";
    target?.focus({ preventScroll: true }); // The keyboard goes on from here.
    bringIntoView(heading, range);
  }

  // Browser and theme scroll to the heading first. Who comes back to a page finds it where they left it.
  let isReturn = ["reload", "back_forward"].includes(performance.getEntriesByType("navigation")[0]?.type);
  function arrive() {
    const moving = !isReturn;
    const show = () => requestAnimationFrame(() => setTimeout(showHit, 0, { moving }));
    isReturn = false;
    if (document.readyState === "complete") show();
    else addEventListener("load", show, { once: true });
  }
  if (window.document$) window.document$.subscribe(arrive);
  else arrive();

  window.rwSearch.showHit = showHit;
})();
