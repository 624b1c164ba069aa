/* NVRTC, opened when a cuda policy is first asked for. It works without a GPU. */
#ifndef STRAKE_CUDA_NVRTC_H
#define STRAKE_CUDA_NVRTC_H

#include <stddef.h>
#include <stdint.h>
#include <strake/status.h>

/* Takes the newest NVRTC whose code the driver can run, if the driver is loaded. UNAVAILABLE,
 * saying what to install, if there is none. */
strake_status strake_nvrtc_load(void);

/* Once loaded: 1203 for 12.3. */
uint32_t strake_nvrtc_version(void);

/* From this version on, plans do not depend on NVRTC's. Bundles' plans take it for granted. */
enum { STRAKE_FULL_NVRTC = 1208 };

/* Added to an SM in a target: PTX, for the driver to finish. */
enum { STRAKE_TARGET_PTX = 1 << 16 };

/* `sm` if it is among the known ones, else the newest before it that is no Tegra; or 0. */
uint32_t strake_nearest_sm(uint32_t sm, const int *known, size_t count);

/* What to compile for a GPU: its own SM if NVRTC knows it, else the nearest that it can run.
 * That may be PTX. */
strake_status strake_nvrtc_target(uint32_t sm, uint32_t *target);

#endif
