# Plays {{name}}, which Orbweave exported. It keeps the time itself, since a shader's TIME jumps once an hour.
extends ColorRect

const LOOP_SECONDS = {{loop}} # 0 when it does not loop

export var speed := 1.0
export var time := 0.0

onready var _passes := _find_passes(self)


func _ready() -> void:
	for drawn in _passes.slice(1, _passes.size()) if _passes.size() > 1 else []:
		var viewport: Viewport = drawn.get_parent()
		viewport.get_texture().flags = viewport.get_meta("texture_flags")
		set_param(viewport.name, viewport.get_texture())
	set_param("ow_time_scale", 0.0)
	set_param("ow_time_offset", time)


func _process(delta: float) -> void:
	time += delta * speed
	if LOOP_SECONDS > 0:
		time = fposmod(time, LOOP_SECONDS)
	set_param("ow_time_offset", time)


# Sets a uniform in every pass.
func set_param(uniform: String, value) -> void:
	for drawn in _passes:
		drawn.material.set_shader_param(uniform, value)


func _find_passes(node: Node) -> Array:
	var found := [node if node == self else node.get_node("pass")]
	for child in node.get_children():
		if child.has_meta("texture_flags"):
			found += _find_passes(child)
	return found
