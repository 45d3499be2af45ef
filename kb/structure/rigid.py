"""Rigid fits of paired points. A pose is twelve numbers: a rotation, row by row, then a shift."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float32]
kernel = njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@kernel
def fit(paired: Floats, count: int, pose: Floats, d0: float, cutoff: float) -> float:
    """Improve the pose by one step, and return the sum of 1 / (1 + (d / d0)^2) that it had before.

    The first `count` columns of `paired` are the pairs: x, y, z of the moving point, then of the fixed one. Least
    squares with each term's square as its weight never lowers that sum. Pairs beyond `cutoff` count for nothing.
    """
    one, zero = np.float32(1), np.float32(0)
    scale, limit = np.float32(1 / (d0 * d0)), np.float32(cutoff * cutoff)
    r0, r1, r2, r3, r4, r5 = pose[0], pose[1], pose[2], pose[3], pose[4], pose[5]
    r6, r7, r8, t0, t1, t2 = pose[6], pose[7], pose[8], pose[9], pose[10], pose[11]
    score = total = sx = sy = sz = su = sv = sw = zero
    xu = xv = xw = yu = yv = yw = zu = zv = zw = zero
    for k in range(count):
        x, y, z, u, v, w = paired[0, k], paired[1, k], paired[2, k], paired[3, k], paired[4, k], paired[5, k]
        dx = r0 * x + r1 * y + r2 * z + t0 - u
        dy = r3 * x + r4 * y + r5 * z + t1 - v
        dz = r6 * x + r7 * y + r8 * z + t2 - w
        squared = dx * dx + dy * dy + dz * dz
        term = one / (one + squared * scale) if squared <= limit else zero
        weight = term * term
        x, y, z = weight * x, weight * y, weight * z
        score, total = score + term, total + weight
        sx, sy, sz, su, sv, sw = sx + x, sy + y, sz + z, su + weight * u, sv + weight * v, sw + weight * w
        xu, xv, xw = xu + x * u, xv + x * v, xw + x * w
        yu, yv, yw = yu + y * u, yv + y * v, yw + y * w
        zu, zv, zw = zu + z * u, zv + z * v, zw + z * w
    if total < 1e-6:
        return float(score)
    cx, cy, cz = sx / np.float64(total), sy / np.float64(total), sz / np.float64(total)
    _best_rotation(
        (xu - cx * su, xv - cx * sv, xw - cx * sw),
        (yu - cy * su, yv - cy * sv, yw - cy * sw),
        (zu - cz * su, zv - cz * sv, zw - cz * sw),
        pose,
    )
    pose[9] = su / total - (pose[0] * cx + pose[1] * cy + pose[2] * cz)
    pose[10] = sv / total - (pose[3] * cx + pose[4] * cy + pose[5] * cz)
    pose[11] = sw / total - (pose[6] * cx + pose[7] * cy + pose[8] * cz)
    return float(score)


@kernel
def _best_rotation(
    x: tuple[float, float, float], y: tuple[float, float, float], z: tuple[float, float, float], pose: Floats
) -> None:
    """From the rows of a covariance matrix, by Horn's quaternion (J Opt Soc Am A 4:629). No LAPACK call is as quick.

    The quaternion is the leading eigenvector of a symmetric 4 by 4 matrix with rows abcd, befg, cfhi and dgij.
    """
    a, e, h, j = x[0] + y[1] + z[2], x[0] - y[1] - z[2], y[1] - x[0] - z[2], z[2] - x[0] - y[1]
    b, c, d, f, g, i = y[2] - z[1], z[0] - x[2], x[1] - y[0], x[1] + y[0], z[0] + x[2], y[2] + z[1]
    norm = (a * a + e * e + h * h + j * j) / 4 + (b * b + c * c + d * d + f * f + g * g + i * i) / 2
    volume = x[0] * (y[1] * z[2] - y[2] * z[1]) - x[1] * (y[0] * z[2] - y[2] * z[0])
    volume += x[2] * (y[0] * z[1] - y[1] * z[0])
    constant = (a * e - b * b) * (h * j - i * i) - (a * f - b * c) * (f * j - g * i)
    constant += (a * g - b * d) * (f * i - g * h) + (b * f - e * c) * (c * j - d * i)
    constant += (c * g - f * d) ** 2 - (b * g - e * d) * (c * i - d * h)
    if norm < 1e-12:
        return
    root = np.sqrt(3 * norm) * 1.0001  # no eigenvalue is larger, so Newton's method descends to the leading one
    for _ in range(50):
        step = ((root * root - 2 * norm) * root * root - 8 * volume * root + constant) / (
            4 * root * (root * root - norm) - 8 * volume
        )
        root -= step
        if step < 1e-6 * root:
            break
    a, e, h, j = a - root, e - root, h - root, j - root
    # Every column of the adjugate is a multiple of the eigenvector; the longest loses the least precision.
    hj, fj, fi, cj, ci, cg = h * j - i * i, f * j - g * i, f * i - g * h, c * j - d * i, c * i - d * h, c * g - f * d
    ae, af, ag, bf, bg = a * e - b * b, a * f - b * c, a * g - b * d, b * f - e * c, b * g - e * d
    m00, m01, m02, m03 = e * hj - f * fj + g * fi, f * cj - b * hj - g * ci, b * fj - e * cj + g * cg, e * ci - b * fi
    m03 -= f * cg
    m11, m12, m13 = a * hj - c * cj + d * ci, b * cj - a * fj - d * cg, a * fi - b * ci + c * cg
    m22, m23, m33 = d * bg - g * ag + j * ae, g * af - d * bf - i * ae, c * bf - f * af + h * ae
    longest = max(abs(m00), abs(m11), abs(m22), abs(m33))
    if longest == abs(m00):
        s, p, q, r = m00, m01, m02, m03
    elif longest == abs(m11):
        s, p, q, r = m01, m11, m12, m13
    elif longest == abs(m22):
        s, p, q, r = m02, m12, m22, m23
    else:
        s, p, q, r = m03, m13, m23, m33
    if longest < 1e-30:
        return
    two = 2 / (s * s + p * p + q * q + r * r)
    pose[0], pose[1], pose[2] = 1 - two * (q * q + r * r), two * (p * q - s * r), two * (p * r + s * q)
    pose[3], pose[4], pose[5] = two * (p * q + s * r), 1 - two * (p * p + r * r), two * (q * r - s * p)
    pose[6], pose[7], pose[8] = two * (p * r - s * q), two * (q * r + s * p), 1 - two * (p * p + q * q)
