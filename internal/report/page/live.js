// The explorer's source of data: the API, which docs/explorer.md describes. offline.js has the report's.

const pageSize = 20;
const sourceError = (message) => Object.assign(new Error(message), { name: "SourceError" });

async function request(path, options) {
  const token = sessionStorage.getItem("token");
  const response = await fetch(`api/${path}`, { ...options, headers: token ? { Authorization: `Bearer ${token}` } : {} })
    .catch(() => Promise.reject(sourceError("The server does not answer. Is “aspectmill serve” still running?")));
  const run = response.headers.get("Aspectmill-Run");
  if (run && source.about && run !== source.about.run) location.reload(); // the address keeps the view
  if (response.status === 401) askForToken();
  if (!response.ok) throw sourceError(response.status === 401 ? "This server needs its token." : (await response.json()).error);
  return response.text();
}

function askForToken() {
  const field = h("input", { type: "password", required: true, pattern: "[ -~]+", autocomplete: "current-password" });
  const submit = (event) => {
    event.preventDefault();
    sessionStorage.setItem("token", field.value);
    begin();
  };
  document.getElementById("tools").replaceChildren(h("form.row", { onsubmit: submit }, h("label", "Token", field), h("button", "Open")));
}

/** Asks under the filters in the address, unless a parameter overrides one. */
async function ask(path, params = {}) {
  const { only, ...others } = Object.fromEntries(filters());
  const given = Object.entries({ ...others, item: only }).concat(Object.entries(params)).filter(([, value]) => value);
  return parseJSON(await request(`${path}?${new URLSearchParams(Object.fromEntries(given))}`));
}

const topicParams = ({ theme, aspect, category, kind, item }) => ({ theme, aspect, category, kind, item });
const pageOf = (view) => Math.max(0, parseInt(view.page, 10) || 0);
const paging = (view) => ({ limit: pageSize, offset: pageOf(view) * pageSize });

/** The dates of a change's reviews, within the filter's own. */
function changeDates({ since, rose }) {
  if (!since) return {};
  const dayBefore = new Date(Date.parse(since) - 1).toISOString().slice(0, 10);
  return rose ? { from: [since, place().get("from") ?? since].sort()[1] } : { to: [dayBefore, place().get("to") ?? dayBefore].sort()[0] };
}

function pager(view, total, shown) {
  const [page, first] = [pageOf(view), paging(view).offset];
  const step = (label, to, possible) => h("button", { disabled: !possible, onclick: () => go(address({ page: to })) }, label);
  const sorts = source.about.months && !view.search && !view.reviews;
  return h("div.row.pager",
    step("Previous", page - 1, page > 0), step("Next", page + 1, first + shown < total),
    h("span.muted.small", { role: "status" }, shown ? `${number(first + 1)} to ${number(first + shown)}${view.search ? "" : ` of ${number(total)}`}` : "No reviews"),
    sorts && h("button.quiet", { onclick: () => go(address({ order: view.order ? "" : "newest", page: "" })) }, view.order ? "Show the clearest first" : "Show the newest first"));
}

const source = {
  about: undefined,
  absence: "None of these reviews speaks of it.",
  views: { search: searchDetail, compare: compareDetail, reviews: reviewsDetail },

  summary: () => ask("summary"),
  items: async (wanted) => ask("items", wanted).then(({ total, items }) => ({ total, rows: items })),
  item: (id) => ask("item", { item: id }),
  hasItem: () => true,
  topic: (view) => ask("topic", topicParams(view)),
  reviews: (view, finding) => ask("reviews", { ...topicParams(view), kind: finding.kind, order: view.order, ...paging(view) }),
  changeReviews: (change, view) => ask("reviews", { ...topicParams(view), ...changeDates(change), order: view.order, ...paging(view) }),
  reviewsFooter: pager,
  itemActions,
  corrector,
  wrongMatch,
  followFilters: showFilters,

  async start() {
    const about = parseJSON(await request("run"));
    source.about = { ...about, corpus: about, input: { reviews: about.reviews + about.copies } };
    const compare = h("button", { onclick: () => go(viewAddress({ compare: "item" })) }, "Compare");
    document.getElementById("controls").replaceChildren(searchForm() ?? "", compare, document.getElementById("theme"));
    document.getElementById("tools").replaceChildren(filterBar(), correctionsButton());
    document.querySelector("footer span").textContent = `This is run ${about.run}. Its report.html also has the predicted ratings, and how the run went.`;
  },
};
