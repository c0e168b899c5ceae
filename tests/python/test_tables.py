"""`pairwright tables`."""

import json
import re

from conftest import ROOT, command

import pairwright as pw


def test_every_table_is_made_and_has_its_place_on_the_page(tmp_path):
    page = tmp_path / "papers.md"
    before = (ROOT / "docs" / "papers.md").read_text(encoding="utf-8")
    page.write_text(before, encoding="utf-8")
    done = command("tables", "--json", "--milliseconds", 0, "--update", page)
    assert done.returncode == 0, done.stderr
    tables = {table["table"]: table["rows"] for table in json.loads(done.stdout)}
    assert list(tables) == re.findall(r"<!-- ([a-z-]+-\d) -->", before) and len(tables) == 20

    def prose(text):
        return re.sub(r"(?s)<!-- [a-z-]+-\d -->.*?<!-- end -->", "", text)

    assert prose(page.read_text(encoding="utf-8")) == prose(before)
    cost = pw.Curve("galbraith-lin-e1").pairing("tate").trace_cost()
    assert tables["galbraith-lin-2"][-1]["ours, M"] == cost.mul + cost.square + 10 * cost.invert
    assert [row["our length"] for row in tables["lee-3"][::2]] == [54, 60, 123, 117, 128, 89]


def test_tables_are_chosen_by_name(tmp_path):
    text = command("tables", "boxall-7").stdout
    assert text.startswith("boxall-7: Figure 7") and "boxall-6" not in text
    unknown = command("tables", "boxall-5")
    assert unknown.returncode == 2 and "boxall-4" in unknown.stderr
    page = tmp_path / "page.md"
    page.write_text("<!-- boxall-7 -->\nno end\n")
    refused = command("tables", "boxall-7", "--update", page)
    assert refused.returncode == 2 and "<!-- end -->" in refused.stderr
    assert page.read_text() == "<!-- boxall-7 -->\nno end\n"
