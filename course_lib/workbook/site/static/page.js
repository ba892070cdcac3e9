// Fit wide formulas to the page, and prepare it for printing.

// Note each formula's width in ems, from which the style sheets shrink those that would not fit.
addEventListener("load", async () => {
  await window.MathJax?.startup?.promise;
  await document.fonts.ready;
  const formulas = [...document.querySelectorAll(".bd-article .math:has(> mjx-container)")];
  const ems = formulas.map((formula) => {
    const tagged = formula.querySelector("mjx-container[width=full]");
    const shown = formula.querySelector("mjx-math");
    const width = tagged ? parseFloat(getComputedStyle(tagged).minWidth) : shown.offsetWidth;
    return width / parseFloat(getComputedStyle(formula).fontSize);
  });
  formulas.forEach((formula, i) => {
    if (ems[i] < 12) return;
    formula.classList.add("mw-wide");
    formula.style.setProperty("--ems", ems[i].toFixed(2));
  });
  document.documentElement.classList.add("mw-fitted");
});

// Paper is white, and it cannot unfold. So what the reader has left folded is printed at the end.
(() => {
  const root = document.documentElement;
  let theme;
  addEventListener("beforeprint", () => {
    if (theme) return;
    [theme, root.dataset.theme] = [root.dataset.theme, "light"];
    const folded = [...document.querySelectorAll(".bd-article details:not([open], details *)")];
    if (!folded.length) return;
    const end = Object.assign(document.createElement("section"), { className: "mw-unfolded" });
    end.innerHTML = "<h2>Notes and answers</h2>";
    folded.forEach((details, i) => {
      const summary = details.querySelector("summary");
      if (summary) summary.dataset.printed = `: see note ${i + 1}, at the end.`;
      const copy = end.appendChild(details.cloneNode(true));
      for (const part of [copy, ...copy.querySelectorAll("details")]) part.open = true;
      copy.querySelector("summary")?.prepend(`Note ${i + 1}. `);
    });
    document.querySelector(".bd-article").append(end);
  });
  addEventListener("afterprint", () => {
    if (theme) root.dataset.theme = theme;
    theme = undefined;
    document.querySelector(".mw-unfolded")?.remove();
  });
})();
