"""What a game needs of the `model` node: camera, light, fit, root motion, props, layers and the palette."""

import numpy as np
import pytest
from gltf_maker import BLUE, FLAT, GREEN, QUAD_UVS, RED, WHITE, Gltf, bake, draw_flat, graph_of, picture_of, quad, turn
from helpers import premultiplied, render, run, write_graph
from numpy.testing import assert_allclose, assert_array_equal


def figure():
    """A body 2 units tall on hips on a root, with a hand at (1, 1, 0.5)."""
    model = Gltf()
    hand = model.add("nodes", name="hand", translation=[1, 0, 0.5], scale=[100] * 3)
    body = model.card("body", (-0.5, -1, 0.5, 1), RED)
    hips = model.add("nodes", name="hips", translation=[0, 1, 0], children=[hand, body])
    return model, model.add("nodes", name="root", children=[hips]), hips


def pivot_of(entry, size=(32, 32)):
    return np.array([entry["anchor"]["x"], entry["anchor"]["y"]]) * size


@pytest.mark.parametrize(
    "camera, yaw, pitch", [("custom", 0, 10), ("isometric", 45, 30), ("side", 90, 0), ("top-down", 0, 90)]
)
def test_cameras_place_bones(tmp_path, camera, yaw, pitch):
    path = figure()[0].save(tmp_path / "m.glb")
    _, (entry,) = bake(path, camera=camera, pitch=10, yaw=20, pixels_per_unit=8, bones="HAND, ro*")
    yaw, pitch = np.radians([yaw + 20, pitch])
    right, near = np.cos(yaw) + 0.5 * np.sin(yaw), 0.5 * np.cos(yaw) - np.sin(yaw)
    assert_allclose(entry["bones"]["root"], pivot_of(entry), atol=0.01)
    expected = pivot_of(entry) + 8 * np.array([right, near * np.sin(pitch) - np.cos(pitch)])
    assert_allclose(entry["bones"]["hand"], expected, atol=0.01)


@pytest.mark.parametrize("bands, facing, level", [(3, 0.3, 0), (3, 0.4, 0.5), (3, 0.7, 1), (0, 0.3, 0.3), (1, -1, 1)])
def test_light_comes_in_bands_above_the_ambient(tmp_path, bands, facing, level):
    light = [0, 5 * np.sqrt(1 - facing**2), 5 * facing]
    pixels = draw_flat(figure()[0], tmp_path, bands=bands, ambient=0.2, light=light, yaw=180)
    assert_allclose(pixels[12, 16], [255 * (0.2 + 0.8 * level), 0, 0, 255], atol=0.6)


def test_depth_is_grey_at_the_pivot_and_brighter_nearer(tmp_path):
    model = Gltf()
    for x, z in enumerate([-8, 0, 4]):
        model.card(f"at {z}", (x, 0, x + 1, 1), z=z)
    expected = 127.5 + 255 * np.array([-8, 0, 4]) / (2 * np.hypot(16, 1))
    assert_allclose(draw_flat(model, tmp_path, channel="depth")[14, 18:28:4, 0], expected, atol=1)


