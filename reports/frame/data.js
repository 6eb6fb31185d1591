// The rows behind the page's tables, packed by tables.py. Each set is unpacked on first use.

const unpacked = new Map();

/** A Map from each column's name to its distinct values in order and each row's place among them. */
function load(name) {
  if (!unpacked.has(name)) {
    const letters = atob(document.getElementById(`data-${name}`).textContent);
    const bytes = new Uint8Array(letters.length);
    for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    unpacked.set(name, new Response(stream).json().then((columns) => new Map(columns)));
  }
  return unpacked.get(name);
}

function cellText(data, name, row) {
  const column = data.get(name);
  return column?.text[column.places[row]] ?? "";
}

function allRows(data) {
  const [{ places }] = data.values();
  return new Uint32Array(places.length).map((_, row) => row);
}

function rowsWith(data, name, value, rows = allRows(data)) {
  const { text, places } = data.get(name);
  const place = text.indexOf(value);
  return rows.filter((row) => place >= 0 && places[row] === place);
}

/** A test of whether any of a row's cells in these columns, in lower case, passes. */
function anyCell(data, names, passes) {
  const columns = names.map((name) => {
    const column = data.get(name);
    column.lower ??= column.text.map((text) => text.toLowerCase());
    return [column.lower.map(passes), column.places];
  });
  return (row) => columns.some(([passed, places]) => passed[places[row]]);
}

/**
 * The rows that hold every word, and how many of them, put first, have a cell of just that text.
 * Equally good rows keep their order, or take that of the column `sortedBy`.
 */
function search(data, names, rows, query, sortedBy) {
  const whole = query.trim().toLowerCase();
  if (!whole) return { rows, exact: 0 };
  for (const word of whole.split(/\s+/)) {
    rows = rows.filter(anyCell(data, names, (text) => text.includes(word)));
  }
  if (sortedBy && rows.length <= 1000) sortRows(data, sortedBy, false, rows);
  const putFirst = (passes) => {
    const isFirst = anyCell(data, names, passes);
    const first = rows.filter(isFirst);
    rows.set(rows.filter((row) => !isFirst(row)), first.length);
    rows.set(first);
    return first.length;
  };
  putFirst((text) => text.startsWith(whole));
  const listed = putFirst((text) => text.includes(whole) && text.split(", ").includes(whole)); // Among synonyms.
  return { rows, exact: putFirst((text) => text === whole) || listed };
}

/** Sorts in place. Empty cells go last either way. */
function sortRows(data, name, descending, rows) {
  const { text, places } = data.get(name);
  const rank = (place) => (place < 0 ? text.length : descending ? -place : place);
  const ranks = Int32Array.from(places, rank);
  rows.sort((one, other) => ranks[one] - ranks[other] || one - other);
}
