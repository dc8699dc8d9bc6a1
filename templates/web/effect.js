// {{name}}, exported by Orbweave for WebGL 2.
//
//     const effect = await createEffect(canvas);
//     effect.set("name", 0.5);
//     effect.play();               // or effect.draw(seconds), from a loop of your own

const VERTEX = `#version 300 es
uniform bool ow_upright;
out vec2 ow_uv;
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    ow_uv = vec2(corner.x, ow_upright ? 1.0 - corner.y : corner.y);
    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}`;

// A canvas holds premultiplied colour.
const fragment = (pass) => `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
in vec2 ow_uv;
uniform float ow_seconds;
out vec4 ow_color;
${pass.code}
void main() {
    ow_color = ow_effect(ow_uv, ow_seconds);
    ${pass.draws ? "" : "ow_color.rgb *= ow_color.a;"}
}`;

function link(gl, pass) {
  const program = gl.createProgram();
  const shaders = [[gl.VERTEX_SHADER, VERTEX], [gl.FRAGMENT_SHADER, fragment(pass)]].map(([stage, source]) => {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS))
    throw new Error(shaders.map((shader) => gl.getShaderInfoLog(shader)).join("") + gl.getProgramInfoLog(program));
  for (const shader of shaders) gl.deleteShader(shader);
  const names = ["ow_upright", "ow_seconds", ...pass.reads, ...manifest.params.map((param) => param.uniform)];
  return { ...pass, program, uniforms: new Map(names.map((name) => [name, gl.getUniformLocation(program, name)])) };
}

// A PNG, or deflated half floats.
async function decode({ data, format }) {
  const blob = new Blob([Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0))]);
  if (format === "rgba8") return createImageBitmap(blob, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
  const inflated = new Response(blob.stream().pipeThrough(new DecompressionStream("deflate")));
  return new Uint16Array(await inflated.arrayBuffer());
}

function createTexture(gl, { size, format, wrap, filter }, pixels) {
  if (Math.max(...size) > gl.getParameter(gl.MAX_TEXTURE_SIZE))
    throw new Error(`A texture of ${size.join("×")} is too large for this device.`);
  if (format !== "rgba8" && (!pixels || filter === "mipmap") && !gl.getExtension("EXT_color_buffer_float"))
    throw new Error("This effect needs to draw into float textures, which this device cannot.");
  const isFull = format === "rgba32f" && gl.getExtension("OES_texture_float_linear");
  const [storage, type] =
    format === "rgba8" ? [gl.RGBA8, gl.UNSIGNED_BYTE] : isFull ? [gl.RGBA32F, gl.FLOAT] : [gl.RGBA16F, gl.HALF_FLOAT];
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texImage2D(gl.TEXTURE_2D, 0, storage, ...size, 0, gl.RGBA, type, pixels);
  if (filter === "mipmap") gl.generateMipmap(gl.TEXTURE_2D);
  const near = filter === "nearest" ? gl.NEAREST : gl.LINEAR;
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, near);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, filter === "mipmap" ? gl.LINEAR_MIPMAP_LINEAR : near);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
    gl.texParameteri(gl.TEXTURE_2D, axis, wrap === "repeat" ? gl.REPEAT : gl.CLAMP_TO_EDGE);
  return texture;
}

function setUniform(gl, location, type, value) {
  if (type === "int" || type === "bool") gl.uniform1i(location, Math.round(value[0]));
  else gl[`uniform${value.length}fv`](location, value);
}

/** Draws over the whole canvas, at whatever size it has. */
export async function createEffect(canvas) {
  const gl = canvas.getContext("webgl2", { antialias: false, depth: false });
  if (!gl) throw new Error("This browser has no WebGL 2.");
  const pixels = await Promise.all(manifest.textures.map((entry) => (entry.data ? decode(entry) : null)));
  const textures = new Map(
    manifest.textures.map((entry, index) => {
      const shown = createTexture(gl, entry, pixels[index]);
      return [entry.name, { ...entry, shown, next: entry.previous_frame ? createTexture(gl, entry, null) : null }];
    }),
  );
  const memories = [...textures.values()].filter((texture) => texture.next);
  const passes = manifest.passes.map((pass) => link(gl, pass));
  const values = new Map(manifest.params.map((param) => [param.name, param.default]));
  const framebuffer = gl.createFramebuffer();
  let rememberedFrame = 0;
  let request = 0;

  function bindTarget(texture) {
    gl.bindFramebuffer(gl.FRAMEBUFFER, texture ? framebuffer : null);
    if (texture) gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  }

  function drawPass(pass, seconds) {
    const target = textures.get(pass.draws);
    bindTarget(target && (target.next ?? target.shown));
    gl.viewport(0, 0, ...(target?.size ?? [gl.drawingBufferWidth, gl.drawingBufferHeight]));
    gl.useProgram(pass.program);
    gl.uniform1i(pass.uniforms.get("ow_upright"), target ? 0 : 1);
    // Wrapping here, in doubles, keeps a loop as smooth after a month as at the start.
    const turns = manifest.loop ? Math.floor(seconds / manifest.duration + 1e-9) : 0;
    gl.uniform1f(pass.uniforms.get("ow_seconds"), seconds - turns * manifest.duration);
    for (const { name, uniform, type } of manifest.params)
      setUniform(gl, pass.uniforms.get(uniform), type, values.get(name));
    pass.reads.forEach((name, unit) => {
      gl.activeTexture(gl.TEXTURE0 + unit);
      gl.bindTexture(gl.TEXTURE_2D, textures.get(name).shown);
      gl.uniform1i(pass.uniforms.get(name), unit);
    });
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }

  function replayUntil(frame) {
    if (frame < rememberedFrame) {
      for (const memory of memories) {
        bindTarget(memory.shown);
        gl.clear(gl.COLOR_BUFFER_BIT);
      }
      rememberedFrame = 0;
    }
    for (; rememberedFrame < frame; rememberedFrame++) {
      for (const pass of passes) if (pass.draws) drawPass(pass, rememberedFrame / manifest.fps);
      for (const memory of memories) [memory.shown, memory.next] = [memory.next, memory.shown];
    }
  }

  const effect = {
    /** The seconds last drawn. */
    time: 0,

    /** Takes a number, a boolean or a list of numbers, and keeps it within the param's range. */
    set(name, value) {
      const param = manifest.params.find((known) => known.name === name);
      if (!param) throw new Error(`There is no live param "${name}".`);
      const numbers = param.default.map((_, i) => Number(value.length ? (value[i] ?? 1) : i === 3 ? 1 : value));
      values.set(name, numbers.map((x) => Math.min(Math.max(x, param.min ?? -Infinity), param.max ?? Infinity)));
    },

    draw(seconds) {
      effect.time = seconds;
      if (memories.length) replayUntil(Math.max(Math.floor(seconds * manifest.fps + 1e-6), 0));
      for (const pass of passes) if (!textures.get(pass.draws)?.next) drawPass(pass, seconds);
    },

    play() {
      effect.pause();
      let last;
      request = requestAnimationFrame(function step(now) {
        // Time stands still while the page is hidden.
        effect.draw(effect.time + Math.min((now - (last ?? now)) / 1000, 0.25));
        last = now;
        request = requestAnimationFrame(step);
      });
    },

    pause() {
      cancelAnimationFrame(request);
    },

    dispose() {
      effect.pause();
      for (const pass of passes) gl.deleteProgram(pass.program);
      for (const { shown, next } of textures.values()) [shown, next].forEach((texture) => gl.deleteTexture(texture));
      gl.deleteFramebuffer(framebuffer);
    },
  };
  return effect;
}
