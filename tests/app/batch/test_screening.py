import pytest

from zero_shot_absa.batch.screening import skip_reason


@pytest.mark.parametrize(
    "text",
    [
        "ok",
        ":(",
        "😍😍😍",
        "No wifi",
        "None of the buttons work",
        "Excellent softphone",
        "very funny haa haa haa haa haa haa",
        "gr8 fone luv it sooo much lolz batt sux tho",
        "Loved the crème brûlée, foie gras and coq au vin",
        "Chile con carne, pico de gallo, tacos al pastor were great",
        "The 小笼包 was superb",
        "ＧＲＥＡＴ ｐｈｏｎｅ ｂｕｔ ｔｈｅ ｂａｔｔｅｒｙ ｉｓ ｂａｄ",
    ],
)
def test_short_or_sloppy_english_is_read(text):
    assert skip_reason([text]) is None


@pytest.mark.parametrize(
    "text",
    [
        "La habitación estaba sucia y el personal fue muy grosero.",
        "Das Essen war kalt und der Kellner unfreundlich.",
        "Le personnel est aimable mais la chambre était sale.",
        "电池很差，屏幕很好",
        "Очень плохо",
    ],
)
def test_another_language_is_flagged(text):
    assert skip_reason([text]) == "not English"


@pytest.mark.parametrize("text", ["N/A", " n.a. ", "NA", "#N/A", "-", "None.", "No comment"])
def test_no_answer(text):
    assert skip_reason([text, ""]) == "no answer"
    assert skip_reason([text, "The price"]) is None
