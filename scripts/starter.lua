-- The graph's Lua expressions call these functions. `t` is the time in seconds, and `params` holds the params.

---Swells from 0 to 1 and back every two seconds, so that it loops with the graph.
---@return number
function breath()
    return 0.5 - 0.5 * math.cos(math.pi * t)
end
