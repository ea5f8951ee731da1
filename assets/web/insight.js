new MutationObserver(() => element.querySelector(".insight")?.scrollIntoView({ block: "nearest" }))
  .observe(element, { childList: true, subtree: true });
