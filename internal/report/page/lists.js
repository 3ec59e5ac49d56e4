// Tables. A column has a title and a cell(row). It may have classes, a value(row) for CSV, and a name to sort by.

function table(columns, rows) {
  const shown = columns.filter(Boolean);
  return h("div.scrolls", h("table",
    h("thead", h("tr", shown.map((c) => c.header ?? h(`th${c.classes ?? ""}`, { scope: "col" }, c.title)))),
    h("tbody", tableRows(shown, rows))));
}

function tableRows(columns, rows) {
  return rows.map((row) => h("tr", columns.map((c) => h(`td${c.classes ?? ""}`, c.cell(row)))));
}

function csvRows(columns, rows) {
  const titled = columns.filter((c) => c?.title);
  return [titled.map((c) => c.title), ...rows.map((row) => titled.map((c) => (c.value ? c.value(row) : h("td", c.cell(row)).textContent)))];
}

function tableCard(title, columns, rows, ...notes) {
  return rows?.length && h("div.card",
    h("div.spread", h("h3", title), csvButton(title, () => csvRows(columns, rows))), table(columns, rows), notes);
}

/** A column of figures. Where value(row) is undefined it shows a dash. */
function figures(title, value, { format = number, classes = "", sort, to } = {}) {
  const cell = (row) => (value(row) === undefined ? "–" : (to?.(row, format(value(row))) ?? format(value(row))));
  return { title, classes: `.number${classes}`, value, sort, cell };
}

/** Answers a browser from rows that are all at hand. sort is a column's name, after "-" for the highest first. */
function pick(rows, words, columns, { find, sort, limit }) {
  const terms = find.toLowerCase().split(/\s+/);
  const found = rows.filter((row) => terms.every((term) => words(row).toLowerCase().includes(term)));
  const column = columns.find((c) => c?.sort && c.sort === sort.replace("-", ""));
  if (column) found.sort((a, b) => (sort.startsWith("-") ? -1 : 1) * (column.value(a) - column.value(b)) || (column.value(a) === undefined) - (column.value(b) === undefined));
  return { total: found.length, rows: found.slice(0, limit) };
}

/** A table that can be searched and sorted. load({find, sort, limit}, columns) gives {total, rows}. */
function browser({ id, label, columns: all, load }) {
  const [page, most] = [12, 1000];
  const columns = all.filter(Boolean);
  const state = () => {
    const [find, sort, rows] = ["find", "sort", "rows"].map((key) => place().get(`${id}.${key}`) ?? "");
    return { find, sort, limit: Math.min(most, Math.max(page, parseInt(rows, 10) || 0)) };
  };
  let asked;
  let shown = [];
  // A search is one step, however many letters it has.
  const type = () => go(address({ [`${id}.find`]: search.value, [`${id}.rows`]: "" }), Boolean(state().find && search.value));
  const sortBy = ({ sort }) => go(address({ [`${id}.sort`]: state().sort === `-${sort}` ? sort : `-${sort}` }));
  const search = h("input", { type: "search", placeholder: label, "aria-label": label, oninput: type });
  const status = h("span.muted.small", { role: "status" });
  const more = h("button", { onclick: () => go(address({ [`${id}.rows`]: state().limit + 4 * page })) }, "Show more");
  const headers = columns.map((c) => c.sort && h(`th${c.classes}`, { scope: "col" }, h("button", { onclick: () => sortBy(c) }, c.title)));
  const view = table(columns.map((c, i) => ({ ...c, header: headers[i] })), []);

  async function follow() {
    const wanted = state();
    const key = JSON.stringify(wanted);
    if (key === asked) return;
    asked = key;
    if (search.value !== wanted.find) search.value = wanted.find;
    const { total, rows } = await load(wanted, columns);
    if (key !== asked) return;
    for (const [i, { sort }] of columns.entries()) if (sort) headers[i].ariaSort = { [sort]: "ascending", [`-${sort}`]: "descending" }[wanted.sort] ?? null;
    shown = rows;
    view.querySelector("tbody").replaceChildren(...tableRows(columns, rows));
    more.hidden = rows.length >= Math.min(total, most);
    status.textContent = total ? `${number(rows.length)} of ${number(total)}` : "Nothing matches";
  }

  return Object.assign(
    h("div.card.browser", h("div.spread", search, csvButton(id, () => csvRows(columns, shown))), view, h("div.spread", status, more)),
    { follow: () => waitFor(follow, status) });
}
