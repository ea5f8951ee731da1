let current;
whenChanged(() => {
  const now = element.querySelector("[data-current]")?.dataset.current;
  if (now === current) return;
  const isForTheLink = !current && document.querySelector(".published");
  current = now;
  remember("row", now);
  const [scroller, row] = [element.querySelector(".scroller"), element.querySelector("[aria-current=true]")];
  if (!row) return;
  scroller.scrollTop = row.offsetTop - scroller.clientHeight / 2;
  if (isForTheLink) return;
  setTimeout(() => {
    element.scrollIntoView(); // so that what Enter approves is in sight
    document.getElementById("row-confirm")?.focus({ preventScroll: true });
  }, 100);
});

document.addEventListener("keydown", (event) => {
  const row = element.querySelector("[aria-current=true]");
  if (!row?.checkVisibility() || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input, textarea, select")) return;
  if (event.repeat && event.key === "Enter") return event.preventDefault(); // a held key must not approve unseen rows
  const target = {
    j: row.nextElementSibling ?? element.querySelector(".later"),
    k: row.previousElementSibling ?? element.querySelector(".earlier"),
    c: document.getElementById("row-open"),
  }[event.key.toLowerCase()];
  target?.click();
});

// The form's first field takes the focus when the form opens.
let wasOpen = false;
new MutationObserver(() => {
  const field = document.querySelector("#row-editor input");
  const isOpen = Boolean(field?.checkVisibility());
  if (isOpen && !wasOpen) field.focus({ preventScroll: true });
  wasOpen = isOpen;
}).observe(element.closest("[role=tabpanel]"), { childList: true, subtree: true, attributeFilter: ["class"] });
