import codecs

import pytest

from casino.core._saving import files

ROLLS = "3 4\n" * 20_000


def read(tmp_path, data):
    path = tmp_path / "log.txt"
    path.write_bytes(data)
    return files.read_text(path, most=1_000_000)


@pytest.mark.parametrize("text", ["Café\n3\N{EN DASH}4\n", "3\N{EN DASH}4\n" * 30_000], ids=len)
@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "cp1252"],
)
def test_a_text_reads_the_same_in_every_encoding(tmp_path, text, encoding):
    assert read(tmp_path, text.encode(encoding)) == text


@pytest.mark.parametrize("padding", range(4))
def test_utf_8_may_be_sampled_up_to_the_middle_of_a_character(tmp_path, padding):
    text = " " * padding + "\N{GAME DIE}" * 40_000
    assert read(tmp_path, text.encode()) == text


def test_a_long_start_in_ascii_may_go_on_in_utf_8(tmp_path):
    text = ROLLS + "Café\n"
    assert read(tmp_path, text.encode()) == text


@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF32_BE])
def test_an_empty_file_is_empty_with_any_mark(tmp_path, mark):
    assert read(tmp_path, mark) == ""
