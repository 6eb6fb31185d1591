"""The figure of each stored study."""

from ...studies.experiments.figures import study_figures
from ..page import Page, Section


def section(page: Page) -> Section | None:
    with page.warehouse.read() as session:
        studies = [
            {
                "chart": page.add_chart(slug, figure, session.frame("studies/summary", study=name)),
                "caption": caption,
                "findings": list(session.frame("studies/findings", study=name)["sentence"]),
            }
            for (name, *_), (slug, caption, figure) in zip(
                session.rows("studies/list"), study_figures(session), strict=True
            )
        ]
    values = {"studies": studies}
    return Section("studies", "studies", "Studies", "Studies", values) if studies else None
