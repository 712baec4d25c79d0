def test_cues_are_renamed_rescored_and_merged(scored, work):
    scored.post("cues/1", prompt="a wedding", condition="past")
    assert scored.export("narratives")[0]["predicted_internal"] == ""
    scored.post("cues/2", prompt="a wedding", condition="past")
    work()
    rows = scored.export("narratives")
    assert {(row["cue"], row["condition"]) for row in rows} == {("a wedding", "past")}
    assert all(row["predicted_internal"] for row in rows)
    assert "Narratives answer this cue" in scored.refusal("cues/1/delete")


def test_a_renamed_participant_leaves_no_old_name_in_the_exports(scored):
    scored.open().tag("Event")
    scored.post("participants/1", pseudonym="X9")
    for table in ("tags", "narratives", "phases", "participants"):
        assert "P1" not in scored.get(f"exports/{table}.csv").text


def test_a_narrative_moves_with_its_tags(scored):
    scored.open().tag("Event")
    scored.post("narratives/1", participant="P2", sitting="T2", prompt="harbour")
    (tag,) = scored.export("tags")
    assert (tag["interview"], tag["participant"], tag["sitting"]) == ("P2_T2", "P2", "T2")
    assert "already" in scored.refusal("narratives/1", participant="P1", prompt="boat")
    assert "already" in scored.refusal("participants/1", pseudonym="P2")


def test_a_new_unit_cuts_again_and_keeps_tags_and_totals(scored, work):
    assert scored.open().tag("Event", start=5, end=11).html.count('class="segment"') > 4
    before = scored.export("narratives")[0]["predicted_internal"]
    scored.post("settings", name="Study", unit="turn")
    work()
    assert scored.open().html.count('class="segment"') == 2
    assert scored.export("tags")[0]["text"] == "Friday"
    assert scored.export("narratives")[0]["predicted_internal"] == before


def test_markup_stays_text_on_every_page(owner, work):
    markup = '<img src=x>"</script>'
    owner.post("settings", name=markup, unit="clause", self_service="true")
    owner.post("codebook/new", name=markup, label=markup, definition=markup, group=markup + "s")
    row = ",".join(['"{}"'.format(markup.replace('"', '""'))] * 5)
    files = {"<img src=x>.csv": f"participant,cue,condition,speaker,text\n{row}"}
    pages = [owner.upload(files, to="uploads/preview").text]
    owner.upload(files)
    work()
    owner.post("codebook/ratings", name=markup, definition=markup, lowest=0, highest=1)
    pages.append(owner.open().tag(markup).note(markup).finish().html)
    owner.invite(markup).open().finish()
    owner.post("turns/1", revision=1, text=markup * 2)
    work()
    pages.append(owner.open(way="consensus").html)
    owner.post("codings/3/delete")
    paths = """/ uploads narratives narratives/1 participants participants/1 codings codebook cues
        assignments agreement agreement/differences.svg consensus narratives/1/comparison turns/1
        search?q=img notes history bin participants/1/erase agreement/segments?first=<img+src=x>"""
    pages += [owner.get(path).text for path in paths.split()]
    for page in pages:
        assert "&lt;img" in page
        assert "<img src=x" not in page
    assert markup not in owner.get("exports/tags.csv").headers["content-disposition"]
