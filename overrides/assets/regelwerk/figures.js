/* Stepping through a scene, and following one proposal's arrows. Every picture is complete without this. */
(() => {
  "use strict";

  const WHOLE = null;
  const prepared = new WeakSet();

  function make(tag, attributes, ...children) {
    const element = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  function setOrRemove(element, name, value) {
    if (value) element.setAttribute(name, value);
    else element.removeAttribute(name);
  }

  /* The rows of the next table in the page, if it has one for each step below its header. */
  function stepRows(figure, count) {
    const follows = (table) => figure.compareDocumentPosition(table) & Node.DOCUMENT_POSITION_FOLLOWING;
    const rows = [...([...document.querySelectorAll("table")].find(follows)?.querySelectorAll("tr:not(.rw-removed)") ?? [])].slice(1);
    return rows.length === count ? rows : [];
  }

  function drawStep(figure, step) {
    for (const bar of figure.querySelectorAll(".rw-bar")) {
      const own = Number(bar.dataset.step);
      setOrRemove(bar, "data-when", step !== WHOLE && (own < step ? "earlier" : own > step ? "later" : "now"));
    }
    for (const stop of figure.querySelectorAll(".rw-stop")) {
      const isNow = Number(stop.dataset.from) <= step && step < Number(stop.dataset.until ?? Infinity);
      setOrRemove(stop, "data-when", step !== WHOLE && (isNow ? "now" : "other"));
    }
  }

  function addStepper(figure) {
    const words = JSON.parse(figure.dataset.control);
    const last = words.steps.length - 1;
    if (!last) return;
    const rows = stepRows(figure, last);
    const [back, next, all] = [words.back, words.next, words.all].map((word) => make("button", { type: "button" }, word));
    const slider = make("input", { type: "range", min: 0, max: last, "aria-label": words.slider });
    const told = make("p", { role: "status" });
    const buttons = make("div", {}, back, next, slider, all);
    const stepper = make("div", { class: "rw-stepper", role: "group", "aria-label": words.control }, buttons, told);
    let step = WHOLE;

    function show(wanted) {
      step = wanted === WHOLE ? WHOLE : Math.max(0, Math.min(last, wanted));
      drawStep(figure, step);
      rows.forEach((row, index) => setOrRemove(row, "aria-current", index + 1 === step && "step"));
      const [deed, ...rest] = (step === WHOLE ? words.whole : words.steps[step]).split(/(?=\n)/);
      told.replaceChildren(step ? make("b", {}, deed) : deed, ...rest);
      slider.value = step ?? last;
      /* A button that is really disabled would drop the keyboard's focus. */
      back.setAttribute("aria-disabled", step === 0);
      next.setAttribute("aria-disabled", step === last);
      all.setAttribute("aria-disabled", step === WHOLE);
    }

    const goBack = () => show(step === WHOLE ? last : step - 1);
    const goOn = () => show(step === WHOLE ? 0 : step + 1);
    const keys = { ArrowLeft: goBack, ArrowRight: goOn, Home: () => show(0), End: () => show(last), Escape: () => show(WHOLE) };

    back.addEventListener("click", goBack);
    next.addEventListener("click", goOn);
    all.addEventListener("click", () => show(WHOLE));
    slider.addEventListener("input", () => show(slider.valueAsNumber));
    stepper.addEventListener("keydown", (event) => {
      if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      keys[event.key]();
    });
    figure.addEventListener("click", (event) => {
      const bar = event.target.closest(".rw-bar");
      if (bar) show(Number(bar.dataset.step));
    });
    rows.forEach((row, index) => {
      row.classList.add("rw-step");
      row.addEventListener("click", () => show(index + 1));
    });
    show(WHOLE);
    figure.append(stepper);
  }

  function followArrows(figure) {
    function pickOut(target) {
      const id = target?.closest?.("[data-proposal]")?.dataset.proposal;
      for (const arrow of figure.querySelectorAll(".rw-need")) {
        arrow.classList.toggle("rw-aside", Boolean(id) && arrow.dataset.from !== id && arrow.dataset.to !== id);
      }
    }
    for (const type of ["pointerover", "focusin"]) figure.addEventListener(type, (event) => pickOut(event.target));
    for (const type of ["pointerleave", "focusout"]) figure.addEventListener(type, () => pickOut(null));
  }

  function prepare() {
    for (const figure of document.querySelectorAll(".rw-figure[data-control], .rw-dependencies")) {
      if (prepared.has(figure)) continue;
      prepared.add(figure);
      (figure.dataset.control ? addStepper : followArrows)(figure);
    }
  }

  /* Material announces each page in `document$`, also those that instant navigation swaps in. */
  function start() {
    prepare();
    window.document$?.subscribe(prepare);
  }

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
