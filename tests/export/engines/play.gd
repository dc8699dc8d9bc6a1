# Plays each job's scene in a transparent viewport, and saves its shots beside it.
extends SceneTree


func _init():
	var file = File.new()
	file.open("res://jobs.json", File.READ)
	var jobs = parse_json(file.get_as_text())
	yield(self, "idle_frame")
	for job in jobs:
		printerr("JOB ", job.folder)
		var scene = load("res://%s/%s.tscn" % [job.folder, job.name])
		if not scene:
			continue
		for index in job.shots.size():
			var viewport = Viewport.new()
			viewport.size = Vector2(job.size[0], job.size[1])
			viewport.transparent_bg = true
			viewport.usage = Viewport.USAGE_2D
			viewport.render_target_v_flip = true
			viewport.render_target_update_mode = Viewport.UPDATE_ONCE
			var effect = scene.instance()
			effect.speed = 0.0
			effect.time = job.shots[index][0]
			viewport.add_child(effect)
			root.add_child(viewport)
			var values = job.shots[index][1]
			for name in values:
				effect.set_param(name, convert_value(values[name]))
			# One frame must be enough, or an earlier pass would lag behind a later one.
			yield(VisualServer, "frame_post_draw")
			viewport.get_texture().get_data().save_png("res://%s/shot%d.png" % [job.folder, index])
			yield(self, "idle_frame")
			viewport.free()
	quit()


func convert_value(value):
	if not value is Array:
		return value
	if value.size() == 4:
		return Color(value[0], value[1], value[2], value[3])
	return Vector2(value[0], value[1]) if value.size() == 2 else Vector3(value[0], value[1], value[2])
