import pytest

from desktop import Desktop, Preview


@pytest.fixture(scope="session")
def desktop():
    server = Desktop()
    yield server
    server.close()


@pytest.fixture
def preview(desktop, tmp_path):
    """Opens windows that work in the test's folder, and closes them afterwards."""
    opened = []

    def start(graph, *flags, **options):
        opened.append(Preview(desktop, graph, *flags, cwd=tmp_path, **options))
        return opened[-1]

    yield start
    for window in opened:
        window.close()
