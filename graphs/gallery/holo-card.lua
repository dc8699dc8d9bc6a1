local HALF_WIDTH, HALF_HEIGHT = 0.3, 0.42
local DISTANCE = 2
local PERIOD = 4

---Where a corner of the swaying card is seen, in uv.
---@param across number -1 for the left, 1 for the right
---@param down number -1 for the top, 1 for the bottom
---@param sway number
---@return number[]
function corner(across, down, sway)
    local phase = 2 * math.pi * t / PERIOD
    local yaw, pitch = 0.42 * sway * math.sin(phase), 0.16 * sway * math.cos(phase)
    local x, y = across * HALF_WIDTH, down * HALF_HEIGHT
    local zoom = DISTANCE / (DISTANCE + x * math.sin(yaw) + y * math.sin(pitch))
    return { 0.5 + zoom * x * math.cos(yaw), 0.5 + zoom * y * math.cos(pitch) }
end
