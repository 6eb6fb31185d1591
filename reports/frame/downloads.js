// Saving a table's or a chart's numbers as CSV, and a chart as an image.

function save(name, blob) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function csvCell(text) {
  // A leading apostrophe keeps a spreadsheet from running text as a formula.
  if (/^[=+\-@\t\r]/.test(text) && Number.isNaN(Number(text))) text = `'${text}`;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function saveCsv(name, data, rows = allRows(data)) {
  const columns = [...data.values()].map(({ exact, text, places }) => {
    return [(exact ?? text).map(csvCell), places];
  });
  const line = (row) => columns.map(([cells, places]) => cells[places[row]] ?? "").join();
  const lines = [[...data.keys()].map(csvCell).join(), ...Array.from(rows, line), ""];
  // Without the byte order mark, Excel misreads names that are not ASCII.
  save(`${name}.csv`, new Blob(["\ufeff", lines.join("\r\n")], { type: "text/csv" }));
}

async function saveChart(figure, format) {
  const { name, data } = figure.dataset;
  if (format === "csv") return saveCsv(name, await load(data));
  const svg = new XMLSerializer().serializeToString(figure.querySelector("svg"));
  if (format === "svg") return save(`${name}.svg`, new Blob([svg], { type: "image/svg+xml" }));
  const image = element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const scale = 300 / 96; // Dots per inch in print, and on a screen.
  const canvas = element("canvas", { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => save(`${name}.png`, blob));
}

for (const button of document.querySelectorAll("figure [data-format]")) {
  button.onclick = () => saveChart(button.closest("figure"), button.dataset.format);
}
