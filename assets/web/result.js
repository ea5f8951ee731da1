// Pointing at a step, a node or a number, or focusing it, lights up the parts that belong with it.
const light = (target) => {
  const keys = target?.closest?.("[data-lights]")?.dataset.lights.split(" ") ?? [];
  for (const part of element.querySelectorAll("[data-key]")) {
    part.classList.toggle("lit", keys.includes(part.dataset.key));
  }
};
for (const name of ["pointerover", "focusin"]) element.addEventListener(name, (event) => light(event.target));
for (const name of ["mouseleave", "focusout"]) element.addEventListener(name, () => light(null));

element.addEventListener("click", (event) => {
  const button = event.target.closest("[data-reading]");
  const step = event.target.closest(".tree :is(.step, .inherited)");
  const quantity = event.target.closest("[data-key^=q]");
  const why = event.target.closest("[data-why]");
  if (why) trigger("click", { part: "why", index: Number(why.dataset.why) });
  else if (button) trigger("click", { part: "reading", index: Number(button.dataset.reading) });
  else if (step) trigger("click", { part: "step", index: Number(step.dataset.key.slice(1)) - 1 });
  else if (quantity) trigger("click", { part: "quantity", index: Number(quantity.dataset.key.slice(1)) });
});
