-- The moon's motion. Everything is back where it began after the graph's 8 seconds.
local LOOP <const> = 8

---The eclipse's angle: one turn a loop, lingering twice on the way.
---@param variant integer each starts elsewhere, and the even ones turn backwards
---@return number degrees
function eclipse_angle(variant)
    local turns = t / LOOP - 0.04 * math.sin(4 * math.pi * t / LOOP)
    return 280 - 65 * variant + 360 * turns * (variant % 2 == 1 and 1 or -1)
end

---How far red and blue stray. They come in with a stutter, tremble, and leave; later they flash once.
---@param most number in px
---@return number[] offset in px
function aberration(most)
    local strength = sequence(t, 0.7,
        { 0.8, 1, ease.in_out_sine }, { 1.2, 0, ease.in_out_cubic }, { 1.8 },
        { 0.15, 1.3, ease.out_cubic }, { 0.6, 0, ease.out_cubic }, { 1.6 },
        { 0.9, 0.7, ease.out_bounce })
    local size = most * strength * (1 + wiggle(t, 6, 0.25, LOOP))
    return { size, size * (wiggle(t, 1, 0.3, LOOP, 1) - 0.3) }
end
