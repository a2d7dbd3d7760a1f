from demo import tantivy_strip


def test_a_footer_word_finds_only_its_real_uses(corpus_file, capsys):
    tantivy_strip.main(str(corpus_file), "privacy")
    before, after = capsys.readouterr().out.splitlines()
    assert before.startswith("As written: 156 documents")
    assert after.startswith("Stripped: 6 documents")
