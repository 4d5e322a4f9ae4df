"""Surfaces and lines on the graphics card."""

from functools import cache

import gpu
import numpy as np
from gpu.types import GPUBatch, GPUShader, GPUTexture
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix, Vector

from ...algorithm.geometry.arrays import Floats
from ...algorithm.pipeline.workbench.views import Painted

LIFT = 0.003
"""How much nearer than the model its overlay counts, as a share of its size. A dense model's
overlay is its decimated stand-in, which dips below the surface."""

_VERTEX = """
void main() {
  gl_Position = projection * vec4(position, 1.0);
  vec4 lifted = projection * vec4(position + toward.xyz * toward.w, 1.0);
  gl_Position.z = lifted.z / lifted.w * gl_Position.w;
  place = position;
  paint = texelFetch(palette, ivec2(int(label), 0), 0);
}
"""
_FRAGMENT = """
void main() {
  vec3 normal = normalize(cross(normalize(dFdx(place)), normalize(dFdy(place))));
  normal *= sign(dot(normal, toward.xyz));
  float light = 0.62 + 0.28 * dot(normal, toward.xyz) + 0.18 * normal.z;
  vec2 slants = vec2(gl_FragCoord.x + gl_FragCoord.y, gl_FragCoord.x - gl_FragCoord.y);
  bvec2 stripes = lessThan(mod(slants, 10.0), vec2(3.0));
  if ((paint.a > 0.5 && stripes.x) || (paint.a > 1.5 && stripes.y)) light *= 0.3;
  color = vec4(pow(paint.rgb * light, vec3(2.2)), opacity);
}
"""


class Surface:
    """Its colors come from a palette, so that new ones cost nothing for each triangle."""

    def __init__(self, painted: Painted) -> None:
        self.size = float(np.linalg.norm(np.ptp(painted.vertices, axis=0)))
        corners = {
            "position": painted.vertices.astype("f4")[painted.triangles.ravel()],
            "label": np.repeat(painted.labels, 3).astype("f4"),
        }
        self._batch = batch_for_shader(_surface_shader(), "TRIS", corners)

    def draw(self, palette: GPUTexture, opacity: float = 1.0) -> None:
        shader = _surface_shader()
        shader.bind()
        projection = gpu.matrix.get_projection_matrix() @ gpu.matrix.get_model_view_matrix()
        shader.uniform_float("projection", projection)
        shader.uniform_float("toward", (*toward_viewer(), LIFT * self.size))
        shader.uniform_float("opacity", opacity)
        shader.uniform_sampler("palette", palette)
        self._batch.draw(shader)

    def above(self) -> Matrix:
        """Moves lines that lie on the surface out in front of it."""
        return Matrix.Translation(toward_viewer() * 2 * LIFT * self.size)


def toward_viewer() -> Vector:
    return gpu.matrix.get_model_view_matrix().inverted_safe().col[2].xyz.normalized()


def palette_of(paint: Floats) -> GPUTexture:
    """From (K, 4) sRGB and hatching."""
    data = gpu.types.Buffer("FLOAT", paint.size, paint.astype("f4").ravel())
    return GPUTexture((len(paint), 1), format="RGBA32F", data=data)


def lines_of(ends: Floats, colors: Floats) -> GPUBatch | None:
    """From (n, 2, 3) and sRGB (n, 3)."""
    opaque = np.repeat(np.insert(colors, 3, 1, axis=1), 2, axis=0)
    content = {"pos": ends.reshape(-1, 3).astype("f4"), "color": opaque.astype("f4")}
    return batch_for_shader(_line_shader(), "LINES", content) if len(ends) else None


def draw_lines(batch: GPUBatch | None, width: float) -> None:
    if batch:
        shader = _line_shader()
        shader.bind()
        shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
        shader.uniform_float("lineWidth", width)
        batch.draw(shader)


def _line_shader() -> GPUShader:
    return gpu.shader.from_builtin("POLYLINE_FLAT_COLOR")


@cache
def _surface_shader() -> GPUShader:
    passed = gpu.types.GPUStageInterfaceInfo("shape_style_surface")
    passed.smooth("VEC3", "place")
    passed.flat("VEC4", "paint")
    info = gpu.types.GPUShaderCreateInfo()
    info.push_constant("MAT4", "projection")
    info.push_constant("VEC4", "toward")
    info.push_constant("FLOAT", "opacity")
    info.sampler(0, "FLOAT_2D", "palette")
    info.vertex_in(0, "VEC3", "position")
    info.vertex_in(1, "FLOAT", "label")
    info.vertex_out(passed)
    info.fragment_out(0, "VEC4", "color")
    info.vertex_source(_VERTEX)
    info.fragment_source(_FRAGMENT)
    return gpu.shader.create_from_info(info)
