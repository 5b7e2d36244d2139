"use strict";
// Draws the charts and opens the reviews behind a figure. Reviews only ever become text nodes.
(() => {
  const byId = (id) => document.getElementById(id);
  const { charts, figures, quotes } = JSON.parse(byId("data").textContent);
  const dialog = byId("evidence");

  function element(tag, className, ...children) {
    const node = Object.assign(document.createElement(tag), { className });
    node.append(...children);
    return node;
  }

  function blockquote({ pieces, about }) {
    const marked = pieces.map(([text, roles]) => (roles ? element("mark", roles, text) : text));
    return element("blockquote", "", ...marked, element("small", "", about));
  }

  function showEvidence(number) {
    const figure = figures[number];
    if (!figure) return;
    const shown = figure.quotes.length;
    dialog.className = figure.stance;
    byId("evidence-title").textContent = figure.title;
    byId("evidence-count").replaceChildren(element("strong", "", figure.share), ` · ${figure.count}`);
    byId("evidence-words").replaceChildren(...figure.words.map((word) => element("li", "", word)));
    byId("evidence-sample").textContent =
      shown === figure.reviews ? "Each of them is quoted." : `A random sample of ${shown}.`;
    byId("evidence-quotes").replaceChildren(...figure.quotes.map((n) => blockquote(quotes[n])));
    dialog.showModal();
    dialog.scrollTop = 0;
  }

  const chooser = (name) => document.querySelector(`select[data-chart="${name}"]`);

  function draw(name) {
    const target = byId(`${name}-chart`);
    const rows = chooser(name) ? charts[name][chooser(name).selectedIndex] : charts[name];
    const [traces, layout] = CHARTS[name](rows, target.clientWidth);
    Plotly.react(target, traces, { ...layout, width: target.clientWidth }, { displayModeBar: false });
  }

  function showAspectsOf(row) {
    chooser("aspects").selectedIndex = charts.categories[row].rank;
    draw("aspects");
  }

  const drawn = Object.keys(CHARTS).filter((name) => byId(`${name}-chart`));
  for (const name of drawn) {
    draw(name);
    chooser(name)?.addEventListener("change", () => draw(name));
    byId(`${name}-chart`).on("plotly_click", ({ points: [point] }) => {
      if (name === "categories") showAspectsOf(point.y);
      showEvidence(point.customdata);
    });
  }

  let width = document.body.clientWidth;
  addEventListener("resize", () => {
    if (width !== document.body.clientWidth) drawn.forEach(draw);
    width = document.body.clientWidth;
  });
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-figure]");
    if (button) showEvidence(button.dataset.figure);
  });
  dialog.addEventListener("pointerdown", ({ target }) => target === dialog && dialog.close());
})();
