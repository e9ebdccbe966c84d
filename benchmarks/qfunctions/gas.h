// Compressible viscous flow in conserved variables (density, momentum, total energy), with streamline stabilisation.
#pragma once

#include "geometry.h"

typedef struct {
  CeedScalar gamma, heat_capacity, viscosity, viscosity_exponent, conductivity, gravity[3], time_step, shift;
  CeedScalar sponge, far_field[5];
  int        is_stabilised;
} GasContext;

// A state, or a small change in one.
typedef struct {
  CeedScalar q[5], velocity[3], pressure, temperature;
} Gas;

CEED_QFUNCTION_HELPER Gas GasOf(const GasContext *context, const CeedScalar *q) {
  Gas gas;

  for (int c = 0; c < 5; c++) gas.q[c] = q[c];
  for (int x = 0; x < 3; x++) gas.velocity[x] = q[1 + x] / q[0];
  const CeedScalar heat = q[4] - Dot(q + 1, gas.velocity) / 2;

  gas.pressure    = (context->gamma - 1) * heat;
  gas.temperature = heat / (q[0] * context->heat_capacity);
  return gas;
}

// The entries of dq are `stride` apart.
CEED_QFUNCTION_HELPER Gas ChangeOf(const GasContext *context, const Gas *gas, const CeedScalar *dq, int stride) {
  const CeedScalar volume = 1 / gas->q[0];
  Gas              d;

  for (int c = 0; c < 5; c++) d.q[c] = dq[c * stride];
  for (int x = 0; x < 3; x++) d.velocity[x] = volume * (d.q[1 + x] - gas->velocity[x] * d.q[0]);
  const CeedScalar heat = d.q[4] - (Dot(d.q + 1, gas->velocity) + Dot(gas->q + 1, d.velocity)) / 2;

  d.pressure    = (context->gamma - 1) * heat;
  d.temperature = volume * (heat / context->heat_capacity - gas->temperature * d.q[0]);
  return d;
}

// F[3 * c + x] is the flux of component c along axis x.
CEED_QFUNCTION_HELPER void InviscidFlux(const Gas *gas, CeedScalar *F) {
  for (int x = 0; x < 3; x++) {
    for (int c = 0; c < 5; c++) F[3 * c + x] = gas->q[c] * gas->velocity[x];
    F[3 * (1 + x) + x] += gas->pressure;
    F[12 + x] += gas->pressure * gas->velocity[x];
  }
}

CEED_QFUNCTION_HELPER void InviscidFluxChange(const Gas *gas, const Gas *d, CeedScalar *dF) {
  for (int x = 0; x < 3; x++) {
    for (int c = 0; c < 5; c++) dF[3 * c + x] = d->q[c] * gas->velocity[x] + gas->q[c] * d->velocity[x];
    dF[3 * (1 + x) + x] += d->pressure;
    dF[12 + x] += d->pressure * gas->velocity[x] + gas->pressure * d->velocity[x];
  }
}

// Where a symmetric matrix keeps an entry.
CEED_QFUNCTION_HELPER int Packed(int a, int b) { return a == b ? a : 6 - a - b; }

CEED_QFUNCTION_HELPER CeedScalar Viscosity(const GasContext *context, const Gas *gas) {
  return context->viscosity * pow(gas->temperature, context->viscosity_exponent);
}

// Given the gradient G, gives the stress, takes the viscous flux from F, and adds the inviscid one's divergence.
CEED_QFUNCTION_HELPER void AddGradientTerms(const GasContext *context, const Gas *gas, CeedScalar viscosity,
                                            const CeedScalar *G, CeedScalar *stress, CeedScalar *F,
                                            CeedScalar *residual) {
  Gas slopes[3];

  for (int x = 0; x < 3; x++) {
    CeedScalar dF[15];

    slopes[x] = ChangeOf(context, gas, G + x, 3);
    InviscidFluxChange(gas, &slopes[x], dF);
    for (int c = 0; c < 5; c++) residual[c] += dF[3 * c + x];
  }
  const CeedScalar bulk = (slopes[0].velocity[0] + slopes[1].velocity[1] + slopes[2].velocity[2]) * (2. / 3);

  for (int x = 0; x < 3; x++) {
    F[12 + x] -= context->conductivity * slopes[x].temperature;
    for (int a = 0; a < 3; a++) {
      const CeedScalar s = viscosity * (slopes[x].velocity[a] + slopes[a].velocity[x] - (a == x ? bulk : 0));

      stress[Packed(a, x)] = s;
      F[3 * (1 + a) + x] -= s;
      F[12 + x] -= s * gas->velocity[a];
    }
  }
}

