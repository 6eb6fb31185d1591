import base64
import gzip
import html
import json
import re

import pandas as pd

NAME = '=1+1 <img src=x onerror=alert(1)></text></script><script>alert("2")</script> $x^$'
SECTIONS = {
    "mine.sql": """-- Rows <b>by</b> year.
        -- title: My <i>own</i> section
        -- chart: bar
        select year(date) as year, rows_kept as "<u>rows</u>" from releases where source = 'goa'""",
    "long.sql": """select
        'x' || range as label, nullif(range * 7919 % 1000, 0) as number, [range] as list,
        range / 3 as a_third, repeat('long', 20) as unbroken, 1 as one, 2 as two, 3 as three
        from range(100001)""",
}


def headings(page):
    return re.findall(r'<section id="[^"]+">\s*<h2[^>]*>(.*)</h2>', page.read_text("utf-8"))


def words(page):
    """The page's text, without its markup."""
    body = re.sub(r"<(script|style|svg).*?</\1>", "", page.read_text("utf-8"), flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", body)).split())


def table(page, name):
    """All rows behind one of the page's tables, as the text of their cells."""
    text = page.read_text("utf-8")
    source = json.loads(re.search(rf"id=\"{name}\"[^>]* data-table='(.*?)'", text)[1])["source"]
    packed = re.search(rf'id="data-{source}">(.*?)<', text)[1]
    columns = json.loads(gzip.decompress(base64.b64decode(packed)))
    cells = {name: pd.Index([*each["text"], ""]).take(each["places"]) for name, each in columns}
    return pd.DataFrame(cells)
