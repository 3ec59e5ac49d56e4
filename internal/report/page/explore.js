// The views that only the explorer has: a search, all reviews, and two sets of them side by side.

/** A form that opens a view. */
function viewForm(toView, ...content) {
  const submit = (event) => {
    event.preventDefault();
    go(viewAddress(toView(Object.fromEntries(new FormData(event.target)))));
  };
  return h("form.row", { onsubmit: submit }, content);
}

function searchForm(value) {
  const label = "Search reviews";
  return source.about.themes && viewForm(({ search }) => ({ search: search.trim() }),
    h("input", { type: "search", name: "search", value, placeholder: label, "aria-label": label, required: true }));
}

async function searchDetail(view) {
  const found = await ask("search", { q: view.search, ...paging(view) });
  return detail(`“${view.search}”`, "The reviews nearest in meaning, the nearest first", searchForm(view.search), reviewsCard("Reviews", "accent", view, found));
}

async function reviewsDetail(view) {
  const found = await ask("reviews", { item: view.item, ...paging(view) });
  const name = view.item && (found.reviews[0]?.item_name ?? view.item);
  return detail(name ? `Reviews of ${name}` : "Reviews", "The newest first", reviewsCard(plural(found.total, "review"), "accent", view, found));
}

function itemActions({ item_id: id, reviews }) {
  return h("div.row.tabs",
    link({ reviews: 1, item: id }, `Read ${plural(reviews, "review")}`),
    link({ compare: "item", a: id }, "Compare with another"),
    h("a", { href: viewAddress({ only: id }) }, "Narrow the page to it"));
}

function compareForm(view) {
  const by = view.compare;
  // Reviews in a language that has no name are not mined.
  const columns = valueFilters().map(([key, label, values]) => [key, label, values.filter(({ name }) => key !== "language" || name !== "other")]).filter(([, , values]) => values.length > 1);
  const choices = columns.find(([key]) => key === by)?.[2];
  const field = (name, i) => {
    const [from, to] = view[name]?.split("/") ?? [];
    const date = (label, end, value) => h("label", label, h("input", { type: "date", name: name + end, value, required: true }));
    if (by === "period") return h("span.row", date(i ? "Against" : "From", "From", from), date("to", "To", to));
    return h("label", i ? "Against" : "This", choices
      ? h("select", { name }, valueOptions(choices, view[name] ?? choices[i].name))
      : itemField({ name, value: view[name], required: true }));
  };
  const value = (fields, name) => (by === "period" ? `${fields[`${name}From`]}/${fields[`${name}To`]}` : fields[name].trim());
  const ways = [["item", "Items"], source.about.months && ["period", "Periods"], ...columns].filter(Boolean);
  return [
    h("div.row.tabs", ways.map(([key, label]) => Object.assign(link({ compare: key }, label), { ariaCurrent: key === by ? "true" : null }))),
    viewForm((fields) => ({ compare: by, a: value(fields, "a"), b: value(fields, "b") }), ["a", "b"].map(field), h("button", "Compare")),
  ];
}

function comparisonCards(view, { a, b, differences }) {
  // Each figure opens to its reviews, under the filter of its side.
  const narrowed = (value) => (view.compare === "period"
    ? { from: value.split("/")[0], to: value.split("/")[1] }
    : { [view.compare]: value });
  const name = (side) => (view.compare === "period" ? side.name.split("/").map(dayName).join(" to ") : side.name);
  const share = (side, key) => figures(name(side), (d) => shareOf(d[key]), {
    format: percent,
    classes: ".side",
    to: (d, text) => [d[key].reviews ? link({ ...topicView(d), ...narrowed(view[key]) }, text) : text, h("span.muted.small", `\u00a0(${number(d[key].reviews)})`)],
  });
  const columns = [
    { title: "Topic", cell: (d) => h(`span.tone.${toneOf(d)}`, d.name) },
    { title: "Kind", classes: ".wide", cell: (d) => (d.type === "theme" ? themeKinds[d.kind] : `${sides[d.kind]} (${d.type})`) },
    share(a, "a"),
    share(b, "b"),
  ];
  const sure = differences.filter((d) => d.beyond_chance);
  return [
    h("div.halves", [a, b].map((side) => card(name(side), h("p", sentence(plural(side.reviews, "review"), starsOf(side.rating)))))),
    tableCard("Beyond chance", columns, sure, note("Shares of each side’s reviews, and in brackets their number.")) || card("Beyond chance", note("No difference is more than chance would explain.")),
    tableCard("Within chance", columns, differences.slice(sure.length, sure.length + 20)),
  ];
}

async function compareDetail(view) {
  const result = h("div.stack");
  if (view.a && view.b) {
    await waitFor(async () => result.append(...comparisonCards(view, await ask("compare", { by: view.compare, a: view.a, b: view.b })).filter(Boolean)), result);
  }
  return detail("Compare", "Two sets of reviews side by side", compareForm(view), result);
}
