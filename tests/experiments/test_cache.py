import pytest

from experiments.cache import Cache


def test_a_stage_runs_once_for_the_same_inputs(tmp_path):
    def stage(inputs, text):
        return Cache(tmp_path).file("x", inputs, lambda path: path.write_text(text)).read_text()

    assert stage({"a": 1, "b": 2}, "first") == "first"
    assert stage({"b": 2, "a": 1}, "second") == "first"
    assert stage({"a": 1, "b": 3}, "third") == "third"


def test_an_interrupted_stage_is_not_kept(tmp_path):
    def interrupted(path):
        path.write_text("half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Cache(tmp_path).file("x", 1, interrupted)
    assert list(tmp_path.iterdir()) == []
