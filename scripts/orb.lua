-- The orb's motion. Each period divides the graph's 8 seconds, so the loop has no seam.
local TAU <const> = 2 * math.pi
local LOW <const> = 0.3 -- the fill under which the orb beats

---How far the surface tilts: a slow rock, with a quicker one on top.
---@param degrees number the furthest that it goes
---@return number
function rock(degrees)
    return degrees * (0.7 * math.sin(TAU * t * 3 / 8) + 0.3 * math.sin(TAU * t * 5 / 8))
end

---A double beat each second, stronger as the orb drains. An empty orb is still.
---@param fill number
---@return number strength from 0 to about 1
function heartbeat(fill)
    local beat = pulse(t + 0.25, 1, 9) + 0.6 * pulse(t, 1, 9)
    return beat * smoothstep(LOW, LOW / 2, fill) * smoothstep(0, 0.02, fill)
end
