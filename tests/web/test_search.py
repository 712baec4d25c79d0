import pytest


@pytest.mark.parametrize("phrase", ["KÖLN", "köln it", "didn't", "100% (a.b) \\", "[x]_"])
def test_a_phrase_is_found_as_people_type_it(owner, phrase):
    owner.upload(
        {"Žofie.txt": "P: In Köln\nit didn’t rain, 100% (a.b) \\ [x]_", "P2.txt": "P: Other."}
    )
    page = owner.http.get(f"{owner.study}/search", params={"q": phrase}).text
    assert page.count("<mark>") == 1
    assert "Nothing matches" in owner.text("search?q=K.ln")
    assert "Žofie" in owner.text("narratives?q=žOFIE")


def test_tags_are_found_by_code_coder_and_words(small):
    kim = small.invite("kim")
    small.code(1, "Event Percept")
    kim.code(1, "Event Event")
    event = small.code_id("internal_event")
    for query, count in ((f"code={event}", 3), (f"code={event}&q=rained", 1), ("coder=1", 2)):
        assert f" {count} tag" in small.text(f"search?{query}")
    assert "owner Percept kim Event" in small.text("search?q=rained")
    assert " 2 tags" in kim.text(f"search?code={event}")
    assert "Percept" not in kim.text("search?q=rained")
