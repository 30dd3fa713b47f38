// Filters, copying, explained abbreviations and printing. Every page can be read without this script.
(() => {
  "use strict";

  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  // The choice stands in the address, so that a filtered board can be linked to.
  function setUpBoard(board) {
    const buttons = all(".rw-count", board);
    const selects = all(".rw-filters select", board);
    const rows = all("tr[data-status]", board);
    const output = board.querySelector("output");
    const asked = new URLSearchParams(location.search);
    let status = buttons.some((button) => button.value === asked.get("status")) ? asked.get("status") : "";
    const itemWords = JSON.parse(board.querySelector(".rw-counts").dataset.items);
    const isItem = (row) => row.classList.contains("rw-item");

    // As in `regelwerk status`, a proposal stays as the heading of those of its items that fit.
    const wholeOf = (row) => (isItem(row) ? wholeOf(row.previousElementSibling) : row);
    const withHeadings = (fitting) => new Set([...fitting, ...fitting.map(wholeOf)]);

    function show() {
      const { owner, page } = Object.fromEntries(selects.map((select) => [select.name, select.value]));
      const fits = ({ dataset }) =>
        (!owner || JSON.parse(dataset.owners).includes(owner)) && (!page || JSON.parse(dataset.pages).includes(page));
      const listed = withHeadings(rows.filter((row) => fits(row) && (!status || row.dataset.status === status)));
      for (const row of rows) row.hidden = !listed.has(row);
      const counted = [...withHeadings(rows.filter(fits))];
      for (const button of buttons) {
        const own = counted.filter((row) => !button.value || row.dataset.status === button.value);
        const items = own.filter(isItem).length;
        button.querySelector("strong").textContent = own.length - items;
        button.querySelector("small").textContent = itemWords[items];
        button.setAttribute("aria-pressed", button.value === status);
      }
      const shown = rows.filter((row) => !row.hidden).length;
      const words = output.dataset.words.replace("{shown}", shown).replace("{total}", rows.length);
      output.textContent = shown < rows.length ? words : "";
      board.querySelector(".rw-nothing").hidden = shown > 0;
      return { status, owner, page };
    }

    function choose() {
      const url = new URL(location.href);
      url.search = new URLSearchParams(Object.entries(show()).filter(([, value]) => value));
      history.replaceState(history.state, "", url);
    }

    for (const select of selects) {
      const wanted = asked.get(select.name)?.toLowerCase();
      select.value = [...select.options].find(({ value }) => value.toLowerCase() === wanted)?.value ?? "";
      select.addEventListener("change", choose);
    }
    for (const button of buttons) {
      button.disabled = false;
      button.addEventListener("click", () => {
        status = button.value === status ? "" : button.value;
        choose();
      });
    }
    board.querySelector(".rw-filters").hidden = false;
    show();
  }

  function setUpCopying(button) {
    const markup = button.parentElement.querySelector(".rw-markup");
    const label = button.textContent;
    button.hidden = false;
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(markup.textContent);
      } catch {
        // Without HTTPS there is no clipboard API. If this fails too, the text is at least selected.
        markup.parentElement.open = true;
        getSelection().selectAllChildren(markup);
        if (!document.execCommand("copy")) return;
      }
      button.textContent = `✓ ${button.dataset.done}`;
      setTimeout(() => (button.textContent = label), 2000);
    });
  }

  // A table that nearly fits is set tighter. One that scrolls sideways must be reachable by keyboard.
  function fitTables() {
    const scrolls = (frame) => frame.scrollWidth > frame.clientWidth;
    const frames = all(".rw-table").filter((frame) => widths.get(frame) !== frame.clientWidth);
    const places = frames.map((frame) => frame.scrollLeft);
    for (const frame of frames) frame.classList.remove("rw-tight");
    for (const frame of frames.filter(scrolls)) frame.classList.add("rw-tight");
    const tooWide = frames.map(scrolls);
    frames.forEach((frame, at) => {
      if (!tooWide[at]) return frame.removeAttribute("tabindex");
      frame.classList.remove("rw-tight");
      frame.tabIndex = 0;
    });
    frames.forEach((frame, at) => {
      frame.scrollLeft = places[at]; // A tighter table has less room to scroll in.
      widths.set(frame, frame.clientWidth);
    });
  }
  const widths = new WeakMap();
  const scrolling = new ResizeObserver(() => requestAnimationFrame(fitTables));
  document.addEventListener("rw-unfolded", fitTables); // The search scrolls next, and nothing may move after that.

  // The theme's menu of narrow screens opens only to a pointer, and at its top, however long it is.
  function setUpMenu(toggle) {
    const opener = document.querySelector(".md-header__button[for=__drawer]");
    const name = document.querySelector(".md-nav--primary")?.ariaLabel;
    if (!opener || !name) return;
    const button = Object.assign(document.createElement("button"), { className: opener.className, ariaLabel: name, ariaExpanded: false });
    button.classList.add("rw-menu");
    button.append(...opener.childNodes);
    opener.replaceWith(button);
    button.addEventListener("click", () => toggle.click());
    toggle.addEventListener("change", () => {
      button.ariaExpanded = toggle.checked;
      if (!toggle.checked) return;
      const links = all(".md-nav--primary .md-nav__link--active, .md-nav--primary a.md-nav__link").filter((link) => link.offsetHeight);
      const current = links.findLast((link) => link.matches(".md-nav__link--active")) ?? links[0];
      if (!current) return;
      const list = current.closest(".md-nav__list");
      list.scrollTop += current.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 3;
      current.tabIndex = 0;
      current.focus({ preventScroll: true });
    });
    document.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !toggle.checked) return;
      toggle.click();
      button.focus();
    });
  }

  // The arrow that opens a folder has no words, and the folder's list is named after it.
  function nameFolder(arrow) {
    arrow.append(Object.assign(document.createElement("span"), { className: "rw-unseen", textContent: arrow.parentElement.textContent.trim() }));
  }

  function setUpPage() {
    all(".md-nav__container > label:not(:has(.rw-unseen))").forEach(nameFolder);
    all(".rw-board").forEach(setUpBoard);
    all(".rw-copy").forEach(setUpCopying);
    reachAbbreviations();
    scrolling.disconnect();
    all(".rw-table").forEach((table) => scrolling.observe(table));
  }

  // The keyboard stops at each abbreviation once in a section or folded box. More would bury the links.
  function reachAbbreviations() {
    let seen = new Map();
    for (const element of all(".rw-text abbr[title], article :is(h1, h2, h3)")) {
      if (element.tagName !== "ABBR") seen = new Map();
      else if (!element.closest("a, button, summary, .rw-step-table thead")) {
        const box = element.closest("details, .tabbed-block");
        const words = seen.get(box) ?? seen.set(box, new Set()).get(box);
        if (!words.has(element.textContent)) element.tabIndex = 0;
        words.add(element.textContent);
      }
    }
  }

  // A phone has no pointer to rest on an abbreviation, so a tap explains it, and so does the keyboard's focus.
  function explain(abbreviation) {
    document.querySelector(".rw-tip")?.remove();
    if (!abbreviation) return;
    const tip = Object.assign(document.createElement("div"), { className: "rw-tip", role: "status" });
    tip.textContent = abbreviation.title;
    document.body.append(tip);
    const place = abbreviation.getBoundingClientRect();
    const left = Math.min(place.left, document.documentElement.clientWidth - tip.offsetWidth - 12);
    tip.style.left = `${Math.max(12, left)}px`;
    tip.style.top = `${place.bottom + scrollY + 6}px`;
  }

  for (const type of ["click", "focusin"]) {
    document.addEventListener(type, (event) => explain(event.target.closest?.(".rw-text abbr[title]")));
  }
  document.addEventListener("focusout", (event) => event.target.tagName === "ABBR" && explain(null));
  document.addEventListener("keydown", (event) => event.key === "Escape" && explain(null));

  all("#__drawer").forEach(setUpMenu);

  // Material swaps a page's content without loading it anew, and tells so through `document$`.
  if (window.document$) window.document$.subscribe(setUpPage);
  else setUpPage();
})();
