import os
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from swarmwsd.errors import InputError, LimitError
from swarmwsd.formats.text import LONGEST_LINE, read_lines, read_pieces, read_text

TEXTS = st.text(st.sampled_from("ab ƙš’я\u0301😀\r\n\u2028\x0c"), max_size=40)
ENCODINGS = [("", "utf-8"), *(("\ufeff", name) for name in ("utf-8", "utf-16-le", "utf-16-be"))]


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(TEXTS, st.sampled_from(ENCODINGS), st.integers(1, 9))
def test_pieces_add_up_to_the_exact_text(tmp_path_factory, text, encoding, size):
    path = tmp_path_factory.getbasetemp() / "ƙalmomi.txt"
    path.write_bytes((encoding[0] + text).encode(encoding[1]))
    pieces = list(read_pieces(path, size))
    assert "".join(pieces) == text == read_text(path)
    assert all(0 < len(piece) <= size for piece in pieces)


def test_only_line_breaks_end_a_line(tmp_path):
    (tmp_path / "a.txt").write_bytes("a\r\nb\u2028c\nd\re".encode())
    assert list(read_lines(tmp_path / "a.txt")) == ["a\r\n", "b\u2028c\n", "d\r", "e"]


@pytest.mark.parametrize("before", [0, 3, 5000])
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
def test_a_bad_byte_is_named_with_its_line(tmp_path, before, mark):
    (tmp_path / "old.txt").write_bytes(mark + b"a line\r\n" * before + b"caf\xe9 noir\n")
    with pytest.raises(InputError, match=rf"old.txt, line {before + 1}: byte 0xe9 .* as UTF-8"):
        read_text(tmp_path / "old.txt")


def test_a_binary_file_is_refused(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"PK\x03\x04\x14\x00\x06\x00")
    with pytest.raises(InputError, match="not a text file"):
        read_text(tmp_path / "a.txt")


def test_only_line_readers_limit_a_line(tmp_path):
    (tmp_path / "a.txt").write_text("ok\n" + "a" * (LONGEST_LINE + 1))
    assert len(read_text(tmp_path / "a.txt")) == LONGEST_LINE + 4
    with pytest.raises(LimitError, match="line 2"):
        list(read_lines(tmp_path / "a.txt"))


def test_standard_input_gives_a_line_before_it_ends_and_stays_open(monkeypatch):
    reading, writing = os.pipe()
    with os.fdopen(reading) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        os.write(writing, "ƙasa\r\n".encode("utf-16"))
        pieces = read_pieces("-")
        assert next(pieces) == "ƙasa\r\n"
        os.close(writing)
        assert list(pieces) == []
        assert stdin.read() == ""
