# Plays {{name}}, which Orbweave exported. It keeps the time itself, since a shader's TIME jumps once an hour.
extends ColorRect

const LOOP_SECONDS = {{loop}} # 0 when it does not loop

@export var speed := 1.0
@export var time := 0.0


func _ready() -> void:
	set_param("ow_time_scale", 0.0)
	set_param("ow_time_offset", time)


func _process(delta: float) -> void:
	time += delta * speed
	if LOOP_SECONDS > 0:
		time = fposmod(time, LOOP_SECONDS)
	set_param("ow_time_offset", time)


func set_param(uniform: String, value: Variant) -> void:
	(material as ShaderMaterial).set_shader_parameter(uniform, value)
