"""The page as an annotator meets it, in Chromium. The project is asked what was really stored."""

import json
import re
import sqlite3

from playwright.sync_api import expect

from clausewise.annotation.guessing import Adviser
from clausewise.annotation.records import AddArgument, AddPredicate, Argument, Frame
from clausewise.annotation.store import Store
from clausewise.library.annotation import open_project

expect.set_options(timeout=60_000)

# a         b   c     d    e f    g      h   i    j
# Yesterday the clerk sent a long report and left .
SENT = "d Space c 0 g 1"


def labels(project, sentence=0):
    """For each predicate, its arguments as (role, head, span), in words."""
    view = project.sentence(sentence)
    forms = [word.form for word in view.words]
    return {
        forms[frame.predicate]: [
            (one.role, forms[one.head], " ".join(forms[one.start : one.end]))
            for one in frame.arguments
        ]
        for frame in view.frames
    }


CLERK, REPORT = ("Agent", "clerk", "the clerk"), ("Theme", "report", "a long report")


def test_every_edit_by_keys(tab, project):
    tab.press(SENT)
    assert labels(project) == {"sent": [CLERK, REPORT]}
    tab.press("a 1 2 i Space c 0")
    assert labels(project) == {
        "sent": [("Time", "Yesterday", "Yesterday"), CLERK, REPORT],
        "left": [CLERK],
    }
    tab.press("ArrowUp a Backspace Backspace i Backspace g Shift+F")
    assert labels(project) == {"sent": [CLERK, ("Theme", "report", "long report")]}
    tab.press("= f [ e ] h c Shift+C")
    assert labels(project) == {
        "sent": [("Agent", "clerk", "clerk"), ("Theme", "long", "a long report and")]
    }
    tab.press("a Shift+B 2 d / s e n d . 0 7 Enter d = 0")
    time, _, own, _ = labels(project)["sent"]
    assert (time[::2], own[:2]) == (("Time", "Yesterday the"), ("Agent", "sent"))
    assert project.sentence(0).frames[0].sense == "send.07"
    assert project.progress().accepted == 0

    tab.press("Enter")
    assert project.sentence(0).status == "accepted"
    expect(tab.find("#tally")).to_have_text("1 sentence · 4 labels")
    tab.press("Control+z Control+z")
    assert (project.sentence(0).status, len(labels(project)["sent"])) == ("open", 3)
    expect(tab.find("#about h2")).to_have_text("Sentence 1")


def test_every_edit_by_mouse(tab, project):
    def choose(name):
        tab.settle().find("#panel button", has_text=name).click()
        tab.settle()

    tab.word("sent").dblclick()
    tab.settle().word("clerk").click()
    choose("Agent")
    tab.word("long").drag_to(tab.word("report"))
    choose("Theme")
    assert labels(project) == {"sent": [CLERK, ("Theme", "report", "long report")]}
    tab.find(".grip.start").drag_to(tab.word("a"))
    tab.settle().word("and").click(modifiers=["Shift"])
    tab.settle().find("#words .shown .tag", has_text="Agent").drag_to(tab.word("the"))
    tab.settle()
    assert labels(project) == {
        "sent": [("Agent", "the", "the clerk"), ("Theme", "report", "a long report and")]
    }
    tab.word("long").click()  # which selects the argument around it
    choose("Remove the argument")
    tab.press("Enter")  # which must not press that button again
    assert (project.sentence(0).status, len(labels(project)["sent"])) == ("accepted", 1)


