import errno
import os

import numpy as np
import pytest

from docfreq_index.errors import StoredFileError
from docfreq_index.storage import Format, is_saved_file


@pytest.fixture
def saved(tmp_path):
    Format("thing", 2).save(tmp_path / "saved", {"name": "猫"}, {"numbers": np.arange(5)})
    return tmp_path / "saved"


def test_a_later_release_reads_the_file(saved):
    header, arrays = Format("thing", 3).load(saved)
    assert (header, arrays["numbers"].tolist()) == ({"name": "猫"}, [0, 1, 2, 3, 4])
    assert is_saved_file(saved)


@pytest.mark.parametrize(
    ("reader", "message"),
    [
        (Format("thing", 1), "saved in format 2.*upgrade"),
        (Format("other", 2), "holds a saved thing"),
    ],
)
def test_a_later_format_or_another_kind_is_refused(saved, reader, message):
    with pytest.raises(StoredFileError, match=message):
        reader.load(saved)


def test_objects_are_never_pickled(tmp_path):
    with pytest.raises(ValueError, match="allow_pickle"):
        Format("thing", 1).save(tmp_path / "saved", {}, {"objects": np.array([object()])})


def test_a_full_disk_leaves_the_old_file_and_no_draft(saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = saved.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left.*saved"):
        Format("thing", 2).save(saved, {}, {})
    assert (list(saved.parent.iterdir()), saved.read_bytes()) == ([saved], before)
