// Search and sort each table. Only the first matches are laid out, so that long tables stay quick.
for (const box of document.querySelectorAll("details.table")) {
  const body = box.querySelector("tbody");
  const [input, output, more] = box.querySelectorAll(".search > *");
  const rows = [...body.rows];
  const texts = new Map(
    rows.map((row) => [row, [...row.cells].map((cell) => cell.textContent).join("\t").toLowerCase()]),
  );
  let most = Number(box.dataset.rowsAtOnce);

  const show = () => {
    if (!input) return;
    const words = input.value.toLowerCase().split(/\s+/);
    let matches = 0;
    for (const row of rows) {
      row.hidden = !words.every((word) => texts.get(row).includes(word)) || ++matches > most;
    }
    const count = `${matches.toLocaleString("en")} ${matches === 1 ? "row" : "rows"}`;
    if (matches > most) output.value = `First ${most} of ${count}`;
    else output.value = input.value ? count : "";
    more.hidden = matches <= most;
  };

  const sortBy = (heading) => {
    const numeric = heading.classList.contains("n");
    const ascending = heading.ariaSort ? heading.ariaSort === "descending" : !numeric;
    const text = (row) => row.cells[heading.cellIndex].textContent;
    const number = (row) => Number(text(row).replaceAll(",", ""));
    const order = numeric
      ? (a, b) => number(a) - number(b)
      : (a, b) => collator.compare(text(a), text(b));
    const collator = new Intl.Collator("en", { numeric: true });
    // Empty cells go last either way.
    rows.sort((a, b) => !text(a) - !text(b) || (ascending ? order(a, b) : order(b, a)));
    for (const other of heading.parentElement.cells) other.ariaSort = null;
    heading.ariaSort = ascending ? "ascending" : "descending";
    body.append(...rows);
    show();
  };

  for (const heading of box.querySelectorAll("th")) heading.onclick = () => sortBy(heading);
  input?.addEventListener("input", show);
  more?.addEventListener("click", () => {
    most = Infinity;
    show();
  });
  show();
}
