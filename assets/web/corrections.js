element.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-event]");
  if (button) trigger(button.dataset.event, { part: button.dataset.part, id: button.dataset.id });
});
