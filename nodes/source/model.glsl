/*{
  "doc": "A 3D model, posed and lit, through an orthographic camera. Wired to a palette input, it yields the model's own colours.",
  "painter": "model",
  "inputs": {
    "file":  { "type": "file", "doc": "A .glb, .gltf, .fbx or .obj file" },
    "clips": { "type": "text", "default": "", "doc": "The clips to offer and to fit, as names or patterns such as \"Idle, Walk*\"; empty is all" },
    "clip":  { "type": "text", "default": "", "doc": "The clip to show; empty is the first of `clips`" },
    "time":  { "type": "float", "default": { "formula": "time" }, "doc": "Seconds since the clip's first key" },
    "loop":  { "type": "bool", "default": true, "doc": "Whether the clip starts again at its end, or holds its last pose" },

    "camera": { "type": "enum", "choices": ["custom", "isometric", "side", "top-down"], "default": "custom",
                "doc": "`custom` uses `pitch`. `isometric` (2:1) is pitch 30 and 45 more yaw, `side` pitch 0 and 90 more yaw, `top-down` pitch 90" },
    "yaw":    { "type": "float", "default": 0, "doc": "Degrees that the model turns: at 0 it faces the viewer, at 90 the right" },
    "pitch":  { "type": "float", "default": 30, "min": -90, "max": 90, "doc": "Degrees that the `custom` camera looks down" },

    "pixels_per_unit": { "type": "float", "default": 0, "min": 0, "doc": "Px for one unit of the model; 0 fits every clip at every yaw" },
    "margin":    { "type": "float", "default": 1, "min": 0, "doc": "Px that the fit leaves free at each edge, for outlines" },
    "pivot":     { "type": "enum", "choices": ["auto", "origin", "base"], "default": "auto",
                   "doc": "The ground point: the file's origin, the middle of the model's base, or the origin if the model stands on it" },
    "in_place":  { "type": "bool", "default": true, "doc": "Takes a clip's travel over the ground out of the picture" },
    "root_bone": { "type": "text", "default": "", "doc": "The bone that carries the travel; empty finds it for each clip" },

    "light":   { "type": "vec3", "default": [-0.4, 0.45, 0.8], "doc": "The direction to the light: x right, y up, z to the viewer" },
    "bands":   { "type": "int", "default": 3, "min": 0, "max": 64, "doc": "Hard-edged steps from shadow to full light; 1 is unlit, 0 smooth" },
    "ambient": { "type": "float", "default": 0.5, "min": 0, "max": 1, "doc": "The brightness of the shadow side" },
    "channel": { "type": "enum", "choices": ["color", "normal", "depth"], "default": "color",
                 "doc": "`normal` is x right, y up, z to the viewer; `depth` is grey, 0.5 at the pivot and brighter nearer. All have the same alpha" },
    "palette_colors": { "type": "int", "default": 32, "min": 1, "max": 256, "fixed": true, "doc": "The most colours in the model's own palette" },

    "hide":     { "type": "text", "default": "", "doc": "Meshes to leave out, of the fit too, as names or patterns" },
    "overlays": { "type": "text", "default": "", "doc": "Meshes that are baked apart from the body, lowest first. They are fitted, but drawn only as a `layer`" },
    "layer":    { "type": "text", "default": "", "doc": "Meshes to draw alone, hidden by the body and by earlier `overlays`; empty draws the body" },

    "prop":          { "type": "file", "default": "", "doc": "Another model to attach; in lists of meshes it is called \"prop\"" },
    "prop_bone":     { "type": "text", "default": "", "doc": "The bone that holds the prop" },
    "prop_offset":   { "type": "vec3", "default": [0, 0, 0], "doc": "Moves the prop along the bone's axes, in the model's units" },
    "prop_rotation": { "type": "vec3", "default": [0, 0, 0], "doc": "Degrees about the bone's x, then y, then z" },
    "prop_scale":    { "type": "float", "default": 1, "doc": "The prop's size" },

    "bones": { "type": "text", "default": "", "doc": "Bones whose positions go into a sheet's JSON, as names or patterns" }
  }
}*/
// Drawn by core/painter/model.c, which tells sweeps and sheets these facts:
//   "clips": [{"name": "Walk", "duration": 0.7}]   those chosen, with unique names; a still model has one, 0 s long
//   "clip": "Walk"                                 the one shown
//   "facing": 45                                   the yaw with the camera's own, in 0..360
//   "anchor": [x, y]                               the pivot, in 0..1 of the frame, on a whole px
//   "pixels_per_unit": 31.5
//   "clipped": false                               true when `pixels_per_unit` is too large for some pose to fit
//   "depth_range": 4.2                             units from black to white in the depth channel
//   "travel": {"px": [x, y], "units": [x, y, z]}   root motion since time 0: on screen, and on the model's axes
//   "bones": {"hand.r": [x, y]}                    in px from the top left corner
