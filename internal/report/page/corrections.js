// A reader's corrections to the themes. They stay in the browser until downloaded as a --themes file for the next run.

/** Those that still apply. Once a run has renamed, merged or hidden a theme, that is done with. */
function corrections() {
  const names = new Map(source.about.themes?.map((theme) => [theme.id, theme.name]));
  return JSON.parse(localStorage.getItem("corrections") ?? "[]")
    .map((c) => ({ ...c, name: c.name === names.get(c.theme) ? "" : c.name, merge_into: names.has(c.merge_into) ? c.merge_into : "" }))
    .filter((c) => names.has(c.theme) && (c.name || c.merge_into || c.hide || c.not_reviews?.length));
}

const correctionOf = (id) => corrections().find((c) => c.theme === id) ?? { theme: id };

function correct(id, changes) {
  storeCorrections([...corrections().filter((c) => c.theme !== id), { ...correctionOf(id), ...changes }]);
}

function storeCorrections(all) {
  localStorage.setItem("corrections", JSON.stringify(all));
  for (const node of document.querySelectorAll(".corrections")) node.replaceWith(correctionsButton());
}

function correctionsButton() {
  const count = corrections().length;
  const status = h("span");
  const save = () => waitFor(async () => {
    download("themes.yaml", "application/yaml", await request("themes.yaml", { method: "POST", body: JSON.stringify(corrections()) }));
    status.replaceChildren(note("Pass it to the next run, as --themes themes.yaml."));
  }, status);
  return h("span.row.corrections", count && [
    h("button", { onclick: save }, `Download themes.yaml (${plural(count, "theme")} corrected)`),
    h("button.quiet", { onclick: () => confirm("Forget these corrections?") && (storeCorrections([]), location.reload()) }, "Forget"),
    status,
  ]);
}

function corrector(theme) {
  const { name, merge_into: target, hide } = correctionOf(theme.id);
  const others = source.about.themes.filter((t) => t.kind === theme.kind && t.id !== theme.id).sort((a, b) => a.name.localeCompare(b.name));
  const rename = ({ target: field }) => correct(theme.id, { name: field.value.trim() });
  const merge = h("select", { name: "merge", onchange: () => fate(merge.value, false) },
    h("option", { value: "" }, "No other"), others.map((t) => h("option", { value: t.id, selected: t.id === target }, t.name)));
  const hidden = h("input", { type: "checkbox", name: "hide", checked: hide, onchange: () => fate("", hidden.checked) });
  function fate(into, gone) { // a theme is merged or hidden, not both
    [merge.value, hidden.checked] = [into, gone];
    correct(theme.id, { merge_into: into, hide: gone });
  }
  return h("details.corrector", { open: Boolean(name || target || hide) }, h("summary.small", "Correct this theme"),
    h("div.row", h("label", "Name", h("input", { name: "name", value: name || theme.name, size: 32, oninput: rename })), h("label", "Merge into", merge), h("label", hidden, "Hide"), correctionsButton()),
    note("The figures change when a run is given the file."));
}

function wrongMatch(theme, { review_id: id }) {
  const marked = () => correctionOf(theme.id).not_reviews ?? [];
  const toggle = () => {
    correct(theme.id, { not_reviews: marked().includes(id) ? marked().filter((other) => other !== id) : [...marked(), id] });
    button.ariaPressed = marked().includes(id);
  };
  const button = h("button.quiet", { "aria-pressed": `${marked().includes(id)}`, onclick: toggle }, "Wrong match");
  return button;
}