def test_doubtful_guesses_are_marked_and_visited(site, project, new_tab, monkeypatch):
    guesses = (
        Frame(3, "send.01", (Argument(2, 1, 3, "Agent"), Argument(6, 4, 7, "Time", 0.4, True))),
        Frame(8, "leave.01", doubtful=True),
    )
    monkeypatch.setattr(Adviser, "frames", lambda _: guesses)
    site.start(project)
    tab = new_tab(f"{site.url}#annotate/0")
    assert tab.find("#frames .tag.doubtful").all_text_contents() == ["Time?", "leave.01?"]
    selected = tab.press(".").page.get_by_role("option", selected=True)
    expect(selected).to_have_accessible_name("report, head of Time, doubtful, key g")
    tab.press("1 . Backspace")
    assert labels(project) == {"sent": [CLERK, REPORT]}
    assert tab.find(".doubtful").count() == 0


def test_a_double_press_accepts_no_unseen_sentence(tab, project):
    # The keys come from the page itself, so that a slow machine cannot part them.
    tab.page.evaluate("""async () => {
        const press = (repeat) => document.activeElement.dispatchEvent(
            new KeyboardEvent("keydown", { key: "Enter", code: "Enter", bubbles: true, repeat }));
        const about = document.getElementById("about");
        const next = new Promise((done) =>
            new MutationObserver(done).observe(about, { childList: true }));
        press(false), press(false);
        await next;
        press(false);
        await new Promise((done) => setTimeout(done, 400));
        press(true);
    }""")
    tab.settle()
    assert project.progress().accepted == 1


def test_other_keyboard_layouts(tab, project):
    def send(key, code, **more):
        tab.page.dispatch_event(":focus", "keydown", {"key": key, "code": code, **more})
        tab.settle()

    send("в", "KeyD")  # Russian
    send("Process", "Space")  # an input method
    send("ב", "KeyC")  # Hebrew
    send("à", "Digit0")  # French
    send("a", "KeyQ")  # French again: the letter counts, not its place
    send("ě", "Digit2")  # Czech
    assert labels(project) == {"sent": [("Time", "Yesterday", "Yesterday"), CLERK]}
    send("я", "KeyZ", ctrlKey=True)
    tab.press("g /").page.keyboard.insert_text("受事")
    send("Enter", "Enter", isComposing=True)
    expect(tab.find("#picker")).to_be_visible()
    tab.press("Enter")
    assert labels(project) == {"sent": [CLERK, ("受事", "report", "a long report")]}


def test_edits_outlast_the_server_and_the_tab(tab, site, project, new_tab):
    tab.press("d Space")
    site.stop()
    tab.press("c 0 g 1 Enter Enter")
    expect(tab.find("#trouble")).to_contain_text(re.compile("not answer.*clerk.*report.*accepted"))
    assert tab.find("#frames .phrase").count() == 0
    tab.page.close()
    site.start(project)
    tab = new_tab(site.url)
    assert labels(project) == {"sent": [CLERK, REPORT]}
    assert (project.sentence(0).status, project.progress().accepted) == ("accepted", 1)
    expect(tab.find("#trouble")).to_be_hidden()


def test_a_lost_answer_doubles_nothing(tab, project):
    tab.press(SENT)
    revision = project.sentence(0).revision
    tab.page.route("**/api/edit", lambda route: (route.fetch(), route.abort()), times=1)
    tab.press("g Backspace")
    expect(tab.find("#frames .phrase")).to_have_count(1)
    expect(tab.find("#refusal")).to_be_hidden()
    assert project.sentence(0).revision == revision + 1


