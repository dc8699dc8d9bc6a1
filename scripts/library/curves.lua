-- The curves that every graph sees; docs/lua.md describes them.
-- A script may replace any global, so these call each other through locals. They write only to tables that they have
-- just made, which the interpreter relies on.
local abs, cos, exp, floor, sin, sqrt = math.abs, math.cos, math.exp, math.floor, math.sin, math.sqrt
local error, ipairs, type, rgba = error, ipairs, type, rgba
local TAU <const> = 2 * math.pi

---@alias Value number|number[]|string a number, a list or a colour
---@alias Ease fun(x: number): number

---@param x number
---@param low? number 0
---@param high? number 1
---@return number
local function clamp(x, low, high)
    low, high = low or 0, high or 1
    return x < low and low or x > high and high or x
end

---Stretches `from_low`..`from_high` onto `to_low`..`to_high`, and holds the ends.
---@param x number
---@param from_low number
---@param from_high number
---@param to_low? number 0
---@param to_high? number 1
---@return number
local function remap(x, from_low, from_high, to_low, to_high)
    local share = x < from_low and 0 or 1
    if from_low ~= from_high then share = clamp((x - from_low) / (from_high - from_low)) end
    return (to_low or 0) * (1 - share) + (to_high or 1) * share
end

---@param low number
---@param high number
---@param x number
---@return number
local function smoothstep(low, high, x)
    local share = remap(x, low, high)
    return share * share * (3 - 2 * share)
end

---Mixes two colours, each weighted by its alpha, so that a transparent one lends no tint.
---@param a Value
---@param b Value
---@param share number
---@return number[]
local function mix_color(a, b, share)
    local from, to = rgba(a), rgba(b)
    local alpha = from[4] * (1 - share) + to[4] * share
    local weight = alpha > 0 and to[4] * share / alpha or share
    local result = { 0, 0, 0, alpha }
    for i = 1, 3 do result[i] = from[i] * (1 - weight) + to[i] * weight end
    return result
end

