import pytest


def test_a_code_in_use_can_be_renamed_but_not_removed(scored):
    scored.open().tag("Semantic").finish()
    before = scored.export("narratives")[0]
    path = f"codebook/{scored.code_id('semantic')}"
    assert "in use" in scored.refusal(f"{path}/delete")
    assert "speaker cannot change" in scored.refusal(path, name="semantic", speaker="interviewer")
    scored.post(path, name="general fact", group="external")
    after = scored.export("narratives")[0]
    assert scored.export("tags")[0]["code"] == "general_fact"
    assert (after["human_general_fact"], after["human_external"]) == ("1", "1")
    assert after["predicted_general_fact_high"] == before["predicted_semantic_high"]


def test_a_merge_moves_tags_predictions_and_the_keys_of_open_pages(scored):
    screen = scored.open().tag("Place", "Time")
    before = scored.export("narratives")[0]
    scored.post(
        f"codebook/{scored.code_id('internal_place')}/merge", into=scored.code_id("internal_time")
    )
    assert screen.send(screen.edit("Place")).status_code == 205
    scored.open().finish()
    after = scored.export("narratives")[0]
    assert [tag["code"] for tag in scored.export("tags")] == ["internal_time"] * 3
    assert "human_internal_place" not in after
    both = float(before["predicted_internal_place"]) + float(before["predicted_internal_time"])
    assert float(after["predicted_internal_time"]) == pytest.approx(both, abs=1e-3)
    assert after["predicted_internal"] == before["predicted_internal"]


def test_a_removed_code_takes_no_more_tags_and_voids_the_bounds_that_it_was_in(scored):
    screen = scored.open()
    scored.post(f"codebook/{scored.code_id('repetition')}/delete")
    assert screen.send(screen.edit("Repeat")).status_code == 400
    row = scored.export("narratives")[0]
    assert "predicted_external_low" not in row
    assert "predicted_internal_low" in row


def test_a_subtype_counts_toward_its_code_and_is_not_predicted(scored):
    scored.post("codebook/new", name="personal", parent_id=scored.code_id("semantic"), key="P")
    scored.open().tag("personal", "Semantic").finish()
    row = scored.export("narratives")[0]
    assert [row[f"human_{name}"] for name in ("personal", "semantic", "external")] == [
        "1",
        "2",
        "2",
    ]
    assert row["predicted_personal"] == ""
    assert "one level" in scored.refusal(
        "codebook/new", name="x", parent_id=scored.code_id("personal")
    )


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"name": "Semantic"}, "already that of a code"),
        ({"name": "internal"}, "already that of a code, group or rating"),
        ({"name": "internal_ratio"}, "clash with a column"),
        ({"name": "x", "key": "1"}, "cannot both have the key 1"),
        ({"name": "x", "key": "0"}, "digits 1 to 9"),
        ({"name": "x", "speaker": "interviewer", "group": "internal"}, "cannot mix"),
        ({"name": " "}, "Check the name"),
    ],
)
def test_an_ambiguous_codebook_is_refused(owner, form, cause):
    before = owner.get("codebook").text
    assert cause in owner.refusal("codebook/new", **form)
    assert owner.get("codebook").text.count("Edit ") == before.count("Edit ")


def test_a_labs_own_codebook_in_german(owner, work):
    owner.create_study("own", language="de")
    owner.post("codebook/new", name="Ort", group="Details", key="o")
    owner.post("codebook/new", name="Nachfrage", speaker="interviewer", key="o")
    owner.post("codebook/groups", old="Details", new="Intern")
    owner.upload({"V1.txt": "I: Und dann?\nB: Wir fuhren nach Köln, weil Oma dort wohnt."})
    work()
    screen = owner.open()
    assert "<p>Wir fuhren nach Köln,</p>" in screen.html
    screen.tag("Ort").tag("Nachfrage", turn=0).finish()
    (row,) = owner.export("narratives")
    assert [row[f"human_{n}"] for n in ("Intern", "Nachfrage", "total")] == ["1", "1", "1"]
    assert row["human_suggestions_shown"] == "FALSE"
    assert not any(column.startswith("predicted") for column in row)
