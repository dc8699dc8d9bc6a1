---@meta
-- What Orbweave itself gives to scripts, for editors and the type checker. It is never run.

---Seconds.
---@type number
t = 0

---@type number
frame = 0

---The graph's params by name. Only `update` may set them.
---@type table<string, any>
params = {}

---`linear`, and `in_`, `out_` or `in_out_` with sine, quad, cubic, quart, quint, expo, circ, back, elastic or bounce.
---@type table<string, Ease>
ease = {}

---A colour string, a grey or a list, as a list of four numbers.
---@type fun(color: Value): number[]
rgba = nil
