/*{
  "doc": "Plays a grid of cells row by row, or an animated GIF, a numbered sequence or a sheet's JSON.",
  "inputs": {
    "file":    { "type": "sheet", "columns": "columns", "rows": "rows", "time": "time", "wrap": "clamp", "filter": "filter",
                 "doc": "A picture, an animation, a sequence such as \"fire/%03d.png\", or Aseprite or TexturePacker JSON" },
    "columns": { "type": "int", "default": 1, "min": 1, "max": 4096, "fixed": true, "doc": "Cells across a grid" },
    "rows":    { "type": "int", "default": 1, "min": 1, "max": 4096, "fixed": true, "doc": "Cells down a grid" },
    "frames":  { "type": "int", "default": 0, "min": 0, "fixed": true, "doc": "How many cells to play; 0 plays all" },
    "fps":     { "type": "float", "default": 30, "min": 0, "max": 120, "doc": "Cells a second; when unset, a file's own timing is used" },
    "time":    { "type": "float", "default": { "formula": "time" }, "doc": "Seconds into the animation" },
    "blend":   { "type": "bool", "default": true, "doc": "Fades each cell into the next" },
    "loop":    { "type": "bool", "default": true, "doc": "Starts again at the end, instead of holding the last cell" },
    "filter":  { "type": "enum", "choices": ["smooth", "linear", "nearest"], "doc": "As for `texture`" }
  },
  "opaque": "file_opaque",
  "unit": "file_unit"
}*/
vec4 node(vec2 uv) {
    float count = float(frames > 0 ? min(frames, file_count) : file_count);
    float position = fps_given || file_fps == 0.0 ? time * fps : time * file_fps + file_lag;
    float whole = floor(position + 1e-6);
    float cell = loop ? floor(mod(whole + 0.5, count)) : clamp(whole, 0.0, count - 1.0);
    if (!blend) return file(uv, cell);
    else {
        float next = loop ? floor(mod(whole + 1.5, count)) : clamp(whole + 1.0, 0.0, count - 1.0);
        float fade = max(position - whole, 0.0);
        return unpremultiply(mix(premultiply(file(uv, cell)), premultiply(file(uv, next)), fade));
    }
}
