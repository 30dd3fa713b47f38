/* Sorting and filtering a long list. Every list is complete without this. */
(() => {
  "use strict";

  const folded = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/ß/g, "ss").replace(/([aou])e/g, "$1");

  /* The build knows what each cell is worth, units and fractions included, and gives its rank in its column. */
  function makeSortable(table, ranks) {
    const body = table.tBodies[0];
    const rows = [...body.querySelectorAll(":scope > :not(.rw-removed)")].map((row, index) => ({ row, index }));
    const heads = [...table.tHead.rows[0].cells];
    heads.forEach((head, column) => {
      const button = Object.assign(document.createElement("button"), { type: "button", className: "rw-sort" });
      button.append(...head.childNodes);
      head.append(button);
      button.addEventListener("click", () => {
        const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
        heads.forEach((other) => other.removeAttribute("aria-sort"));
        head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
        const isEmpty = ({ row }) => !row.cells[column].textContent.trim();
        const order = (a, b) => isEmpty(a) - isEmpty(b) || sign * (ranks[a.index][column] - ranks[b.index][column]);
        body.append(...[...rows].sort(order).map(({ row }) => row));
      });
    });
  }

  function setUp(data) {
    const [list, words] = [data.parentElement, JSON.parse(data.dataset.list)];
    data.remove();
    list.querySelectorAll("table").forEach((table, index) => makeSortable(table, words.ranks[index]));
    const field = Object.assign(document.createElement("input"), { type: "search", placeholder: words.filter });
    field.setAttribute("aria-label", words.filter);
    const told = document.createElement("output");
    const bar = Object.assign(document.createElement("p"), { className: "rw-list-filter" });
    bar.append(field, told);
    list.prepend(bar);
    const groups = [...list.querySelectorAll("tbody, ul")].map((holder) => {
      const block = [...list.children].find((child) => child.contains(holder));
      const heading = words.grouped ? block.previousElementSibling : null;
      const text = (entry) => folded([heading, ...(entry.cells ?? [entry])].map((one) => one?.textContent).join(" "));
      return { block, heading, entries: [...holder.children].map((entry) => ({ entry, text: text(entry) })) };
    });
    field.addEventListener("input", () => {
      const wanted = folded(field.value).split(/\s+/);
      let [shown, total] = [0, 0];
      for (const { block, heading, entries } of groups) {
        for (const { entry, text } of entries) entry.hidden = !wanted.every((word) => text.includes(word));
        const left = entries.filter(({ entry }) => !entry.hidden).length;
        for (const part of [block, heading]) part?.toggleAttribute("hidden", !left);
        [shown, total] = [shown + left, total + entries.length];
      }
      told.textContent = shown < total ? words.count.replace("{shown}", shown).replace("{total}", total) : "";
    });
  }

  const setUpPage = () => document.querySelectorAll(".rw-list > [data-list]").forEach(setUp);
  if (window.document$) window.document$.subscribe(setUpPage);
  else setUpPage();
})();
