"""Someone reading a report in Chromium."""

from contextlib import contextmanager
from urllib.parse import urlencode

ODD_NAMES = ["<b>", "</script><script>window.ran=1</script>", "=1+1", "内蒙古", "Türkiye"]
REASON = '=cmd|" /C calc"!A0 </script><img src=x onerror=window.ran=1>'
_DRAWN = "() => ![...document.querySelectorAll('.drawing')].some((plot) => plot.checkVisibility())"
_FOLLOW = (
    "(url) => new Promise((done) => { addEventListener('hashchange', () => done()); location.href = url; })"
)


class Reader:
    def __init__(self, page, path):
        self.page, self.path, self.url, self._loaded = page, path, path.as_uri(), None

    def __call__(self, selector):
        return self.page.locator(selector)

    def open(self, **address):
        """As a link does. The page is loaded anew only if it has been rewritten, or is there already."""
        url, written = f"{self.url}#{urlencode(address)}", self.path.stat().st_mtime_ns
        if written == self._loaded and url.rstrip("#") != self.page.url.rstrip("#"):
            self.page.evaluate(_FOLLOW, url)
        else:
            self.page.goto("about:blank")
            self.page.goto(url)
            self._loaded = written
        self.wait_for_charts()

    def wait_for_charts(self):
        self.page.wait_for_function(_DRAWN)

    def search(self, typed):
        self.page.get_by_role("combobox").first.fill(typed)
        return self.page.locator("#matches li").evaluate_all("(all) => all.map((li) => li.firstChild.data)")

    def rows(self, card):
        cells = "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"
        return self(f"{card} tbody tr").evaluate_all(cells)

    def chart_texts(self, card):
        return self(f"{card} svg text").all_text_contents()

    def save(self, card, form, folder):
        with self.page.expect_download() as saving:
            self(f"{card} .save").get_by_text(form).first.click()
        path = folder / saving.value.suggested_filename
        saving.value.save_as(path)
        return path


@contextmanager
def reading(browser, path, **options):
    """The page must raise no error and ask for nothing but itself."""
    requests, errors = set(), []
    with browser.new_page(**options) as page:
        page.on("request", lambda request: requests.add(request.url.partition("#")[0]))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        yield Reader(page, path)
        assert page.evaluate("window.ran") is None
    assert errors == [], errors
    assert requests == {path.as_uri()}


def number(text):
    return float(text.split()[0].replace(",", "").replace("−", "-").rstrip("%万吨"))
