from demo import whoosh_app


def test_real_uses_of_a_footer_word_come_first(corpus_file, capsys):
    whoosh_app.main(str(corpus_file), "privacy")
    stock, demoted, hidden = (
        line.split(" first ") for line in capsys.readouterr().out.splitlines()
    )
    assert [stock[0], demoted[0]] == ["Stock: 156 documents,", "Demoted: 156 documents,"]
    assert hidden[0] == "Hidden: 6 documents,"
    assert demoted[1] == hidden[1] != stock[1]
