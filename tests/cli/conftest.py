import pytest
from helpers import write_graph


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    """Paths in these tests are relative, as users type them."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shader_graph(tmp_path):
    """Makes a graph of one node from the body of `vec4 node(vec2 uv)`, and returns its name."""

    def make(body, name="graph", **keys):
        (tmp_path / f"{name}.glsl").write_text(f'/*{{ "inputs": {{}} }}*/\nvec4 node(vec2 uv) {{\n{body}\n}}\n')
        graph = {"size": [48, 32], "fps": 10, "duration": 1, "nodes": {"only": {"type": f"{name}.glsl"}}, **keys}
        return write_graph(tmp_path / f"{name}.json", graph).name

    return make


@pytest.fixture
def moving(shader_graph):
    """Ten frames of many colours, with soft alpha."""
    return shader_graph("return vec4(uv, fract(time), 0.1 + 0.9 * uv.x);", "moving")
