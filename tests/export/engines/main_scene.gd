# Puts the project's main scene under hud.gd, hurts the player, and saves the window.
extends SceneTree


func _init():
	var hud = load("res://hud.gd").new()
	hud.add_child(load(ProjectSettings.get_setting("application/run/main_scene")).instance())
	root.add_child(hud)
	yield(self, "idle_frame")
	hud.on_health_changed(20, 100)
	yield(self, "idle_frame")
	yield(VisualServer, "frame_post_draw")
	root.get_texture().get_data().save_png("res://shot.png")
	quit()