CEED_QFUNCTION_HELPER void Stabilise(const GasContext *context, const Gas *gas, const CeedScalar *tau,
                                     const CeedScalar *residual, CeedScalar *F) {
  const CeedScalar scaled[5] = {tau[0] * residual[0], tau[1] * residual[1], tau[1] * residual[2], tau[1] * residual[3],
                                tau[2] * residual[4]};
  const Gas        d         = ChangeOf(context, gas, scaled, 1);
  CeedScalar       dF[15];

  InviscidFluxChange(gas, &d, dF);
  for (int k = 0; k < 15; k++) F[k] -= dF[k];
}

CEED_QFUNCTION_HELPER void SubtractGravity(const GasContext *context, const CeedScalar *q, CeedScalar *residual) {
  for (int x = 0; x < 3; x++) residual[1 + x] -= q[0] * context->gravity[x];
  residual[4] -= Dot(q + 1, context->gravity);
}

// Maps q, dq, q_dot, volume, x to v, dv, the state (q, the stress and three time scales).
CEED_QFUNCTION(GasResidual)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const GasContext *context = (const GasContext *)ctx;

  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar state[14], K[9], G[15], F[15], residual[5], crossing = 0, fineness = 0;

    Load(Q, i, 5, in[0], state);
    Load(Q, i, 5, in[2], residual);
    Load(Q, i, 9, in[3] + Q, K);
    LoadGradient(Q, i, 5, K, in[1], G);
    const Gas        gas = GasOf(context, state);
    const CeedScalar w = in[3][i], viscosity = Viscosity(context, &gas),
                     damping = context->sponge * in[4][i] * in[4][i];

    SubtractGravity(context, gas.q, residual);
    for (int c = 0; c < 5; c++) residual[c] += damping * (gas.q[c] - context->far_field[c]);
    for (int c = 0; c < 5; c++) out[0][c * Q + i] = w * residual[c];
    InviscidFlux(&gas, F);
    AddGradientTerms(context, &gas, viscosity, G, state + 5, F, residual);
    for (int r = 0; r < 3; r++) {
      crossing += Dot(K + 3 * r, gas.velocity) * Dot(K + 3 * r, gas.velocity);
      fineness += Dot(K + 3 * r, K + 3 * r);
    }
    const CeedScalar spread = viscosity * fineness / gas.q[0];
    const CeedScalar rate   = sqrt(4 / (context->time_step * context->time_step) + crossing + 36 * spread * spread);

    state[11] = 1 / (rate + sqrt(context->gamma * gas.pressure / gas.q[0] * fineness));
    state[12] = 1 / rate;
    state[13] = state[12] / context->gamma;
    if (context->is_stabilised) Stabilise(context, &gas, state + 11, residual, F);
    StoreFlux(Q, i, 5, -w, K, F, out[1]);
    Store(Q, i, 14, state, out[2]);
  }
  return 0;
}

