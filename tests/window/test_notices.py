"""The banner about missing names."""

from harness import WindowTest

KERNEL = "".join(f"shop 7 1.0: 1 cycles:\n\tffffffff8100001{i} [unknown] ([unknown])\n\n" for i in range(3))


class MissingNames(WindowTest):
    def open(self, text):
        path = self.folder() / "perf.txt"
        path.write_text(text)
        return self.start(path)

    def test_the_costliest_binary_leads(self):
        app = self.open(KERNEL + "shop 7 1.0: 9 cycles:\n\t            1234 [unknown] (/opt/shop)\n")
        self.assertRegex(app.find(id="names_label").text, "“/opt/shop”.*Choose the folder.*1 more binary")
        app.find(id="folder_button")

    def test_the_kernel_asks_for_kallsyms(self):
        app = self.open(KERNEL)
        self.assertRegex(app.find(id="names_label").text, "^3 kernel addresses.*/proc/kallsyms")
        self.assertFalse(app.screen().all(id="folder_button"))
