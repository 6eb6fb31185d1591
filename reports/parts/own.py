"""A user's query as a section."""

from ...common.errors import QueryError
from ...warehouse.history.named_queries import NamedQuery
from ...warehouse.storage.session import choice
from .. import charts
from ..page import MOST_ROWS, Page, Section
from ..tables import Data

MOST_SERIES = 20
MOST_DRAWN = 5_000


def section(page: Page, query: NamedQuery) -> Section:
    """A table, under a chart if the query's opening comment asks for one."""
    with page.warehouse.read(page.pin, sealed=True) as session:
        try:
            # A sum of integers arrives as floats.
            frame = query.answer(session).limit(MOST_ROWS + 1).df().convert_dtypes()
        except QueryError as error:
            raise QueryError(f"section {query.name}: {error}") from None
    rest = "library run FILE_OR_NAME" + page.flags()
    data = page.add_start(frame, rest, MOST_ROWS)
    values = {"query": query, "data": data, "drawn": None}
    drawn = frame[:MOST_DRAWN].dropna(subset=frame.columns[:1])
    if query.chart and len(drawn):
        kind = choice(f"chart in section {query.name}:", query.chart, ("line", "bar"))
        numeric = [kind.kind in "iuf" for kind in frame.dtypes]
        if not any(numeric[1:]) or (not numeric[1] and frame.iloc[:, 1].nunique() > MOST_SERIES):
            raise QueryError(
                f"section {query.name}: a chart needs the x axis first, then columns of numbers, "
                f"or a column that names at most {MOST_SERIES} series and then the numbers."
            )
        values["drawn"] = page.add_chart(query.name, charts.query_chart(drawn, kind), drawn)
        measure = drawn.select_dtypes("number").columns[-1]
        values["measure"] = measure
        values["peak"] = Data("peak", drawn.nlargest(1, measure)).first_rows(1)[0]
    return Section("own", f"section-{data.name}", query.title, query.title, values)
