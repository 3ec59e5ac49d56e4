// Puts the page together, and keeps it in step with the address.

const sections = {
  Overview: overviewSection,
  Aspects: aspectsSection,
  Items: itemsSection,
  Categories: categoriesSection,
  Ratings: ratingsSection,
  Extraction: extractionSection,
  Run: runSection,
};
const dialog = document.querySelector("dialog");
const facetKey = (facet, value) => `${facet.column}: ${value.name}`;
const scopes = new Map(data.facets?.flatMap((facet) => facet.values.map((value) => [facetKey(facet, value), value])));
let shownScope;

function showScope(scope) {
  const built = Object.entries(sections).map(([name, build]) => [name, build(scope)]).filter(([, content]) => content);
  const nodes = built.map(([name, content]) => h("section", { id: name.toLowerCase(), "aria-label": name, tabindex: -1 }, content));
  const goTo = (node) => (event) => {
    event.preventDefault(); // the address holds the facet, which an anchor would drop
    node.focus({ preventScroll: true });
    node.scrollIntoView();
  };
  document.querySelector("main").replaceChildren(...nodes);
  document.querySelector("nav").replaceChildren(...nodes.map((node) => h("a", { href: `#${node.id}`, onclick: goTo(node) }, node.ariaLabel)));
  const { input, months } = data;
  document.getElementById("facts").textContent = sentence(
    scope === data.corpus ? plural(input.reviews, "review") : sentence(place().get("in"), `${number(scope.reviews)} of ${plural(input.reviews, "review")}`),
    scope === data.corpus && input.items && plural(input.items, "item"),
    scope.rating && `${scope.rating.toFixed(1)} ★ on average`,
    months && [...new Set([months[0], months.at(-1)])].map(monthName).join(" to "),
    input.files?.length === 1 && input.files[0].name !== "stdin" && input.files[0].name);
  shownScope = scope;
}

function followAddress() {
  const here = place();
  const scope = scopes.get(here.get("in")) ?? data.corpus;
  if (scope !== shownScope) showScope(scope);
  const select = document.querySelector("select");
  if (select) select.value = scope === data.corpus ? "" : here.get("in");

  const item = itemById(here.get("item"));
  const view = item ? itemDetail(item) : here.has("aspect") && aspectDetail(scope, here.get("aspect"));
  if (view) {
    dialog.replaceChildren(view);
    if (!dialog.open) dialog.showModal();
    dialog.querySelector("h2").focus(); // not Close, which the Enter that opened it could press
  } else {
    dialog.close();
  }
  dropRemovedCharts();
}

function facetPicker() {
  const narrow = (event) => { location.hash = address({ in: event.target.value }); };
  return h("select", { "aria-label": "Narrow the report", onchange: narrow },
    h("option", { value: "" }, "All reviews"),
    data.facets.map((facet) => h("optgroup", { label: facet.column + (facet.others ? " (the most common)" : "") },
      facet.values.map((value) => h("option", { value: facetKey(facet, value) }, value.name)))));
}

function themeButton() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const isDark = () => (dataset.theme ? dataset.theme === "dark" : system.matches);
  const button = h("button", { id: "theme", onclick: () => { dataset.theme = isDark() ? "light" : "dark"; repaint(); } });
  function repaint() {
    button.textContent = isDark() ? "Light" : "Dark";
    for (const chart of charts()) chart.update();
  }
  system.addEventListener("change", repaint);
  repaint();
  return button;
}

Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
document.getElementById("controls").append(...(scopes.size ? [facetPicker()] : []), themeButton());
dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
dialog.addEventListener("close", () => dialog.open || history.replaceState(null, "", address({})));
addEventListener("hashchange", followAddress);
followAddress();
