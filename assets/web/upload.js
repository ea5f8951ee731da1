const send = async (file, { route, mostBytes }) => {
  // One byte past the limit is refused as surely as a whole video, and sooner.
  const body = file.slice(0, Number(mostBytes) + 1);
  const response = await fetch(`${route}?${new URLSearchParams({ name: file.name })}`, { method: "POST", body });
  return response.status === 401 ? null : { ...(await response.json()), ok: response.ok };
};

element.addEventListener("click", (event) => {
  if (event.target.matches("button:not([aria-disabled])")) element.querySelector("input").click();
});

element.addEventListener("change", async ({ target: chooser }) => {
  if (!chooser.files.length) return;
  const button = element.querySelector("button");
  const label = button.textContent;
  // A button that is really disabled loses the keyboard's focus.
  Object.assign(button, { ariaDisabled: "true", textContent: button.dataset.reading });
  const answer = await send(chooser.files[0], chooser.dataset).catch(() => null);
  Object.assign(button, { ariaDisabled: null, textContent: label });
  chooser.value = ""; // so that the same file, once mended, can be chosen again
  trigger(answer?.ok ? "upload" : "stop", { message: "", ...answer });
});
