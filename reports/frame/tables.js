// A table lays out one page of its rows. Its filter, order and page are kept in the address.

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const counted = (number) => number.toLocaleString("en");

/** Splitting at a pattern leaves its matches at the odd places. */
function toPubMed(text, at) {
  const href = `https://pubmed.ncbi.nlm.nih.gov/${text.slice("PMID:".length)}`;
  return at % 2 ? element("a", { href, target: "_blank", rel: "noreferrer" }, text) : text;
}

class Table {
  constructor(box) {
    Object.assign(this, JSON.parse(box.dataset.table), { box, id: box.id });
    this.headings = [...box.querySelectorAll("th")];
    this.controls = [...box.querySelectorAll("input, select")];
    this.pagers = [...box.querySelectorAll("[data-step]")];
    for (const control of this.controls) {
      control.oninput = () => this.change({ [control.name]: control.value, page: null });
    }
    this.headings.forEach((heading, at) => {
      heading.querySelector("button").onclick = () => this.sortBy(this.columns[at], heading);
    });
    for (const pager of this.pagers) {
      pager.onclick = () => this.change({ page: this.page + Number(pager.dataset.step) });
    }
    box.querySelector("[data-format]").onclick = () => saveCsv(this.id, this.data, this.rows);
    new ResizeObserver(() => requestAnimationFrame(() => this.fit())).observe(box);
  }

  sortBy({ name, numeric }, heading) {
    const descending = heading.ariaSort ? heading.ariaSort === "ascending" : numeric;
    this.change({ sort: (descending ? "-" : "+") + name, page: null });
  }

  change(settings) {
    const entries = Object.entries(settings).map(([name, value]) => [`${this.id}.${name}`, value]);
    amend([...entries, ["at", this.id]]);
  }

  /** In a view, `key` is the group, protein or term shown, or the text searched for. */
  async show(state, key) {
    const own = [...state].filter(([name]) => name.startsWith(`${this.id}.`));
    const setting = (name) => state.get(`${this.id}.${name}`);
    const data = (this.data = await load(this.source));
    const shown = JSON.stringify([key, own]);
    if (shown === this.shown) return;
    this.shown = shown;
    if (own.length) this.box.open = true;

    let rows = this.by ? rowsWith(data, this.by, key) : allRows(data);
    if (key !== undefined) ({ rows, exact: this.exact } = this.find(rows, this.by ? "" : key));
    const total = rows.length;
    this.blank = this.columns.map((column) => key !== undefined && !this.fills(column, rows));
    for (const control of this.controls) {
      const value = setting(control.name) ?? this.facets[control.name.slice(3)] ?? "";
      if (control.value !== value) control.value = value;
      if (control.name === "filter") rows = this.find(rows, value).rows;
      else if (value) rows = rowsWith(data, control.name.slice(3), value, rows);
    }
    const [, sign, sorted] = setting("sort")?.match(/^(.)(.*)$/s) ?? [];
    if (data.has(sorted)) sortRows(data, sorted, sign === "-", rows);
    this.headings.forEach((heading, at) => {
      const order = sign === "-" ? "descending" : "ascending";
      heading.ariaSort = this.columns[at].name === sorted ? order : null;
      heading.hidden = this.blank[at];
    });
    const isOpenToFilter = own.length || rows.length < total || (!this.by && this.controls.length > 1);
    this.box.classList.toggle("short", total <= this.pageRows && !isOpenToFilter);
    Object.assign(this, { rows, total, page: parseInt(setting("page")) || 1 });
    this.layOut();
  }

  fills({ name, id }, rows) {
    return rows.some((row) => cellText(this.data, name, row) || cellText(this.data, id, row));
  }

  find(rows, query) {
    const names = this.columns.flatMap(({ name, id }) => (id ? [name, id] : [name]));
    return search(this.data, this.searched ?? names, rows, query, this.searched?.[0]);
  }

  /** On paper, a table that fits a sheet or two is shown whole. */
  layOut(printing = false) {
    const { rows, total, box } = this;
    const pageRows = printing && rows.length <= 100 ? 100 : this.pageRows;
    const pages = Math.max(Math.ceil(rows.length / pageRows), 1);
    const page = Math.min(Math.max(this.page, 1), pages);
    if (!printing) this.page = page;
    const first = (page - 1) * pageRows;
    const columns = this.columns.filter((_, at) => !this.blank[at]);
    const shown = Array.from(rows.subarray(first, first + pageRows), (row) => {
      return element("tr", {}, ...columns.map((column) => this.cell(column, row)));
    });
    box.querySelector("tbody").replaceChildren(...shown);
    const range = `${counted(first + 1)}–${counted(first + shown.length)} of ${counted(rows.length)}`;
    const filtered = rows.length < total ? `, filtered from ${counted(total)}` : "";
    box.querySelector("output").value = rows.length
      ? `Rows ${range}${filtered}`
      : `None of the ${counted(total)} rows passes the filter`;
    box.querySelector("output").hidden = pages === 1 && !filtered;
    box.querySelector(".count").textContent = counted(total);
    // A disabled button would drop the keyboard's focus.
    this.pagers[0].ariaDisabled = page === 1;
    this.pagers[1].ariaDisabled = page === pages;
    for (const pager of this.pagers) pager.hidden = pages === 1;
    box.classList.toggle("empty", !total);
    this.fit();
  }

  cell({ name, heading, numeric, id, view, carry }, row) {
    const [text, key] = [name, id ?? name].map((column) => cellText(this.data, column, row));
    const content = element("span", {}, text || key);
    if (view && key && hasView(view)) {
      const carried = carry.map(([to, from]) => [to, cellText(this.data, from, row)]);
      const href = `#${new URLSearchParams([[view, key], ...carried])}`;
      content.replaceChildren(element("a", { href }, text || key));
    }
    if (name === "references" && this.by) content.replaceChildren(...text.split(/(PMID:\d+)/).map(toPubMed));
    if (id && text && key && text !== key) content.append(" ", element("small", {}, key));
    const className = numeric ? "n" : text.length > 24 ? "long" : "";
    const cell = element("td", { className }, ...(text || key ? [content] : []));
    cell.dataset.heading = heading;
    return cell;
  }

  /** Where the columns do not fit side by side, each row becomes a list. */
  fit() {
    if (!this.box.clientWidth) return;
    this.box.classList.remove("stacked");
    const { offsetWidth } = this.box.querySelector("table");
    this.box.classList.toggle("stacked", offsetWidth > this.box.clientWidth + 1);
  }
}

const tables = Array.from(document.querySelectorAll("[data-table]"), (box) => new Table(box));
