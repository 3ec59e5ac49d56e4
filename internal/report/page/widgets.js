// The pieces that every section is built from. Data only ever becomes text nodes, never markup.

const data = JSON.parse(document.getElementById("data").textContent, (_, value) => value ?? undefined);

/** Makes an element: h("p.muted", {id: "x"}, "text", child). Children that are not there are skipped. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const drawn = ["svg", "circle", "text"].includes(tag);
  const node = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  node.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
      else node.setAttribute(name, value);
    }
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

const number = (n) => Math.round(n).toLocaleString("en");
const plural = (n, noun, many = `${noun}s`) => `${number(n)} ${n === 1 ? noun : many}`;
const percent = (share) => `${(100 * share).toFixed(share > 0 && share < 0.01 ? 1 : 0)}%`;
const signed = (n) => `${n <= -0.005 ? "−" : "+"}${Math.abs(n).toFixed(2)}`;
const sentence = (...facts) => facts.filter(Boolean).join(" · ");
const monthName = (month) =>
  new Date(`${month}-01T00:00Z`).toLocaleDateString("en", { month: "short", year: "numeric", timeZone: "UTC" });

const aspectName = (name) => (name === "ItemTok" ? "the item overall" : name);
const aspectIn = (scope, name) => scope.aspects?.find((aspect) => aspect.name === name);
const itemById = (id) => data.items?.find((item) => item.id === id);

/** The share of praise among the mentions that take a side. */
const approval = (positive, negative) => positive / Math.max(1, positive + negative);
const approvalOf = (aspect) => approval(aspect.praise.mentions, aspect.complaint.mentions);

/** Where the reader is, kept in the address so that Back works and a view can be linked to. */
const place = () => new URLSearchParams(location.hash.slice(1));

function address(changes) {
  const next = new URLSearchParams({ ...(place().has("in") && { in: place().get("in") }), ...changes });
  if (!next.get("in")) next.delete("in");
  return `#${next.size ? next : "-"}`; // a bare "#" would scroll to the top
}

function aspectLink(name) {
  return aspectIn(data.corpus, name) ? h("a", { href: address({ aspect: name }) }, aspectName(name)) : aspectName(name);
}

function itemLink({ id, name }) {
  return itemById(id) ? h("a", { href: address({ item: id }) }, name) : name;
}

const card = (title, ...content) => h("div.card", h("h3", title), content);
const note = (...content) => h("p.muted.small", content);

/** A bar of [tone, share] segments. Its figures always stand beside it in words. */
function bar(...segments) {
  const parts = segments.filter(([, share]) => share > 0);
  return h("div.bar", { "aria-hidden": true }, parts.map(([tone, share]) => h(`span.${tone}`, { style: `width: ${100 * share}%` })));
}

function balance(positive, negative) {
  const total = Math.max(1, positive + negative);
  return bar(["praise", positive / total], ["complaint", negative / total]);
}

function quoteWords(quote) {
  return quote.parts?.map(({ t: text, r: role, a: attention }) => {
    if (attention) return h("mark.attention", { style: `--attention: ${attention}` }, text);
    return role ? h(`mark.${role}`, text) : text;
  });
}

const shortQuote = (quote, lead) => quote && h("blockquote.muted", lead && `${lead}: `, "“", quoteWords(quote), "”");

function quoteList(quotes = []) {
  const source = (q) => sentence(q.rating && `${+q.rating.toFixed(1)} ★`, q.item, q.month && monthName(q.month));
  return h("ul.quotes", quotes.map((q) => h("li", h("blockquote", quoteWords(q)), h("cite", source(q)))));
}

function chips(counts = []) {
  return h("ul.chips", counts.map(({ name, count }) => h("li", name, " ", h("span.muted", number(count)))));
}

/** A table. A column has a title, a cell(row), maybe classes, and maybe a header of its own. */
function table(columns, rows) {
  return h("table",
    h("thead", h("tr", columns.map((c) => c.header ?? h(`th${c.classes ?? ""}`, { scope: "col" }, c.title)))),
    h("tbody", tableRows(columns, rows)));
}

function tableRows(columns, rows) {
  return rows.map((row) => h("tr", columns.map((c) => h(`td${c.classes ?? ""}`, c.cell(row)))));
}

/** A table that can be searched by words(row), and sorted by the columns that have a key(row). */
function browser({ label, columns, rows, words }) {
  const page = 12;
  let shown = page;
  let sorted = rows;
  const search = h("input", { type: "search", placeholder: label, "aria-label": label, oninput: () => show(page) });
  const status = h("span.muted.small", { role: "status" });
  const more = h("button", { onclick: () => show(shown + 4 * page) }, "Show more");
  const headed = columns.map((c) => ({
    ...c,
    header: c.key && h(`th${c.classes ?? ""}`, { scope: "col" }, h("button", { onclick: (e) => sortBy(c, e.target.parentNode) }, c.title)),
  }));
  const view = table(headed, []);

  function sortBy(column, header) {
    const sign = header.ariaSort === "descending" ? 1 : -1;
    for (const other of view.querySelectorAll("th")) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    sorted = rows.toSorted((a, b) => sign * (column.key(a) - column.key(b)));
    show(shown);
  }

  function show(count) {
    const terms = search.value.toLowerCase().split(/\s+/);
    const found = sorted.filter((row) => terms.every((term) => words(row).toLowerCase().includes(term)));
    shown = count;
    view.tBodies[0].replaceChildren(...tableRows(columns, found.slice(0, shown)));
    more.hidden = found.length <= shown;
    status.textContent = found.length ? `${Math.min(shown, found.length)} of ${number(found.length)}` : "Nothing matches";
  }

  show(page);
  return h("div.card", search, view, h("div.spread", status, more));
}
