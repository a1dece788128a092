"""Nothing is cut off in a small window or by large text, and a large window is put to use."""

from harness import PIPELINE, ROOT, WindowTest

RPC = ROOT / "data/examples/rpc"
PAGES = ["FpFlamePage", "FpTimelinePage", "FpFunctionsPage", "FpPathPage", "FpClocksPage"]


def edges(widget):
    left, top, width, height = widget.bounds
    return left, top, left + width, top + height


def unscrolled(widget):
    """The controls and labels that no scrollbar could bring into view."""
    for child in widget.children:
        if child.text or child.name or child.type == "GtkScrolledWindow":
            yield child
        elif child.type != "GtkScrolledWindow":
            yield from unscrolled(child)


class Layout(WindowTest):
    def open(self, path, dpi=96, **options):
        resources = self.folder() / "resources"
        resources.write_text(f"Xft.dpi: {dpi}\n")
        app = self.start(path, env={"XENVIRONMENT": str(resources)}, **options)
        app.frame("all")
        return app

    def show(self, app, page):
        app.key(f"alt+{PAGES.index(page) + 1}")
        return app.find(type=page)

    def compare(self, app):
        overview = app.find(type="FpOverview")
        app.drag(overview.at(0.3), overview.at(0.6))
        app.ask("do", "compare.range")
        app.drag(overview.at(0.9), overview.at(0.7))
        app.find("Stop Comparing")

    def assert_inside(self, outer, bounds):
        for widget in unscrolled(outer):
            left, top, right, bottom = edges(widget)
            self.assertTrue(
                bounds[0] <= left and bounds[1] <= top and right <= bounds[2] and bottom <= bounds[3],
                f"{widget} is not inside {bounds}",
            )

    def assert_pages_fit(self, app):
        for name in PAGES:
            page = self.show(app, name)
            self.assert_inside(app.find(type="FpWindow"), (0, 0, 800, 600))
            self.assert_inside(page, edges(page))

    def whole_headings(self, app, index=0):
        """Those in view in a table, once its edge cuts through none. That takes a few frames."""

        def look():
            view = app.find(type="FpFunctionsPage").all(type="GtkColumnView")[index]
            right = edges(view)[2]
            shown = [h for h in view.all(type="GtkColumnViewTitle") if edges(h)[0] < right]
            return edges(shown[-1])[2] <= right and [heading.texts()[0] for heading in shown]

        return app.wait(look, "whole columns")

    def test_every_page_fits_with_large_text(self):
        app = self.open(RPC, dpi=144, size=(800, 600))
        self.assertGreater(app.frame("all").bounds[3], 26, "the text is not large")
        self.assert_pages_fit(app)
        app.key("alt+1", "ctrl+e")
        app.click("Add Event Type")
        self.compare(app)
        self.assert_pages_fit(app)

    def test_bars_wrap_rather_than_cut_their_words(self):
        app = self.open(RPC, dpi=144, size=(1600, 900))

        def measure():
            self.show(app, "FpPathPage")
            thread = app.find(id="chosen", text="frontend:frontend (218)").width
            self.show(app, "FpClocksPage")
            return thread, app.find("Correction").width

        whole = measure()
        app.resize(800, 600)
        self.assertEqual(measure(), whole)

    def test_no_column_is_cut(self):
        app = self.open(PIPELINE, size=(1280, 800))
        self.show(app, "FpFunctionsPage")
        self.assertIn("Binary", self.whole_headings(app))
        for width in (900, 850, 800):
            app.resize(width, 600)
            self.assertIn("Calls", self.whole_headings(app))
            self.assertEqual(self.whole_headings(app, 1), ["Caller", "Total", "Calls"])
            self.assertEqual(self.whole_headings(app, 2), ["Callee", "Total", "Calls"])
        self.compare(app)
        app.key("ctrl+e")
        self.assertIn("Self\nAfter", self.whole_headings(app))

    def test_a_tall_window_is_shared_by_the_paths_graphs(self):
        app = self.open(PIPELINE, size=(1280, 2000))
        height = self.show(app, "FpPathPage").bounds[3]
        app.wait(lambda: 0.35 < app.find(type="FpTimeGraph").bounds[3] / height < 0.55, "its half")
        app.resize(800, 600)
        app.find("Time Graph")
        app.resize(1280, 800)
        app.wait(lambda: 180 < app.find(type="FpTimeGraph").bounds[3] < 220, "a few rows")

    def test_the_paths_time_graph_can_be_made_small(self):
        app = self.open(PIPELINE, size=(1280, 1400))
        self.show(app, "FpPathPage")
        app.wait(lambda: app.find(type="FpTimeGraph").bounds[3] > 400, "its half")
        x, y = app.find(type="FpTimeGraph").at(0.5, 0)
        app.drag((x, y - 1), (x, y + 300))
        app.wait(lambda: app.find(type="FpTimeGraph").bounds[1] > y + 250, "the divider to move")
