// A group's profile beside its partners': the share of each clade's genomes that hold it.

function drawProfile(view, groups, own) {
  const partners = tablesIn(view).find((table) => table.id === "group-partners");
  const ids = Array.from(partners?.rows ?? [], (row) => cellText(partners.data, "partner", row));
  const rows = [own, ...ids.flatMap((id) => [...rowsWith(groups, "group_id", id)])];
  const [head, ...clades] = view.querySelector(".profile table").rows;
  const fill = (line, cells) => line.replaceChildren(line.cells[0], line.cells[1], ...cells);

  const names = rows.map((row) => cellText(groups, "group_name", row) || cellText(groups, "group_id", row));
  fill(head, names.map((name) => element("th", { scope: "col" }, name)));
  const counts = rows.map((row) => cellText(groups, "genomes_by_clade", row).split(" "));
  clades.forEach((line, clade) => {
    const cells = counts.map((byClade) => {
      const count = Number(byClade[clade] ?? 0);
      const share = count / line.dataset.genomes;
      const cell = element("td", { className: share > 0.6 ? "dark" : "" }, count ? counted(count) : "·");
      cell.style.setProperty("--share", share);
      return cell;
    });
    fill(line, cells);
  });
}
