import io

import pytest

from biodata.formats import read_documents, write_documents


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "input"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_documents(path, **options))

    return read


@pytest.fixture
def written():
    def written(documents, format):
        out = io.StringIO()
        write_documents(documents, out, format)
        return out.getvalue()

    return written
