import markdown

from speclint.config.catalog import Catalog
from speclint.model.rule import Rule
from speclint.reports.manual import manual


def test_a_projects_own_page_keeps_its_code_but_cannot_add_links_or_html():
    class Ours(Rule):
        """Is `a[0]` <script>fine</script>? ![it](x.png) \\[a](b) \x1b[2J

        ## Example

        ```ruby
        a[0] < 1
        ```
        """

        slug = "ours"

    page = manual("ours", Catalog([("house", Ours)])).page
    html = markdown.markdown(page, extensions=["fenced_code"])
    assert "<code>a[0]</code>" in html
    assert "a[0] &lt; 1" in html
    assert [tag for tag in ("<script", "<img", "<a ", "\x1b") if tag in html] == []
