from zero_shot_absa.data_scripts.lexicon import load_lexicon


def test_the_lexicon_has_signed_words_and_no_header(data_dir):
    lexicon = load_lexicon()
    assert (lexicon["superb"], lexicon["awful"], lexicon["naïve"]) == (1, -1, -1)
    assert "envious" not in lexicon  # it is on both lists
    assert not any(word.startswith(";") for word in lexicon)
