// Not a module, so that it runs before the page is first drawn.
// The choice is a cookie because other storage goes by the port, which changes at each launch.
{
  const root = document.documentElement;
  const kept = document.cookie.match(/\bcobsmith-theme=(light|dark)/);
  if (kept) root.dataset.theme = kept[1];

  addEventListener("click", ({ target }) => {
    if (!target.closest("[data-theme-switch]")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    document.cookie = `cobsmith-theme=${root.dataset.theme}; Path=/; Max-Age=31536000; SameSite=Strict`;
  });
}
