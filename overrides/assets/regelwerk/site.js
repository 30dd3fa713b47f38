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

    function show() {
      const { owner, page } = Object.fromEntries(selects.map((select) => [select.name, select.value]));
      for (const row of rows) {
        row.hidden = !(
          (!status || row.dataset.status === status) &&
          (!owner || row.dataset.owner === owner) &&
          (!page || JSON.parse(row.dataset.pages).includes(page))
        );
      }
      for (const button of buttons) button.setAttribute("aria-pressed", button.value === status);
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
      select.value = asked.get(select.name) ?? "";
      if (select.selectedIndex < 0) select.value = "";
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

  // A table that scrolls sideways must be reachable by keyboard.
  const scrolling = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });

  function setUpPage() {
    all(".rw-board").forEach(setUpBoard);
    all(".rw-copy").forEach(setUpCopying);
    scrolling.disconnect();
    all(".rw-table").forEach((table) => scrolling.observe(table));
  }

  // A phone has no pointer to rest on an abbreviation, so a tap explains it.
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

  document.addEventListener("click", (event) => explain(event.target.closest?.(".rw-text abbr[title]")));
  document.addEventListener("keydown", (event) => event.key === "Escape" && explain(null));

  // Material swaps a page's content without loading it anew, and tells so through `document$`.
  if (window.document$) window.document$.subscribe(setUpPage);
  else setUpPage();
})();
