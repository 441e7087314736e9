from playwright.sync_api import expect

from tests.support.browser import chromium


def test_the_page_searches_from_a_file_with_no_network(run, shelf, tmp_path):
    run("library", "export", "-o", tmp_path / "all.html")
    with chromium() as browser:
        page, complaints = browser.new_page(offline=True), []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(error.message))
        page.goto((tmp_path / "all.html").as_uri() + "#q=2+21+1102")
        shown = page.locator("article:not([hidden]) h2")
        expect(shown).to_have_text(["Rubber Ball"])
        page.get_by_role("searchbox").fill("CREME")
        expect(shown).to_have_text(["Café Vendor"])
        expect(page.get_by_role("status")).to_have_text("1 of 4 add-ons")
        page.get_by_label("Game").select_option("c1")
        expect(page.get_by_text("Nothing matches")).to_be_visible()
        page.get_by_role("searchbox").clear()
        expect(shown).to_have_text(["Kite"])
        assert complaints == []


def test_a_card_has_its_versions_its_readme_and_a_download_that_works(run, shelf, tmp_path):
    run("library", "export", "-o", tmp_path / "all.html", "--link-base", ".")
    with chromium() as browser:
        page = browser.new_page(offline=True)
        page.goto((tmp_path / "all.html").as_uri() + "#q=1102")
        card = page.locator("article:not([hidden])")
        link = card.get_by_role("link", name="Download pack.zip")
        assert link.evaluate("link => link.href") == (shelf / "pack.zip").as_uri()
        card.get_by_text("Read readme.txt").first.click()
        expect(card.get_by_text("Have fun.").first).to_be_visible()
        card.get_by_text("1 earlier version").click()
        expect(card.get_by_role("link", name="Download pack.zip")).to_have_count(2)
        page.get_by_role("searchbox").fill("kite")
        card.get_by_text("Needs 2 other things").click()
        expect(card.get_by_role("listitem").first).to_contain_text("classic.zip/aaad.")
