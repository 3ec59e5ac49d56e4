// The explorer's filters. Each control has the name of its key in the address.

const setFilter = (name, value) => go(address({ [name]: value, page: "" }));

/** A field for an item's id, which suggests items as the reader types. */
function itemField(options) {
  const list = h("datalist", { id: `items-${options.name}` });
  const suggest = () => waitFor(async () => {
    const { items } = parseJSON(await request(`items?${new URLSearchParams({ find: field.value, limit: 12 })}`));
    list.replaceChildren(...items.map((item) => h("option", { value: item.item_id }, sentence(item.name !== item.item_id && item.name, plural(item.reviews, "review")))));
  }, list);
  let timer;
  const soon = () => {
    clearTimeout(timer);
    timer = setTimeout(suggest, 200);
  };
  const field = h("input", { list: list.id, placeholder: "Name or id", autocomplete: "off", onfocus: soon, oninput: soon, ...options });
  return [field, list];
}

const valueOptions = (values = [], chosen = undefined) => values.map(({ name }) => h("option", { value: name, selected: name === chosen }, name));

/** The filters that are a choice among values, as [key, label, values]. */
function valueFilters() {
  const { languages = [], kept = [] } = source.about;
  return [["language", "Language", languages], ...kept.map(({ column, values = [] }) => [`kept.${column}`, column, values])].filter(([, , values]) => values.length > 1);
}

const chosenStars = () => place().get("stars")?.split(",") ?? [];

function filterBar() {
  const onchange = ({ target }) => target.validity.valid && setFilter(target.name, target.value.trim());
  const toggle = (star) => () => setFilter("stars", (chosenStars().includes(star) ? chosenStars().filter((s) => s !== star) : [...chosenStars(), star]).sort().join(","));
  const date = (label, name) => h("label", label, h("input", { type: "date", name, min: "1900-01-01", max: "9999-12-31", onchange }));
  const clear = () => go(address(Object.fromEntries([...filters().keys()].map((key) => [key, ""]))));
  return h("details", { id: "filters", open: matchMedia("(min-width: 641px)").matches }, h("summary", "Filters"), h("div.row",
    h("label", "Item", itemField({ name: "only", onchange })),
    source.about.rated && h("span.stars", { role: "group", "aria-label": "Stars" }, [..."12345"].map((star) => h("button", { value: star, onclick: toggle(star) }, `${star}★`))),
    source.about.months && [date("From", "from"), date("to", "to")],
    valueFilters().map(([name, label, values]) => h("label", label, h("select", { name, onchange }, h("option", { value: "" }, "Any"), valueOptions(values)))),
    h("button.quiet", { id: "clear", onclick: clear }, "Clear")));
}

function showFilters() {
  for (const field of document.querySelectorAll("#filters [name]")) {
    const value = place().get(field.name) ?? "";
    if (field.value !== value) field.value = value;
  }
  for (const button of document.querySelectorAll(".stars button")) button.ariaPressed = chosenStars().includes(button.value);
  for (const clear of document.querySelectorAll("#clear")) clear.hidden = !filters().size;
}
