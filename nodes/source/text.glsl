/*{
  "doc": "Text in one colour, on a transparent ground.",
  "painter": "text",
  "inputs": {
    "text":     { "type": "text", "default": "Text", "doc": "What to write; \\n starts a new line" },
    "font":     { "type": "file", "default": "", "doc": "A .ttf, .otf or .woff file; empty is DejaVu Sans" },
    "size":     { "type": "float", "default": 48, "min": 1, "max": 512, "doc": "The font's size (its em), in px" },
    "color":    { "type": "color", "default": "#ffffff", "doc": "The letters' colour" },
    "position": { "type": "vec2", "default": [0.5, 0.5], "doc": "Where the text stands, in uv" },
    "align":    { "type": "enum", "choices": ["center", "left", "right"], "doc": "The part of each line that lies at `position`" },
    "vertical_align": { "type": "enum", "choices": ["middle", "top", "bottom", "baseline"],
                        "doc": "The part of the block that lies at `position`; the baseline is the first line's" },
    "line_spacing":   { "type": "float", "default": 1, "min": 0.5, "max": 3, "doc": "Times the font's own step from line to line" },
    "letter_spacing": { "type": "float", "default": 0, "min": -0.2, "max": 1, "doc": "Room added between letters, in ems" }
  }
}*/
