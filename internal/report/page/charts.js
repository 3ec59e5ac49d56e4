// Line charts by Chart.js, in the page's colours.

/** Canvases know nothing of CSS variables, so a colour is looked up each time it is drawn. */
function colour(name) {
  const probe = document.body.appendChild(h("span", { style: `color: var(--${name})` }));
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

/** series are {label, tone, data}; x and y are the axes' options, with a title each. */
function lineChart({ description, labels, series, x, y, tooltip }) {
  const canvas = h("canvas", { role: "img", "aria-label": description });
  const axis = ({ title, ticks, ...options }) => ({
    title: { display: Boolean(title), text: title, color: () => colour("muted") },
    ticks: { maxTicksLimit: 7, maxRotation: 0, autoSkipPadding: 16, color: () => colour("muted"), ...ticks },
    grid: { color: () => colour("line") },
    border: { display: false },
    ...options,
  });
  const datasets = series.map(({ tone, ...rest }) => ({
    borderColor: () => colour(tone), backgroundColor: () => colour(tone), borderWidth: 2,
    pointRadius: rest.data.length > 40 ? 0 : 2, spanGaps: true, ...rest,
  }));
  const legend = { display: series.length > 1, align: "end", labels: { boxWidth: 10, boxHeight: 10, color: () => colour("ink") } };
  const options = {
    animation: false, maintainAspectRatio: false, locale: "en",
    interaction: { mode: "index", intersect: false },
    scales: { x: axis({ grid: { display: false }, ...x }), y: axis(y) },
    plugins: { legend, tooltip: { callbacks: { label: tooltip } } },
  };
  canvas.draw = () => new Chart(canvas, { type: "line", data: { labels, datasets }, options });
  return h("div.chart", canvas);
}

const charts = () => Object.values(Chart.instances);

/** Draws the charts that have joined the page, and drops those that have left it. */
function syncCharts() {
  for (const chart of charts()) if (!chart.canvas.isConnected) chart.destroy();
  for (const canvas of document.querySelectorAll("canvas")) if (!Chart.getChart(canvas)) canvas.draw();
}

/** Turns counts of some reviews by month into shares of all. It returns nothing where too few have dates. */
function timeline(monthly = []) {
  const { months = [] } = source.about;
  const all = months.map((_, i) => monthly[i] ?? 0);
  const sum = (counts) => counts.reduce((a, b) => a + b, 0);
  // A share of a handful of reviews is noise: join months, and leave out points that still have too few.
  const enough = Math.max(5, Math.min(30, sum(all) / 40));
  const first = Math.max(0, all.findIndex((n) => n >= enough / 3));
  const span = months.length - first;
  const typical = all.slice(first).sort((a, b) => a - b)[span >> 1];
  const step = [1, 3, 6].find((n) => (typical * n >= 1.5 * enough && span <= 48 * n) || span <= 8 * n) ?? 12;
  const ends = months.map((_, i) => i + 1).filter((end) => end > first && (months.length - end) % step === 0);
  const sums = (counts = []) => ends.map((end) => sum(counts.slice(Math.max(0, end - step), end)));
  const reviews = sums(all);
  if (reviews.filter((n) => n >= enough).length < 2) return undefined;
  return {
    step,
    labels: ends.map((end) => monthName(months[end - 1])),
    shares: (counts) => sums(counts).map((n, i) => (reviews[i] >= enough ? n / reviews[i] : null)),
    tooltip: (point) => `${point.dataset.label}: ${percent(point.raw)} of ${plural(reviews[point.dataIndex], "review")}`,
  };
}

const shareAxis = (title) => ({ title, beginAtZero: true, ticks: { maxTicksLimit: 5, format: { style: "percent", minimumFractionDigits: 0, maximumFractionDigits: 1 } } });

/** Some findings' shares of a scope's reviews, over time. */
function trendChart(scope, findings) {
  const time = timeline(scope.monthly);
  const series = findings.filter((f) => f.monthly).map((f) => ({ label: f.type === "theme" ? f.name : sides[f.kind], tone: toneOf(f), data: time?.shares(f.monthly) }));
  return time && series.length && card("Trend",
    lineChart({ ...time, description: `Share of reviews on ${findings[0].name}, over time`, series, y: shareAxis("Share of reviews") }),
    time.step > 1 && note(`Each point covers the ${time.step} months up to its date.`));
}

/** How the share that a change speaks of has run. */
function changeChart(change) {
  const time = timeline(change.monthly_of);
  return time && h("div.low", lineChart({
    ...time,
    description: `Share of reviews on ${change.name}, over time`,
    series: [{ label: change.name, tone: toneOf(change), data: time.shares(change.monthly) }],
    y: shareAxis(),
  }));
}
