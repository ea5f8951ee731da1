whenChanged(() => remember("worksheet", element.querySelector("[data-worksheet]")?.dataset.worksheet));
element.addEventListener("click", (event) => {
  const link = event.target.closest("[data-copy]") && element.querySelector(".link");
  if (link) {
    getSelection().selectAllChildren(link);
    document.execCommand("copy"); // the newer call works only on https and on this computer
  }
  const code = event.target.closest("[data-enlarge]");
  if (code) document.fullscreenElement ? document.exitFullscreen() : code.requestFullscreen();
});