---Mixes numbers, lists (a number stands for each item) or, if either is a string, colours.
---@param a Value
---@param b Value
---@param share number
---@return number|number[]
local function mix(a, b, share)
    if type(a) == "string" or type(b) == "string" then return mix_color(a, b, share) end
    local from, to = type(a) == "table" and a or nil, type(b) == "table" and b or nil
    local list = from or to
    if not list then return a * (1 - share) + b * share end
    if from and to and #from ~= #to then
        if #from + #to == 7 then return mix_color(a, b, share) end
        error("the lists have " .. #from .. " and " .. #to .. " items")
    end
    local result = {}
    for i = 1, #list do result[i] = (from and from[i] or a) * (1 - share) + (to and to[i] or b) * share end
    return result
end

---@param hue number in turns: 0 is red, 1/3 green, 2/3 blue
---@param saturation? number 1
---@param value? number 1
---@param alpha? number 1
---@return number[]
local function hsv(hue, saturation, value, alpha)
    local result = { 0, 0, 0, alpha or 1 }
    for i = 1, 3 do
        local pure = clamp(abs((hue * 6 - 2 * (i - 1)) % 6 - 3) - 1)
        result[i] = (value or 1) * (1 - (saturation or 1) * (1 - pure))
    end
    return result
end

---Swells from 0 to 1 and back along a cosine, once each period.
---@param time number
---@param period? number 1
---@param sharpness? number 1; more makes a shorter beat
---@return number
local function pulse(time, period, sharpness)
    return (0.5 - 0.5 * cos(TAU * (time / (period or 1) % 1))) ^ (sharpness or 1)
end

---Runs from 0 to 1 and back at an even speed, once each period.
---@param time number
---@param period? number 1
---@return number
local function ping_pong(time, period)
    return 1 - abs(2 * (time / (period or 1) % 1) - 1)
end

---@param s number
---@param first number
---@param second number
---@return number
local function bezier_axis(s, first, second)
    return 3 * (1 - s) * s * ((1 - s) * first + s * second) + s * s * s
end

---The timing curve that CSS calls cubic-bezier(x1, y1, x2, y2).
---@param x number
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return number
local function bezier(x, x1, y1, x2, y2)
    if x1 ~= clamp(x1) or x2 ~= clamp(x2) then error("x1 and x2 must be from 0 to 1") end
    if x <= 0 or x >= 1 then return clamp(x) end
    local s, step = 0.5, 0.25
    for _ = 1, 30 do
        s, step = bezier_axis(s, x1, x2) < x and s + step or s - step, step / 2
    end
    return bezier_axis(s, y1, y2)
end

---A mass that is let go at 0 at time 0, and comes to rest at 1.
---@param time number
---@param frequency? number 2 swings a second, without damping
---@param damping? number 0.3; 0 swings for ever, and 1 or more never overshoots
---@return number
local function spring(time, frequency, damping)
    if time <= 0 then return 0 end
    damping = damping or 0.3
    local phase, root = TAU * (frequency or 2) * time, sqrt(abs(1 - damping * damping))
    if root < 1e-6 then return 1 - exp(-phase) * (1 + phase) end
    if damping < 1 then return 1 - exp(-damping * phase) * (cos(root * phase) + damping / root * sin(root * phase)) end
    local slow, fast = damping - root, damping + root
    return 1 - (fast * exp(-slow * phase) - slow * exp(-fast * phase)) / (2 * root)
end

---@param knot number
---@param seed number
---@return number from -1 to 1
local function knot_value(knot, seed)
    local bits = (floor(knot) + 1) * 0x9e3779b97f4a7c15 + floor(seed * 65536) * 0xd1342543de82ef95
    bits = (bits ~ bits >> 30) * 0xbf58476d1ce4e5b9
    bits = (bits ~ bits >> 27) * 0x94d049bb133111eb
    return (bits >> 11) / 2 ^ 52 - 1
end

---Smooth noise from -1 to 1 that takes a new value about once for each unit of `x`.
---@param x number
---@param period? number after which it repeats; never, if left out
---@param seed? number 0
---@return number
local function noise(x, period, seed)
    local knots = period and clamp(floor(period + 0.5), 2, math.huge)
    if period then x = x / period % 1 * knots end
    local knot = floor(x)
    local s, following = x - knot, knot + 1
    if knots then knot, following = knot % knots, following % knots end
    local share = s * s * s * (s * (6 * s - 15) + 10)
    return knot_value(knot, seed or 0) * (1 - share) + knot_value(following, seed or 0) * share
end

---A shake within `amplitude` of 0: noise, with finer noise on top.
---@param time number
---@param frequency? number 1 change a second
---@param amplitude? number 1
---@param period? number seconds after which it repeats; never, if left out
---@param seed? number 0
---@return number
local function wiggle(time, frequency, amplitude, period, seed)
    frequency, seed = frequency or 1, seed or 0
    local coarse = noise(time * frequency, period and period * frequency, seed)
    local fine = noise(2 * time * frequency, period and 2 * period * frequency, seed + 0.37)
    return (amplitude or 1) * (2 * coarse + fine) / 3
end

---Starts at a value, then makes one move after another, and holds the last value.
---@param time number
---@param start Value
---@param ... [number, Value?, Ease?] seconds, the value to reach (none: wait) and the ease (none: linear)
---@return Value
local function sequence(time, start, ...)
    local value = start
    for _, move in ipairs({ ... }) do
        local seconds, target, curve = move[1], move[2] or value, move[3]
        if time < 0 then break end
        if time < seconds then return mix(value, target, curve and curve(time / seconds) or time / seconds) end
        time, value = time - seconds, target
    end
    return value
end

_G.bezier, _G.clamp, _G.hsv, _G.mix, _G.mix_color, _G.noise = bezier, clamp, hsv, mix, mix_color, noise
_G.ping_pong, _G.pulse, _G.remap, _G.sequence = ping_pong, pulse, remap, sequence
_G.smoothstep, _G.spring, _G.wiggle = smoothstep, spring, wiggle
