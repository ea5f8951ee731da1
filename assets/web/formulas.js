const marksOf = (entry) => element.querySelectorAll(`.map [data-formula="${entry.dataset.formula}"]`);

const search = (query) => {
  const words = query.toLowerCase().split(/\s+/);
  for (const entry of element.querySelectorAll("details")) {
    entry.hidden = !words.every((word) => entry.dataset.words.toLowerCase().includes(word));
    for (const mark of marksOf(entry)) mark.classList.toggle("faded", entry.hidden);
  }
  element.querySelector(".found").textContent = element.querySelectorAll("details:not([hidden])").length;
};
element.addEventListener("input", (event) => search(event.target.value));

element.addEventListener("toggle", ({ target }) => {
  for (const mark of marksOf(target)) mark.classList.toggle("lit", target.open);
}, true);

element.addEventListener("click", (event) => {
  const formula = event.target.closest(".map [data-formula]")?.dataset.formula;
  const entry = formula && element.querySelector(`details[data-formula="${formula}"]`);
  if (!entry) return;
  if (entry.hidden) search((element.querySelector("input").value = ""));
  for (const other of element.querySelectorAll("details")) other.open = other === entry;
  entry.scrollIntoView({ block: "nearest" });
  entry.querySelector("summary").focus({ preventScroll: true });
});
