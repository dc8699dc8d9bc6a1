# Plays an animation of res://sheet.tres, and saves a picture of each frame and a report.
extends SceneTree


func _initialize():
	var job = parse_json(OS.get_environment("JOB"))
	# Importing needs the editor, so the pages are put where the resource will look for them.
	var pages = []
	for name in job.pictures:
		var image = Image.new()
		image.load(ProjectSettings.globalize_path("res://" + name))
		pages.append(ImageTexture.new())
		pages.back().create_from_image(image, 0)
		pages.back().take_over_path("res://" + name)

	var frames = load("res://sheet.tres")
	var view = Viewport.new()
	view.size = Vector2(job.size, job.size)
	view.transparent_bg = true
	view.render_target_v_flip = true
	view.render_target_update_mode = Viewport.UPDATE_ALWAYS
	view.usage = Viewport.USAGE_2D
	root.add_child(view)
	var sprite = AnimatedSprite.new()
	sprite.frames = frames
	sprite.offset = frames.get_meta("offset")
	sprite.position = view.size / 2
	view.add_child(sprite)
	sprite.play(job.animation)

	var report = {"names": frames.get_animation_names(), "fps": frames.get_animation_speed(job.animation), "order": []}
	while report.order.size() < job.count:
		yield(VisualServer, "frame_post_draw")
		if report.order.empty() or report.order.back() != sprite.frame:
			view.get_texture().get_data().save_png("res://shot%d.png" % report.order.size())
			report.order.append(sprite.frame)
	var file = File.new()
	file.open("res://report.json", File.WRITE)
	file.store_string(to_json(report))
	file.close()
	quit()
