// Shader programs: a pass's code inside a stage, compiled once for each text, and drawn.
#include "gpu/device.h"

#include "base/embedded.h"

enum { MOST_IDLE_PROGRAMS = 64, GROUP_WIDTH = 16, GROUP_HEIGHT = 8 };

struct OwProgram {
    GLuint name;
    char *source;
    bool is_compute;
    int holders;
    GLint values, grid, part;
};

static GLuint compile(const GladGLContext *gl, GLenum stage, const char *source) {
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    return shader;
}

static void destroy(OwDevice *device, OwProgram *program) {
    g_hash_table_remove(device->programs, program->source);
    device->gl.DeleteProgram(program->name);
    g_free(program->source);
    g_free(program);
}

char *ow_gpu_link(OwDevice *device, GLuint program, const char *source, bool is_compute) {
    const GladGLContext *gl = &device->gl;
    GLuint shader = compile(gl, is_compute ? GL_COMPUTE_SHADER : GL_FRAGMENT_SHADER, source);
    if (!is_compute && !device->vertex_shader)
        device->vertex_shader = compile(gl, GL_VERTEX_SHADER, ow_embedded_file("shaders/stage/vertex.glsl")->bytes);
    if (!is_compute) gl->AttachShader(program, device->vertex_shader);
    gl->AttachShader(program, shader);
    gl->LinkProgram(program);
    GLint is_linked = 0, is_compiled = 0;
    char log[8192] = "";
    gl->GetProgramiv(program, GL_LINK_STATUS, &is_linked);
    if (!is_linked) {
        gl->GetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
        (is_compiled ? gl->GetProgramInfoLog : gl->GetShaderInfoLog)(is_compiled ? program : shader, sizeof log, NULL,
                                                                     log);
    }
    gl->DeleteShader(shader);
    return is_linked ? NULL : g_strdup(log);
}

static char *stage_prelude(const OwShader *shader, bool is_compute, OwStorage storage) {
    if (!is_compute) return g_strdup("#version 330 core\n");
    const char *version =
        shader->uses_derivatives
            ? "450\n#extension GL_NV_compute_shader_derivatives : require\nlayout(derivative_group_quadsNV) in;"
            : "430";
    return g_strdup_printf("#version %s\nlayout(local_size_x = %d, local_size_y = %d) in;\nlayout(%s, binding = 0) "
                           "writeonly uniform image2D ow_result;\n",
                           version, GROUP_WIDTH, GROUP_HEIGHT, OW_GL_FORMATS[storage].qualifier);
}

// The check counts the pixels that were drawn, so it cannot run inside a host's query.
static bool checks_loops(const OwDevice *device, const OwShader *shader) {
    return device->is_llvmpipe && device->context && shader->looping_node;
}

static OwProgram *hold_in_stage(OwDevice *device, const OwShader *shader, OwStorage storage, bool is_compute,
                                OwErrors *errors) {
    const GladGLContext *gl = &device->gl;
    g_autofree char *prelude = stage_prelude(shader, is_compute, storage);
    g_autofree char *source = g_strconcat(
        prelude, shader->code, checks_loops(device, shader) ? "#define OW_CHECK_LOOPS\n" : "",
        device->is_llvmpipe && shader->favors_compile_time ? "#define OW_COMPILE_ONCE\n" : "",
        ow_embedded_file(is_compute ? "shaders/stage/compute.glsl" : "shaders/stage/fragment.glsl")->bytes, NULL);
    OwProgram *program = g_hash_table_lookup(device->programs, source);
    if (program) {
        if (!program->holders++) g_queue_remove(&device->idle_programs, program);
        return program;
    }
    program = g_new(OwProgram, 1);
    *program = (OwProgram){
        .name = gl->CreateProgram(), .source = g_steal_pointer(&source), .is_compute = is_compute, .holders = 1};
    g_hash_table_insert(device->programs, program->source, program);
    g_autofree char *log = ow_gpu_link(device, program->name, program->source, is_compute);
    if (log) {
        if (!is_compute) ow_gpu_report_log(shader, log, errors);
        destroy(device, program);
        return NULL;
    }
    program->values = gl->GetUniformLocation(program->name, "ow_values");
    program->grid = gl->GetUniformLocation(program->name, "ow_grid");
    program->part = gl->GetUniformLocation(program->name, "ow_first");
    gl->UseProgram(program->name);
    OW_EACH (i, shader->samplers)
        gl->Uniform1i(gl->GetUniformLocation(program->name, shader->samplers.items[i].name), i);
    return program;
}

