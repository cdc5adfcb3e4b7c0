"use strict";

const INK = "#1c2733";
const AXIS = {
  automargin: true, gridcolor: "#e6eaee", linecolor: "#9aa5b1", showline: true, ticks: "outside",
  tickcolor: "#9aa5b1", zeroline: false, zerolinecolor: "#6b7785", fixedrange: true,
  title: { standoff: 8, font: { size: 13 } },
};
const STYLE = {
  font: { family: getComputedStyle(document.body).fontFamily, size: 13, color: INK },
  margin: { l: 12, r: 14, t: 12, b: 12 },
  legend: { orientation: "h", x: 0, y: 1.01, yanchor: "bottom", traceorder: "normal" },
  hoverlabel: { namelength: -1 },
  xaxis: AXIS,
  yaxis: AXIS,
};

// Plotly reads tags in labels, and labels come from the hospital's data.
function asText(value) {
  if (typeof value === "string") return value.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  if (Array.isArray(value)) return value.map(asText);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asText(item)]));
}

// Each trace in a named strip of its own, which spans at least the values in its `meta`.
function asStrips({ data, layout, shaded }) {
  const count = data.length;
  const stacked = {
    ...layout, height: 40 + 78 * count, showlegend: false, annotations: [], shapes: [],
    xaxis: { ...layout.xaxis, anchor: "free", position: 0 },
  };
  const traces = data.map((trace, place) => {
    const suffix = place ? place + 1 : "";
    const [bottom, top] = [1 - (place + 1) / count, 1 - (place + 0.3) / count];
    stacked[`yaxis${suffix}`] = {
      domain: [bottom, top], nticks: 4, tickfont: { size: 11 },
      autorangeoptions: { include: trace.meta },
    };
    stacked.annotations.push({
      text: trace.name, xref: "paper", x: 0, xanchor: "left", yref: "paper", y: top,
      yanchor: "bottom", showarrow: false, font: { size: 12 },
    });
    if (shaded.length) {
      stacked.shapes.push({
        type: "rect", x0: shaded[0], x1: shaded[1], yref: "paper", y0: bottom, y1: top,
        fillcolor: "#e69f0038", line: { width: 0 }, layer: "below",
      });
    }
    return {
      mode: "lines+markers", marker: { size: 3 }, line: { color: "#0072b2", width: 1.5 },
      ...trace, yaxis: `y${suffix}`,
    };
  });
  return { data: traces, layout: stacked };
}

async function draw(element, figure) {
  const { data, layout } = asText(figure.shaded ? asStrips(figure) : figure);
  element.style.height = `${layout.height}px`;
  const config = { displayModeBar: false, responsive: true };
  await Plotly.newPlot(element, data, { ...layout, template: { layout: STYLE } }, config);
  // With a view box, the printer can scale a chart to the paper without drawing it again.
  const allowScaling = () => {
    for (const svg of element.querySelectorAll(".main-svg")) {
      const [width, height] = [svg.getAttribute("width"), svg.getAttribute("height")];
      svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
      element.style.setProperty("--shape", `${width} / ${height}`);
    }
  };
  allowScaling();
  element.on("plotly_afterplot", allowScaling);
}

// The evidence folder may travel alone, so it leads back only for a reader who came from the ward.
function linkToWorklist() {
  for (const link of document.querySelectorAll("nav a")) link.search = "?ward";
  const link = Object.assign(document.createElement("a"), { href: "../index.html" });
  link.textContent = "Worklist";
  document.querySelector("header nav").prepend(link);
}

function warnIfOld(notice) {
  const hours = Math.floor((Date.now() - Number(notice.dataset.asOf)) / 3600000);
  const age = hours < 48 ? `${hours} hours` : `${Math.floor(hours / 24)} days`;
  notice.textContent = `This data is ${age} old. Its risks are not current.`;
  notice.hidden = !(hours >= 24);
}

if (location.search === "?ward") linkToWorklist();
const ageNotice = document.getElementById("age");
if (ageNotice) {
  warnIfOld(ageNotice);
  // A ward's screen may stay open for days.
  setInterval(warnIfOld, 60000, ageNotice);
}
for (const element of document.querySelectorAll("[data-figure]")) {
  draw(element, JSON.parse(element.dataset.figure));
}
