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
  if (button) trigger("click", { reading: Number(button.dataset.reading) });
});
