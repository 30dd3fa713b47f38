// The search's dialog. The index is fetched when it first opens, so a reader who only reads never loads it.
(() => {
  "use strict";

  const dialog = document.querySelector(".rw-search");
  if (!dialog) return;
  const { WORD, Index, excerpt, showHit } = window.rwSearch;
  const [field, status, list] = ["input", "[role=status]", "ol"].map((part) => dialog.querySelector(part));
  const here = document.currentScript.src;
  const root = new URL("../../../", here);
  const AT_A_TIME = 20;
  let loading, index;
  let unlisted = [];

  const run = (src) =>
    new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })));

  async function load() {
    await run(new URL("book.js", here));
    const { book } = window.rwSearch;
    const address = new URL(book.index, root);
    // A site that is opened from disk cannot fetch. The `offline` plugin writes the index as a script for that.
    const written = await (root.protocol === "file:"
      ? run(address.href.replace(/json$/, "js")).then(() => window.__index)
      : fetch(address).then((answer) => answer.json()));
    index = await Index.of(written.docs ?? written.items, book);
  }

  function element(name, className, ...content) {
    const made = Object.assign(document.createElement(name), className && { className });
    made.append(...content);
    return made;
  }

  function entry(hit) {
    const { section, terms, missing } = hit;
    const { text, passage } = excerpt(hit);
    const found = new Set();
    const marked = (shown) =>
      shown.split(new RegExp(`(${WORD.source})`, "u")).map((piece) => {
        if (!terms.some(({ akin }) => akin.has(piece.toLowerCase()))) return piece;
        found.add(piece.toLowerCase());
        return element("mark", "", piece);
      });
    const link = element("a", "", element("span", "rw-hit-title", ...marked(section.title)));
    if (section.trail.length) link.prepend(element("span", "rw-hit-trail", section.trail.join(" › ")));
    if (text) link.append(element("span", "rw-hit-text", ...marked(text)));
    if (missing.length) link.append(element("span", "rw-hit-missing", `${status.dataset.missing}: ${missing.join(", ")}`));
    const address = new URL(`./${section.path}`, root);
    address.search = new URLSearchParams({ h: [...found].join(" "), ...(passage.length && { at: passage.join(" ") }) });
    address.hash = section.anchor;
    link.href = address;
    return element("li", "", link);
  }

  const lastEntry = new IntersectionObserver((seen) => seen.some((one) => one.isIntersecting) && listMore());

  function listMore() {
    lastEntry.disconnect();
    list.append(...unlisted.splice(0, AT_A_TIME).map(entry));
    if (unlisted.length) lastEntry.observe(list.lastElementChild);
  }

  function answer() {
    if (!index) return;
    unlisted = index.search(field.value);
    const { none, one, many } = status.dataset;
    status.textContent = field.value.trim() ? ([none, one][unlisted.length] ?? many.replace("#", unlisted.length)) : "";
    list.replaceChildren();
    listMore();
    list.scrollTop = 0;
  }

  function open(query = field.value) {
    if (!dialog.open) dialog.showModal();
    field.value = query;
    field.focus();
    field.select();
    if (!index) status.textContent = status.dataset.loading;
    loading ??= load().catch(() => {
      status.textContent = status.dataset.failed;
      loading = undefined;
    });
    loading.then(answer);
  }

  field.addEventListener("input", answer);
  field.form.addEventListener("submit", async (event) => {
    event.preventDefault();
    await loading;
    if (dialog.open) list.querySelector("a")?.click();
  });

  dialog.addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (link || event.target.closest("button") || (event.target === dialog && dialog.offsetWidth < innerWidth)) dialog.close();
    if (link?.pathname !== location.pathname) return;
    event.preventDefault();
    event.stopPropagation();
    history.pushState(null, "", link.href);
    showHit();
  });

  dialog.addEventListener("keydown", (event) => {
    event.stopPropagation(); // The theme turns pages on `n` and `p`.
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = [field, ...list.querySelectorAll("a")];
    if (event.key === "Escape") dialog.close();
    else if (step) stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
    else if (/^(\S|Backspace)$/u.test(event.key) && !event.ctrlKey && !event.metaKey) field.focus();
    if (step || event.key === "Escape") event.preventDefault();
  });

  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.closest?.("input:not([type=radio], [type=checkbox]), textarea, select, [contenteditable]");
    const isShortcut = event.ctrlKey || event.metaKey ? event.key === "k" : !isTyping && ["/", "s", "f"].includes(event.key);
    if (!isShortcut || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    open();
  });

  function offer(selector, query) {
    const button = document.querySelector(selector);
    button?.removeAttribute("hidden");
    button?.addEventListener("click", () => open(query?.()));
  }

  // On the page for a wrong address: its last part is most likely the title of the page that was meant.
  function addressedTitle() {
    const name = location.pathname.replace(/(\/index)?\.(html|md)$/, "").split("/").findLast(Boolean) ?? "";
    return new URLSearchParams(`name=${name}`).get("name").replace(/[_-]+/g, " ");
  }

  offer(".rw-search-button");
  offer(".rw-search-address", addressedTitle);
  const asked = new URLSearchParams(location.search).get("q");
  if (asked) open(asked);
})();