// Maps a change in q and in dq, volume, the state to v, dv.
CEED_QFUNCTION(GasJacobian)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const GasContext *context = (const GasContext *)ctx;

  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar state[14], dq[5], K[9], G[15], F[15], residual[5], stress[6];

    Load(Q, i, 5, in[0], dq);
    Load(Q, i, 9, in[2] + Q, K);
    Load(Q, i, 14, in[3], state);
    LoadGradient(Q, i, 5, K, in[1], G);
    const Gas        gas = GasOf(context, state), d = ChangeOf(context, &gas, dq, 1);
    const CeedScalar w = in[2][i];

    for (int c = 0; c < 5; c++) residual[c] = context->shift * dq[c];
    SubtractGravity(context, dq, residual);
    for (int c = 0; c < 5; c++) out[0][c * Q + i] = w * residual[c];
    InviscidFluxChange(&gas, &d, F);
    AddGradientTerms(context, &gas, Viscosity(context, &gas), G, stress, F, residual);
    for (int x = 0; x < 3; x++) {
      for (int a = 0; a < 3; a++) F[12 + x] -= state[5 + Packed(a, x)] * d.velocity[a];
    }
    if (context->is_stabilised) Stabilise(context, &gas, state + 11, residual, F);
    StoreFlux(Q, i, 5, -w, K, F, out[1]);
  }
  return 0;
}

CEED_QFUNCTION_HELPER CeedScalar WaveSpeed(const GasContext *context, const Gas *gas, const CeedScalar *normal) {
  return fabs(Dot(gas->velocity, normal)) + sqrt(context->gamma * gas->pressure / gas->q[0]);
}

// Rusanov's flux through a surface, given as its weighted area and normal.
CEED_QFUNCTION_HELPER void SurfaceFlux(const GasContext *context, const CeedScalar *left, const CeedScalar *right,
                                       const CeedScalar *surface, CeedScalar *flux) {
  const Gas        a = GasOf(context, left), b = GasOf(context, right);
  const CeedScalar speed_a = WaveSpeed(context, &a, surface + 1), speed_b = WaveSpeed(context, &b, surface + 1);
  const CeedScalar speed = speed_a > speed_b ? speed_a : speed_b;
  CeedScalar       Fa[15], Fb[15];

  InviscidFlux(&a, Fa);
  InviscidFlux(&b, Fb);
  for (int c = 0; c < 5; c++) {
    flux[c] =
        surface[0] / 2 * (Dot(Fa + 3 * c, surface + 1) + Dot(Fb + 3 * c, surface + 1) + speed * (left[c] - right[c]));
  }
}

// Maps q, surface to v, q.
CEED_QFUNCTION(FarFieldResidual)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const GasContext *context = (const GasContext *)ctx;

  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar q[5], surface[4], flux[5];

    Load(Q, i, 5, in[0], q);
    Load(Q, i, 4, in[1], surface);
    SurfaceFlux(context, q, context->far_field, surface, flux);
    Store(Q, i, 5, flux, out[0]);
    Store(Q, i, 5, q, out[1]);
  }
  return 0;
}

// Maps a change in q, surface, q to v.
CEED_QFUNCTION(FarFieldJacobian)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  const GasContext *context = (const GasContext *)ctx;

  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar dq[5], surface[4], q[5], dF[15];

    Load(Q, i, 5, in[0], dq);
    Load(Q, i, 4, in[1], surface);
    Load(Q, i, 5, in[2], q);
    const Gas        gas = GasOf(context, q), d = ChangeOf(context, &gas, dq, 1);
    const CeedScalar speed = WaveSpeed(context, &gas, surface + 1);

    InviscidFluxChange(&gas, &d, dF);
    for (int c = 0; c < 5; c++) out[0][c * Q + i] = surface[0] / 2 * (Dot(dF + 3 * c, surface + 1) + speed * dq[c]);
  }
  return 0;
}

// Maps q on the left, q on the right, surface to v on the left, v on the right.
CEED_QFUNCTION(JumpFlux)(void *ctx, CeedInt Q, const CeedScalar *const *in, CeedScalar *const *out) {
  CeedPragmaSIMD for (CeedInt i = 0; i < Q; i++) {
    CeedScalar left[5], right[5], surface[4], flux[5];

    Load(Q, i, 5, in[0], left);
    Load(Q, i, 5, in[1], right);
    Load(Q, i, 4, in[2], surface);
    SurfaceFlux((const GasContext *)ctx, left, right, surface, flux);
    for (int c = 0; c < 5; c++) out[0][c * Q + i] = flux[c], out[1][c * Q + i] = -flux[c];
  }
  return 0;
}
