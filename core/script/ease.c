// Robert Penner's eases. Each family is one curve that starts slowly; its other two forms are reflections of it.
#include "script/run.h"

#include <math.h>

static double linear(double x) {
    return CLAMP(x, 0, 1);
}

static double sine(double x) {
    return 1 - cos(x * G_PI_2);
}

static double quad(double x) {
    return x * x;
}

static double cubic(double x) {
    return x * x * x;
}

static double quart(double x) {
    return quad(quad(x));
}

static double quint(double x) {
    return quart(x) * x;
}

static double expo(double x) {
    return exp2(10 * x - 10);
}

static double circ(double x) {
    return 1 - sqrt(1 - x * x);
}

static double pull_back(double x, double amount) {
    return x * x * ((amount + 1) * x - amount);
}

// Both overshoot by a tenth of the whole way.
static double back(double x) {
    return pull_back(x, 1.70158);
}

static double half_back(double x) {
    return pull_back(x, 1.70158 * 1.525);
}

static double wind_up(double x, double period) {
    return expo(x) * cos(2 * G_PI * (x - 1) / period);
}

static double elastic(double x) {
    return wind_up(x, 0.3);
}

static double half_elastic(double x) {
    return wind_up(x, 0.45);
}

// Four arcs of one parabola, each a quarter as high as the one after it.
static double bounce(double x) {
    double fall = (1 - x) * 2.75;
    if (fall < 1) return 1 - quad(fall);
    if (fall < 2) return 1.0 / 4 - quad(fall - 1.5);
    return fall < 2.5 ? 1.0 / 16 - quad(fall - 2.25) : 1.0 / 64 - quad(fall - 2.625);
}

static double ease_in(OwEase curve, double x) {
    return x > 0 && x < 1 ? curve(x) : linear(x);
}

#define DEFINE_FAMILY(name, half)                                                                                      \
    static double in_##name(double x) {                                                                                \
        return ease_in(name, x);                                                                                       \
    }                                                                                                                  \
    static double out_##name(double x) {                                                                               \
        return 1 - ease_in(name, 1 - x);                                                                               \
    }                                                                                                                  \
    static double in_out_##name(double x) {                                                                            \
        return x < 0.5 ? ease_in(half, 2 * x) / 2 : 1 - ease_in(half, 2 - 2 * x) / 2;                                  \
    }

DEFINE_FAMILY(sine, sine)
DEFINE_FAMILY(quad, quad)
DEFINE_FAMILY(cubic, cubic)
DEFINE_FAMILY(quart, quart)
DEFINE_FAMILY(quint, quint)
DEFINE_FAMILY(expo, expo)
DEFINE_FAMILY(circ, circ)
DEFINE_FAMILY(back, half_back)
DEFINE_FAMILY(elastic, half_elastic)
DEFINE_FAMILY(bounce, bounce)

#define NAMED(function)                                                                                                \
    { #function, function }
#define FAMILY(name) NAMED(in_##name), NAMED(out_##name), NAMED(in_out_##name)

static const struct {
    const char *name;
    OwEase function;
} EASES[] = {NAMED(linear), FAMILY(sine), FAMILY(quad), FAMILY(cubic),   FAMILY(quart), FAMILY(quint),
             FAMILY(expo),  FAMILY(circ), FAMILY(back), FAMILY(elastic), FAMILY(bounce)};

const char *ow_ease_name(int index) {
    return (size_t)index < G_N_ELEMENTS(EASES) ? EASES[index].name : NULL;
}

OwEase ow_ease_find(const char *name) {
    for (int i = 0; ow_ease_name(i); i++)
        if (g_str_equal(EASES[i].name, name)) return EASES[i].function;
    return NULL;
}

static int call_ease(lua_State *L) {
    lua_pushnumber(L, EASES[lua_tointeger(L, lua_upvalueindex(1))].function(luaL_checknumber(L, 1)));
    return 1;
}

void ow_open_ease(lua_State *L) {
    lua_createtable(L, 0, G_N_ELEMENTS(EASES));
    for (int i = 0; ow_ease_name(i); i++) {
        lua_pushinteger(L, i);
        lua_pushcclosure(L, call_ease, 1);
        lua_setfield(L, -2, EASES[i].name);
    }
    lua_setglobal(L, "ease");
}
