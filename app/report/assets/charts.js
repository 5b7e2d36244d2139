"use strict";
// Each chart is a function from its rows and its width to Plotly's traces and layout.
const CHARTS = (() => {
  const style = getComputedStyle(document.body);
  const color = (name) => style.getPropertyValue(`--${name}`).trim();
  const BAR = { positive: color("positive"), negative: color("negative-bar") };
  const STANCES = ["negative", "positive"];
  const ROW_HEIGHT = 29;

  // Plotly reads a subset of HTML in every string.
  const plain = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
  const shorten = (text, length) => {
    const letters = [...text];
    return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
  };
  const hover = (name, point) =>
    `<b>${plain(name)}: ${plain(point.label)}</b><br>${plain(point.note).replace(", ", "<br>")}`;

  const layout = (rest) => ({
    font: { family: style.fontFamily, size: 13, color: color("ink") },
    margin: { l: 4, r: 4, t: 4, b: 4 },
    paper_bgcolor: "#fff",
    plot_bgcolor: "#fff",
    showlegend: false,
    dragmode: false,
    hovermode: "closest",
    hoverlabel: { bgcolor: "#fff", bordercolor: color("muted"), font: { color: color("ink") } },
    ...rest,
  });

  const nameAxis = (rows, width) => ({
    tickvals: rows.map((_, index) => index),
    ticktext: rows.map((row) => plain(shorten(row.name, Math.max(16, Math.floor(width / 22))))),
    range: [rows.length - 0.5, -0.5],
    ticklabelstandoff: 6,
    automargin: true,
    fixedrange: true,
    showgrid: false,
    zeroline: false,
  });

  const errorBars = (points, sign = 1) => {
    const above = points.map((point) => point.high - point.value);
    const below = points.map((point) => point.value - point.low);
    const [array, arrayminus] = sign > 0 ? [above, below] : [below, above];
    return { array, arrayminus, color: color("ink"), thickness: 1, width: 3 };
  };

  const clickable = (rows, points) => ({
    customdata: points.map((point) => point.figure),
    hovertext: points.map((point, index) => hover(rows[index].name, point)),
    hoverinfo: "text",
  });

  const reach = (point) => point.high ?? point.value;

  // Negative shares run left of the axis and positive ones right.
  function bars(rows, width) {
    const y = rows.map((_, index) => index);
    const traces = STANCES.flatMap((stance) => {
      const sign = stance === "positive" ? 1 : -1;
      const points = rows.map((row) => row[stance]);
      const bar = {
        type: "bar",
        orientation: "h",
        x: points.map((point) => sign * point.value),
        y,
        marker: { color: BAR[stance] },
        ...(points[0]?.high === undefined ? {} : { error_x: errorBars(points, sign) }),
        ...clickable(rows, points),
      };
      const labels = {
        type: "scatter",
        mode: "text",
        x: points.map((point) => sign * reach(point)),
        y,
        text: points.map((point) => (reach(point) ? `\u00a0${plain(point.label)}\u00a0` : "")),
        textposition: sign > 0 ? "middle right" : "middle left",
        textfont: { size: 12 },
        cliponaxis: false,
        ...clickable(rows, points),
      };
      return [bar, labels];
    });
    const [left, right] = STANCES.map((s) => Math.max(1e-6, ...rows.map((row) => reach(row[s]))));
    const room = ((left + right) * 44) / Math.max(90, width - 230);
    const xaxis = {
      range: [-left - room, right + room],
      showticklabels: false,
      showgrid: false,
      zerolinecolor: color("muted"),
      fixedrange: true,
    };
    const height = Math.max(1, rows.length) * ROW_HEIGHT + 10;
    const yaxis = nameAxis(rows, width);
    return [traces, layout({ barmode: "overlay", bargap: 0.32, height, xaxis, yaxis })];
  }

  function ratings({ rows, mean }, width) {
    const trace = {
      type: "scatter",
      mode: "markers+text",
      x: rows.map((row) => row.value),
      y: rows.map((_, index) => index),
      text: rows.map((row) => row.label),
      textposition: "top center",
      textfont: { size: 12 },
      cliponaxis: false,
      marker: { size: 11, color: color("negative") },
      error_x: { ...errorBars(rows), color: BAR.negative, thickness: 2, width: 0 },
      ...clickable(rows, rows),
    };
    const line = { color: color("muted"), width: 1, dash: "dash" };
    const atMean = { x: mean, yref: "paper", y: 1, yanchor: "bottom", xanchor: "right" };
    return [
      [trace],
      layout({
        height: rows.length * 38 + 56,
        margin: { l: 4, r: 12, t: 28, b: 26 },
        xaxis: { gridcolor: color("line"), zeroline: false, fixedrange: true },
        yaxis: nameAxis(rows, width),
        shapes: [{ type: "line", x0: mean, x1: mean, yref: "paper", y0: 0, y1: 1, line }],
        annotations: [{ ...atMean, text: `all reviews: ${mean.toFixed(1)}`, showarrow: false }],
      }),
    ];
  }

  // Periods without reviews break the line, and take one step of the axis however many they are.
  function runsOf(rows) {
    const runs = [];
    rows.forEach((row, index) => {
      if (!index || row.after_gap) runs.push([]);
      runs.at(-1).push({ ...row, x: index + runs.length });
    });
    return runs;
  }

  function trendTraces(run, stance) {
    const points = run.map((row) => row[stance]);
    const x = run.map((row) => row.x);
    const edge = run.length > 1 ? x : [x[0] - 0.15, x[0] + 0.15];
    const bound = (name) => edge.map((_, index) => (points[index] ?? points[0])[name]);
    const band = {
      x: [...edge, ...[...edge].reverse()],
      y: [...bound("high"), ...bound("low").reverse()],
      mode: "none",
      fill: "toself",
      fillcolor: `${BAR[stance]}24`,
      hoverinfo: "skip",
    };
    const line = {
      x,
      y: points.map((point) => point.value),
      mode: "lines+markers",
      cliponaxis: false,
      line: { color: color(stance), width: 2, dash: stance === "positive" ? "dot" : "solid" },
      marker: {
        size: 9,
        symbol: stance === "positive" ? "circle" : "square",
        color: run.map((row) => (row.partial ? "#fff" : color(stance))),
        line: { color: color(stance), width: 1.5 },
      },
      ...clickable(run, points),
    };
    return [band, line];
  }

  function trend(rows, width) {
    const runs = runsOf(rows);
    const step = Math.ceil(rows.length / Math.max(2, Math.floor(width / 75)));
    const ticks = runs.flat().filter((_, index) => (rows.length - 1 - index) % step === 0);
    const tick = (row) =>
      row.name.replace("week of ", "").replace(/ (\d+)$/, "<br>$1") + (row.partial ? "<br>partial" : "");
    const labels = { tickvals: ticks.map((row) => row.x), ticktext: ticks.map(tick) };
    const axis = { ticklabelstandoff: 6, automargin: true, fixedrange: true, zeroline: false };
    return [
      STANCES.flatMap((stance) => runs.flatMap((run) => trendTraces(run, stance))),
      layout({
        height: 340,
        margin: { l: 4, r: 20, t: 10, b: 4 },
        xaxis: { ...axis, ...labels, showgrid: false, tickangle: 0 },
        yaxis: { ...axis, gridcolor: color("line"), tickformat: ".1~%", rangemode: "tozero" },
      }),
    ];
  }

  return { categories: bars, aspects: bars, groups: bars, ratings, trend };
})();