def test_a_full_disk(tab, project, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("database or disk is full")

    tab.press("d Space")
    with monkeypatch.context() as patch:
        patch.setattr(Store, "add_step", fail)
        tab.press("c 0").page.reload()
        expect(tab.find("#trouble")).to_contain_text(re.compile("disk is full.*clerk"))
        expect(tab.word("sent")).to_be_visible()
        assert labels(project) == {"sent": []}
    expect(tab.find("#trouble")).to_be_hidden()
    assert labels(project) == {"sent": [CLERK]}


def test_an_old_tab_cannot_write_to_another_project(tab, site, project, text, tmp_path):
    site.stop()
    with open_project(tmp_path / "other", text, background=False) as other:
        other.sentence(0)
        site.start(other)
        tab.press("d Space")
        expect(tab.find("#trouble")).to_contain_text("Another project")
        assert labels(other) == {}
        site.stop()
    site.start(project)
    expect(tab.find("#trouble")).to_be_hidden()
    assert labels(project) == {"sent": []}


def test_two_tabs(tab, site, project, new_tab):
    tab.press("d Space")
    other = new_tab(site.url)
    tab.press("c 0")
    other.press("c 1 a 2 Enter")
    expect(other.find("#refusal")).to_contain_text(re.compile("another tab.*Not stored.*Theme"))
    expect(other.find("#frames")).to_contain_text("Agent")
    assert (project.sentence(0).status, labels(project)) == ("open", {"sent": [CLERK]})
    other.press("Escape g 1")
    tab.press("Control+z")
    expect(tab.find("#refusal")).to_contain_text("another tab")
    assert labels(project) == {"sent": [CLERK, REPORT]}


def test_flag_skip_search_and_reopen(tab, project):
    tab.press(f"{SENT} ! w h o ? Enter >")
    assert (project.sentence(0).status, project.sentence(0).flag) == ("skipped", "who?")
    tab.view("Sentences").find("[name=among]").select_option("flagged")
    expect(tab.find("#hits li")).to_have_count(1)
    tab.find("#hits a", has_text="who?").press("Enter")
    expect(tab.word("clerk")).to_be_visible()
    tab.page.reload()
    tab.settle().press("g Backspace Enter")
    assert (project.sentence(0).status, labels(project)) == ("accepted", {"sent": [CLERK]})
    tab.view("Sentences").find("#hits a", has_text="clerk").click()
    expect(tab.find("#about")).to_contain_text("Accepted")
    tab.settle().press("> Enter")  # Skipping what was accepted asks first, and keeps it.
    expect(tab.find("#hits")).to_be_visible()
    assert project.sentence(0).status == "accepted"


def test_from_no_roles_to_a_renamed_and_merged_scheme(site, blank_project, new_tab):
    site.start(project := blank_project)
    tab = new_tab(f"{site.url}#annotate/0")
    expect(tab.find("#welcome")).to_be_visible()
    tab.press("d Space c / A Enter g / B Enter")
    tab.view("Roles").press("C Tab w h e n Enter")
    tab.page.get_by_label("Rename A").click()
    tab.press("X Enter").page.get_by_label("Merge B").click()
    tab.find("#question select").select_option("X")
    tab.find("#question .primary").click()
    tab.settle().page.get_by_label("Key C", exact=True).select_option("7")
    tab.view("Annotate").press("a 7")
    roles = [(role.name, role.description) for role in project.roles().roles]
    assert roles == [("X", ""), ("C", "when")]
    assert [role for role, _, _ in labels(project)["sent"]] == ["C", "X", "X"]


def test_hundreds_of_roles(tab, project):
    rows = [f"verb{n} Frame{n} Role{n}" for n in range(300)] + ["sent Sending Sender Parcel"]
    table = {"name": "frames.txt", "mimeType": "text/plain", "buffer": "\n".join(rows).encode()}
    tab.view("Roles").find("#inventory").set_input_files(table)
    expect(tab.find("#role-count")).to_contain_text("of 305 roles")
    tab.view("Annotate").press("d Space 1 c")
    assert {"Sender", "Parcel"} <= set(tab.find("#panel .tag").all_inner_texts()[:2])
    tab.press("/ l e 2 7 7 Enter")
    assert labels(project) == {"sent": [("Role277", "clerk", "the clerk")]}


def test_text_stays_text(tab, site, project, markup):
    tab.open(f"{site.url}#annotate/2")
    expect(tab.word(markup)).to_be_visible()
    tab.press("b Space a /").page.keyboard.insert_text(markup)
    tab.press("Enter !").page.keyboard.insert_text(markup)
    tab.press("Enter Enter")
    assert labels(project, 2) == {"</script>": [(markup, markup, markup)]}
    for view, place in [("Sentences", "#hits"), ("Roles", "#role-rows")]:
        expect(tab.view(view).find(place)).to_contain_text(markup)
    assert tab.find("img").count() == 0


def test_scripts_and_long_sentences_on_a_narrow_screen(tab, site, project):
    def show(sentence, form):
        tab.open(f"{site.url}#annotate/{sentence}").word(form).wait_for()
        return tab.settle()

    show(3, "Blue")
    across = sorted(tab.find(".form").all(), key=lambda word: word.bounding_box()["x"])
    assert [word.inner_text() for word in across] == ["אתמול", "Blue", "Moon", "קנתה", "זרה"]
    tab.press("b Space ArrowRight 0")
    assert labels(project, 3) == {"קנתה": [("Agent", "זרה", "זרה")]}

    tab.page.set_viewport_size({"width": 360, "height": 700})
    show(4, "报告").press("b Space c 1")
    assert labels(project, 4) == {"发送": [("Theme", "报告", "报告")]}
    hints = show(5, "item99").find(".hint").all_inner_texts()
    assert (len(set(hints)), max(map(len, hints))) == (100, 2)
    tab.press(f"a Space {' '.join(hints[-1])} 1")
    assert labels(project, 5) == {"Count": [("Theme", "item99", "item99")]}
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 360
    for scheme in ("light", "dark"):
        tab.page.emulate_media(color_scheme=scheme)
        paper = tab.page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (int(re.findall(r"\d+", paper)[0]) < 100) == (scheme == "dark")


def test_disagreements_the_curve_and_what_comes_out(site, tmp_path, new_tab, trees):
    """Subjects are agents, but for one planted slip."""
    nouns = [f"{first}{second}s" for first in "bcdfgh" for second in "aeiou"]
    text = trees(
        f"{one}|NOUN|2|nsubj chase|VERB|0|root {other}|NOUN|2|obj"
        for one in nouns[:3]
        for other in nouns
    )
    with open_project(tmp_path / "taught", text, background=False) as project:
        slip = None
        for step in range(60):
            view = project.next()
            slip = view.id if slip is None and step > 20 and not view.held_aside else slip
            edits = [] if view.frames else [AddPredicate(1)]
            edits += [AddArgument(1, 0, "Time" if view.id == slip else "Agent")]
            for edit in [*edits, AddArgument(1, 2, "Theme")]:
                view = project.edit(view.id, view.revision, edit)
            project.accept(view.id, view.revision)
        project.learn()
        site.start(project)
        tab = new_tab(site.url)

        tab.view("Disagreements").press("Enter")
        expect(tab.find("#remarks")).to_contain_text("disagrees")
        tab.settle().press("0 Enter")
        expect(tab.find("#disagreement-list")).to_have_text("None found.")
        assert labels(project, slip)["chase"][0][0] == "Agent"

        points = len(project.progress().curve)
        assert tab.view("Progress").find("#curve circle").count() == points > 0

        tab.view("Label text").page.keyboard.insert_text("bas chase cus")
        tab.press("Control+Enter")
        expect(tab.find("#labelled .phrase")).to_have_text(["Agent bas", "Theme cus"])

        tab.view("Export").find("[name=to]").select_option("jsonl")
        with tab.page.expect_download() as download:
            tab.page.get_by_role("button", name="Download").click()
        exported = [json.loads(line) for line in download.value.path().read_text().splitlines()]
        assert (download.value.suggested_filename, len(exported)) == ("taught.jsonl", 60)
        tab.page.get_by_role("button", name="Save a model").click()
        expect(tab.find("#saved")).to_contain_text(str(tmp_path / "taught" / "models" / "1"))
        expect(tab.find("#saved .notice")).to_contain_text("--lang CODE")
        site.stop()
