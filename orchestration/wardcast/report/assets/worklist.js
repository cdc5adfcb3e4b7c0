"use strict";

const details = JSON.parse(document.getElementById("details").textContent);
const list = document.querySelector("#worklist tbody");
const rows = [...list.rows];
const dialog = document.getElementById("patient");
const TIME_AXIS = { type: "date", hoverformat: "%-d %b, %H:%M" };

// Times are the hospital's wall clock. Treating them as UTC keeps the reader's zone out of it.
function timeAgo(minutes) {
  const asOf = Date.parse(`${details.as_of.slice(0, 19).replace(" ", "T")}Z`);
  return new Date(asOf - 60000 * minutes).toISOString().slice(0, 16);
}

function applyFilters() {
  const unit = document.getElementById("unit").value;
  const order = document.getElementById("order").value;
  const alertsOnly = document.getElementById("alerts-only").checked;
  const hasAlert = (row) => row.classList.contains("alerted");
  for (const row of rows) {
    row.hidden = (unit !== "" && row.dataset.unit !== unit) || (alertsOnly && !hasAlert(row));
  }
  list.append(...rows.sort((one, other) => one.dataset[order] - other.dataset[order]));
  const shown = rows.filter((row) => !row.hidden);
  document.getElementById("shown").textContent =
    `${shown.length} of ${rows.length} patients, ${shown.filter(hasAlert).length} with an alert`;
  document.getElementById("nobody").hidden = shown.length > 0;
}

function riskFigure({ ago, risk, alerts }, threshold) {
  const data = [
    { name: "Risk", x: ago.map(timeAgo), y: risk, mode: "lines+markers", line: { color: "#0072b2" } },
    {
      name: "Alert", x: alerts.map(timeAgo), y: alerts.map((time) => risk[ago.indexOf(time)]),
      mode: "markers", marker: { color: "#d55e00", symbol: "triangle-up", size: 14 },
    },
  ];
  const shapes = threshold === null ? [] : [{
    type: "line", xref: "paper", x0: 0, x1: 1, y0: threshold, y1: threshold, name: "Threshold",
    showlegend: true, line: { color: INK, width: 1, dash: "dash" },
  }];
  const days = [timeAgo(Math.max(...ago, 2880) + 360), timeAgo(-360)];
  const xaxis = { ...TIME_AXIS, range: days, tickformat: "%-d %b", tickangle: 0 };
  xaxis.dtick = 86400000 * Math.ceil(Math.max(...ago, 1) / 1440 / 6);
  const yaxis = { tickformat: ".2~%", range: [0, 1.15 * Math.max(...risk, threshold)] };
  return { data, layout: { xaxis, yaxis, shapes, showlegend: true, height: 220 } };
}

function vitalsFigure({ vitals, salient }) {
  const data = details.signs.filter((sign) => sign.concept in vitals).map((sign) => ({
    name: `${sign.label}, ${sign.unit}`,
    meta: sign.span,
    x: vitals[sign.concept].ago.map(timeAgo),
    y: vitals[sign.concept].tenths.map((value) => value / 10),
  }));
  const range = [timeAgo(details.minutes), timeAgo(-20)];
  const xaxis = { ...TIME_AXIS, range, tickformat: "%H:%M\n%-d %b" };
  return data.length ? { data, layout: { xaxis }, shaded: salient?.ago.map(timeAgo) ?? [] } : null;
}

function show(panel, figure, ...words) {
  const plot = panel.querySelector(".plot");
  panel.querySelector(".now").replaceChildren(...words);
  Plotly.purge(plot);
  plot.hidden = !figure;
  if (figure) draw(plot, figure);
}

function openPatient(row) {
  const patient = details.patients[row.dataset.priority];
  document.getElementById("patient-name").textContent = row.querySelector("button").textContent;
  document.getElementById("patient-place").textContent =
    `${row.cells[0].querySelector("small").textContent} · ${row.cells[1].textContent}`;
  dialog.classList.toggle("stacked", Object.keys(patient.risks).length < 2);
  dialog.showModal();
  for (const panel of dialog.querySelectorAll("[data-task]")) {
    const task = panel.dataset.task;
    const history = patient.risks[task];
    const cells = [...row.querySelectorAll(`[data-task="${task}"]`)].map((cell) => {
      const copy = Object.assign(document.createElement("span"), { className: cell.className });
      copy.append(...cell.cloneNode(true).childNodes);
      return copy;
    });
    show(panel, history && riskFigure(history, details.thresholds[task]), ...cells);
  }
  const vitals = vitalsFigure(patient);
  let note = vitals ? "" : "None is charted. Monitor readings show from the first ICU score on.";
  if (vitals && patient.salient) {
    note = "Shaded: the 8 hours that stirred the vital-sign network most at the latest score " +
      `(${patient.salient.conditions}).`;
  }
  show(document.getElementById("vitals"), vitals, note);
}

document.getElementById("filters").addEventListener("change", applyFilters);
list.addEventListener("click", (event) => openPatient(event.target.closest("tr")));
applyFilters();