@pytest.mark.parametrize("size", [(32, 32), (45, 27)])
@pytest.mark.parametrize("scale", [1e-4, 1, 1e5])
def test_the_fit_is_tight_at_any_scale_with_the_pivot_on_a_whole_pixel(tmp_path, size, scale):
    model = Gltf()
    model.card("card", (-0.5, 0, 0.5, 2), scale=[scale] * 3, translation=[40 * scale, 0, 0])
    (alpha,), (entry,) = bake(model.save(tmp_path / "m.glb"), size=size, pitch=0, margin=2)
    rows, columns = np.nonzero(alpha)
    assert (rows.min(), rows.max()) == (2, size[1] - 3)
    assert (columns.min() + columns.max() + 1) / 2 == size[0] // 2
    assert_allclose(pivot_of(entry, size), [size[0] // 2, size[1] - 2], atol=0.01)


def walker():
    model, root, hips = figure()
    model.clip("dash", (root, "translation", [0, 0.5, 1], [[0, 0, 0], [6, 0, 0], [8, 0, 0]]))
    model.clip("sway", (hips, "translation", [0, 0.5, 1], [[0, 1, 0], [2.5, 1, 0], [4, 1, 0]]))
    fall = (hips, "rotation", [0, 1], [turn([0, 0, 1], 0), turn([0, 0, 1], 90)])
    model.clip("fall", (hips, "translation", [0, 1], [[0, 1, 0], [-1, 0.5, 0]]), fall)
    return model


@pytest.mark.parametrize(
    "inputs, travel, hips",
    [
        ({"clip": "dash"}, [0, 6, 8, 14], [0, 0, 0, 0]),
        ({"clip": "dash", "loop": False}, [0, 6, 8, 8], [0, 0, 0, 0]),
        ({"clip": "dash", "in_place": False}, [0, 0, 0, 0], [0, 6, 0, 6]),
        ({"clip": "sway"}, [0, 2, 4, 6], [0, 0.5, 0, 0.5]),
        ({"clip": "sway", "root_bone": "hips"}, [0, 2.5, 4, 6.5], [0, 0, 0, 0]),
        ({"clip": "fall"}, [0, 0, 0, 0], [0, -0.5, 0, -0.5]),
    ],
)
def test_travel_leaves_the_picture_and_goes_into_the_json(tmp_path, inputs, travel, hips):
    _, entries = bake(walker().save(tmp_path / "m.glb"), frames=4, fps=2, pixels_per_unit=2, bones="hips", **inputs)
    assert_allclose([entry["travel"]["units"] for entry in entries], [[x, 0, 0] for x in travel], atol=0.01)
    assert_allclose([entry["travel"]["px"] for entry in entries], [[2 * x, 0] for x in travel], atol=0.01)
    assert_allclose([entry["bones"]["hips"][0] for entry in entries], 16 + 2 * np.array(hips), atol=0.01)


def test_every_clip_has_the_scale_and_pivot_of_the_clips_chosen(tmp_path):
    path = walker().save(tmp_path / "m.glb")
    assert_array_equal(render(graph_of(path, clip="dash")), render(graph_of(path, clip="fall", time=0)))
    assert render(graph_of(path, clips="d*"))[..., 3].sum() > render(graph_of(path))[..., 3].sum()


def test_a_prop_follows_its_bone_in_the_models_units(tmp_path):
    prop = Gltf()
    prop.card("blade", (0, 0, 1, 0.25), GREEN)
    inputs = {"prop": str(prop.save(tmp_path / "prop.gltf")), "prop_bone": "hand", "prop_scale": 2}
    inputs.update(prop_offset=[1, 0, 0], prop_rotation=[180, 0, 90], clip="dash", time=0.125)
    body, blade = ((1, 0, 2, 2), RED), ((3.5, 1, 4, 3), GREEN)
    assert_array_equal(draw_flat(walker(), tmp_path, **inputs), picture_of(body, blade))
    assert_array_equal(draw_flat(walker(), tmp_path, **inputs, layer="prop"), picture_of(blade))


@pytest.mark.parametrize("yaw", [20, 160])
def test_layers_drawn_over_the_body_equal_the_joint_picture(tmp_path, yaw):
    model = Gltf()
    model.card("body", (-1, 0, 1, 3), RED)
    model.card("visor", (-1.5, 2, 0, 3.5), (255, 255, 255, 100), 2)
    model.card("hair", (-2, 1, 2, 4), GREEN, rotation=turn([0, 1, 0], 30))
    model.card("hat", (-3, 2.5, 3, 5), BLUE, rotation=turn([0, 1, 0], -30))
    path = model.save(tmp_path / "m.glb")
    stack = np.zeros((32, 32, 4))
    for layer in "", "hair", "hat":
        pixels = premultiplied(render(graph_of(path, yaw=yaw, overlays="hair, hat", layer=layer)))
        assert pixels.any()
        stack = pixels + stack * (1 - pixels[..., 3:] / 255)
    assert_allclose(stack, premultiplied(render(graph_of(path, yaw=yaw))), atol=2)


def test_hidden_meshes_leave_the_fit(tmp_path):
    model = figure()[0]
    plain = render(graph_of(model.save(tmp_path / "plain.glb")))
    model.card("Long_Sword", (0, 0, 9, 1))
    model.card("Short_Sword", (0, 0, 2, 1))
    assert_array_equal(render(graph_of(model.save(tmp_path / "armed.glb"), hide="*_sword")), plain)


def test_vertices_that_no_triangle_uses_leave_the_fit(tmp_path):
    pictures = []
    for spare in 0, 2:
        model = Gltf()
        attributes = {"COLOR_0": [[1, 1, 1]] * spare + [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}
        targets = [{"POSITION": model.accessor([[0, 0, 0]] * spare + [[0, 1, 0], [0, 0, 0], [1, 0, 0]])}]
        positions = [[9, 9, 9]] * spare + [[0, 0, 0], [2, 0, 0], [0, 2, 0]]
        model.add("nodes", weights=[1], mesh=model.mesh(positions, np.arange(3) + spare, attributes, targets=targets))
        pictures.append(render(graph_of(model.save(tmp_path / "m.glb"))))
    assert pictures[0].any()
    assert_array_equal(*pictures)


def test_a_flat_coloured_models_palette_is_exactly_the_colours_in_use(tmp_path):
    used = [(200, 90, 10, 255), (201, 90, 10, 255), (3, 200, 50, 255)]
    model = Gltf()
    material = model.material(WHITE, model.texture([[used[0], used[1], GREEN, WHITE]]))
    uvs = np.array(QUAD_UVS) * [0.49, 1]
    model.add("nodes", mesh=model.mesh(quad(0, 0, 2, 2), attributes={"TEXCOORD_0": uvs}, material=material))
    model.card("eye", (0, 0, 0.001, 0.001), used[2])
    for count in 32, 2:
        graph = graph_of(model.save(tmp_path / "m.glb"), palette_colors=count)
        graph["nodes"].update(uv={"type": "uv"}, out={"type": "palette-quantize", "source": "@uv", "palette": "@m"})
        seen = {tuple(pixel) for pixel in render(graph).reshape(-1, 4)}
        assert seen <= set(used) and used[2] in seen and len(seen) == min(count, 3)


def test_supersampling_draws_the_model_larger(tmp_path):
    model = Gltf()
    model.card("card", (0, 0, 1.125, 8))
    graph = graph_of(model.save(tmp_path / "m.glb"), **FLAT)
    graph["nodes"]["out"] = {"type": "supersample", "source": "@m"}
    assert_allclose(render(graph)[16, 15:22, 3], [0, 255, 255, 255, 255, 127.5, 0], atol=0.5)


@pytest.mark.parametrize(
    "inputs, reason",
    [
        ({"clip": "dahs"}, 'no clip "dahs" for the input "clip"; did you mean "dash"?'),
        ({"clips": "dash, x*"}, 'it has "dash", "sway", "fall"'),
        ({"clip": "*a*"}, "takes one clip"),
        ({"clips": "dash", "clip": "fall"}, "not among"),
        ({"hide": "bdy"}, 'did you mean "body"?'),
        ({"hide": "*"}, "no mesh to draw"),
        ({"bones": "hnad"}, 'did you mean "hand"?'),
        ({"prop": "m.glb"}, "prop_bone"),
    ],
)
def test_a_wrong_name_is_an_error(tmp_path, inputs, reason):
    graph = write_graph(tmp_path / "graph.json", graph_of(walker().save(tmp_path / "m.glb"), **inputs))
    assert reason in run("render", graph, "-o", tmp_path / "out.png", status=1).stderr
