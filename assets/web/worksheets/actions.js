element.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (!button || (button.dataset.confirm && !confirm(button.dataset.confirm))) return;
  const worksheet = button.closest("[data-worksheet]").dataset.worksheet;
  const row = button.dataset.row ?? document.querySelector("[data-current]")?.dataset.current ?? "";
  trigger("click", { action: button.dataset.action, worksheet, row: button.dataset.action === "mend" ? "" : row });
});

// The address names what is open, so that a reload comes back to it.
const remember = (name, value) => {
  const address = new URL(location);
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  history.replaceState(history.state, "", address);
};
const whenChanged = (react) => {
  new MutationObserver(react).observe(element, { childList: true, subtree: true, attributes: true });
  if (element.querySelector("[data-worksheet]")) react();
};