// llvmpipe's compute stage compiles and runs sooner, but picks a mip level for each pixel rather than for each quad.
static bool prefers_compute(const OwDevice *device, const OwShader *shader) {
    bool has_mips = false;
    OW_EACH (i, shader->samplers) has_mips |= shader->samplers.items[i].filter == OW_FILTER_SMOOTH;
    return device->prefers_compute && !(has_mips && device->is_llvmpipe && device->is_stage_automatic);
}

OwProgram *ow_gpu_program_hold(OwDevice *device, const OwShader *shader, OwStorage storage, OwErrors *errors) {
    if (shader->samplers.count > device->most_units) {
        const OwNode *node = shader->pictures.items[0]->node;
        ow_error(errors, node->place, "node \"%s\" reads %d pictures at once, and %s allows %d", node->name,
                 shader->samplers.count, device->renderer, device->most_units);
        return NULL;
    }
    bool can_compute = prefers_compute(device, shader) && !checks_loops(device, shader) &&
                       !shader->needs_fragment_stage && (!shader->uses_derivatives || device->has_compute_derivatives);
    // Node code is GLSL 3.30, so the fragment stage has the last word on whether it is right.
    OwProgram *program = can_compute ? hold_in_stage(device, shader, storage, true, errors) : NULL;
    return program ? program : hold_in_stage(device, shader, storage, false, errors);
}

void ow_gpu_program_release(OwDevice *device, OwProgram *program) {
    if (!program || --program->holders) return;
    g_queue_push_tail(&device->idle_programs, program);
    if (device->idle_programs.length > MOST_IDLE_PROGRAMS) destroy(device, g_queue_pop_head(&device->idle_programs));
}

void ow_gpu_programs_free(OwDevice *device) {
    while (device->idle_programs.length) destroy(device, g_queue_pop_head(&device->idle_programs));
    for (size_t i = 0; i < G_N_ELEMENTS(device->presenters); i++) device->gl.DeleteProgram(device->presenters[i].name);
    if (device->vertex_shader) device->gl.DeleteShader(device->vertex_shader);
}

bool ow_gpu_program_is_compute(const OwProgram *program) {
    return program->is_compute;
}

static bool draw_every_pixel(const GladGLContext *gl, OwRectangle part) {
    GLuint query, drawn = 0;
    gl->GenQueries(1, &query);
    gl->BeginQuery(GL_SAMPLES_PASSED, query);
    gl->DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    gl->EndQuery(GL_SAMPLES_PASSED);
    gl->GetQueryObjectuiv(query, GL_QUERY_RESULT, &drawn);
    gl->DeleteQueries(1, &query);
    return drawn == (GLuint)(part.width * part.height);
}

bool ow_gpu_draw(OwDevice *device, const OwDraw *draw, OwErrors *errors) {
    const GladGLContext *gl = &device->gl;
    const OwProgram *program = draw->program;
    OwRectangle part = draw->part;
    gl->UseProgram(program->name);
    if (program->values >= 0) gl->Uniform4fv(program->values, draw->shader->vector_count, draw->values);
    gl->Uniform4f(program->grid, (float)draw->origin[0], (float)draw->origin[1], (float)(1 / draw->resolution[0]),
                  (float)(1 / draw->resolution[1]));
    OW_EACH (i, draw->shader->samplers) {
        const OwSampler *sampler = &draw->shader->samplers.items[i];
        ow_gpu_bind(device, i, draw->sources[i]);
        gl->BindSampler((GLuint)i, device->samplers[sampler->wrap][sampler->filter]);
    }
    if (program->is_compute) {
        gl->Uniform2i(program->part, part.left, part.top);
        gl->BindImageTexture(0, draw->target->name, 0, GL_FALSE, 0, GL_WRITE_ONLY,
                             OW_GL_FORMATS[draw->target->storage].internal);
        gl->DispatchCompute((GLuint)(part.width + GROUP_WIDTH - 1) / GROUP_WIDTH,
                            (GLuint)(part.height + GROUP_HEIGHT - 1) / GROUP_HEIGHT, 1);
        gl->MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                          GL_SHADER_IMAGE_ACCESS_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT);
        return true;
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, ow_gpu_framebuffer(device, draw->target));
    ow_gpu_viewport(device, (float)part.left, (float)part.top, (float)part.width, (float)part.height);
    if (!checks_loops(device, draw->shader)) {
        gl->DrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        return true;
    }
    const OwNode *node = draw->shader->looping_node;
    return draw_every_pixel(gl, part) || ow_error(errors, node->place,
                                                  "node \"%s\": its loops turn more often than llvmpipe allows, about "
                                                  "65,000 times for a few pixels; use fewer turns, or a GPU",
                                                  node->name);
}
